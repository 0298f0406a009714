"""Module Development, for Mutant Future."""
