"""Who builds the summaries."""
