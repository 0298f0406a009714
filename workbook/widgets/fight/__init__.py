"""The widgets of a fight that is under way."""
