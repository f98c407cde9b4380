"""From summaries to answers: estimates, tables and decisions."""
