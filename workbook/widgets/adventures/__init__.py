"""Writing adventures, and taking them in and out of a campaign."""
