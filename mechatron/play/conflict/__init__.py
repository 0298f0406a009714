"""A fight: its turns, its ranges, and attacks from the first maneuver to the blow."""
