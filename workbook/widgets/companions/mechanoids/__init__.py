"""Mechanoids, for Savage Worlds."""
