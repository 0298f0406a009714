"""The robot rules of four other games. Each has a widget, and a template for each of its views."""
