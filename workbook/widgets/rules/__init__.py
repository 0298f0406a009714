"""The rules reference, and the GM's house rules."""
