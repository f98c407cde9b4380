"""Results drawn for people and machines. Nothing here computes a metric."""
