"""Energy Points: getting them, spending them on modules, and overheating."""
