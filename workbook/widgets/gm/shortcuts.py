"""The keyboard's shortcuts."""

from workbook.parts.panel import Panel


class Shortcuts(Panel):
    """Lists the keys that press the GM's controls. Putting it in a `Page` turns them on there."""
