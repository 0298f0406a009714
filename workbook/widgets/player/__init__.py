"""The widgets of a player's phone."""
