"""The world around the units: time, the Zone, the fall of the dome, and the settlement."""
