"""The offensive systems of EXP's robots."""
