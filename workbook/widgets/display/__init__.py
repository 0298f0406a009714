"""The widgets of the display that everyone watches."""
