"""Gear: what is in a unit’s pincers, handing it over, and what a weapon runs on."""
