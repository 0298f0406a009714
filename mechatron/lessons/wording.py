"""The words of the course, from `data/lessons/`, with the figures of a rulebook filled in."""

from dataclasses import replace
from functools import cache, lru_cache
from string import Template
from typing import Any

from mechatron.rulebook import Rulebook
from mechatron.rulebook.book import read as read_data
from mechatron.rulebook.house.figures import figures
from mechatron.rulebook.reference.text import Quoter, Text

NEW = "*"  # on both sides of a link's words, where a term is first taught


@cache
def read(file: str) -> dict[str, Any]:
    """Return the contents of a TOML file in `data/lessons/`. The result is shared, so it must not be changed."""
    return read_data(f"lessons/{file}")


@lru_cache(maxsize=2)  # a lesson may fall back from the house rules to the book
def _quoter(rules: Rulebook) -> Quoter:
    return Quoter(rules, figures(rules))


def say(rules: Rulebook, template: str, **values: object) -> Text:
    """Return a template with the rulebook's figures filled in, as by `Quoter.filled`, and `values` for each `$name`."""
    pieces = _quoter(rules).filled(template)
    return tuple(replace(piece, words=Template(piece.words).safe_substitute(values)) for piece in pieces)
