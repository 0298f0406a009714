"""The two pages that are read and not played: the summary for the table, and the bridge from Year Zero."""

from dataclasses import dataclass

from mechatron.lessons.wording import read, say
from mechatron.rulebook import Rulebook
from mechatron.rulebook.house.figures import Figure
from mechatron.rulebook.reference.text import Text
from workbook.reference.articles import Grid, reference


@dataclass(frozen=True)
class Section:
    title: str
    lines: tuple[Text, ...]
    table: Grid | None
    lesson: str  # the key of the one that teaches it


@dataclass(frozen=True)
class Handout:
    title: str
    about: str
    sections: tuple[Section, ...]

    @property
    def figures(self) -> list[Figure]:
        cells = [cell for section in self.sections if section.table for row in section.table.rows for cell in row]
        texts = [*cells, *(line for section in self.sections for line in section.lines)]
        return [piece.figure for text in texts for piece in text if piece.figure]


def handout(name: str, rules: Rulebook) -> Handout:
    """A section's table is a rule's, or is written out as a `head` and `rows`."""
    source, sections = read(name), []
    for title, section in source["sections"].items():
        rows = tuple(tuple(say(rules, cell) for cell in row) for row in section.get("rows", ()))
        table = Grid(tuple(section["head"]), rows) if rows else None
        lines = tuple(say(rules, line) for line in section.get("lines", ()))
        table = table_of(rules, section["table"]) if "table" in section else table
        sections.append(Section(title, lines, table, section.get("lesson", "")))
    return Handout(source["title"], source["about"], tuple(sections))


def table_of(rules: Rulebook, rule: str) -> Grid:
    """The table that the reference gives with a rule."""
    return reference(rules, spoilers=False).named(rule)[0].tables[0]
