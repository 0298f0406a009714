"""The rules in words: the label of each figure, and text that quotes a campaign's own figures."""

__all__: list[str] = []
