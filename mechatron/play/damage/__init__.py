"""Damage: cover and armor, the damage roll, and the hazards that deal it."""
