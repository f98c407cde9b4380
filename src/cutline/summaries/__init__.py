"""Small, mergeable descriptions of many rows. This is where the speed is."""
