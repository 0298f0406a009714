"""The widgets of the GM's screen. In any other seat they are blank."""
