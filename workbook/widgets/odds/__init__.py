"""The Odds Lab: a question about a roll, and its answer."""
