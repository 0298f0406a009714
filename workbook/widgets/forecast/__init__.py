"""The fight forecast: how an encounter will go, before it is played."""
