"""Robots for Inquisitor."""
