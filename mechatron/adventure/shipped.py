"""The adventures that come with the workbook: our own, and run sheets for the book's campaign."""

from functools import cache

from mechatron.adventure.written import Adventure
from mechatron.rulebook.book import DATA, read

FOLDER = DATA / "adventures"  # their pictures are in it too


@cache
def shipped() -> dict[str, Adventure]:
    """Return the adventures that come with the workbook by title, in the order of play. The first is our own."""
    adventures = (Adventure(**read(path.stem, FOLDER)) for path in FOLDER.glob("*.toml"))
    return {adventure.title: adventure for adventure in sorted(adventures, key=lambda adventure: adventure.order)}
