"""Arrays, frames and files become checked columns."""
