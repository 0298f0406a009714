"""Ideas for a robot's name and story, from `data/suggestions.toml`."""

from functools import cache

from mechatron.rulebook.book import read
from mechatron.rulebook.values import Value


class Suggestions(Value):
    """Phrases to pick from for a robot's name, appearance, personality and relationships."""

    names: tuple[str, ...]
    color: tuple[str, ...]
    voice: tuple[str, ...]
    features: tuple[str, ...]
    personality: tuple[str, ...]
    relationships: tuple[str, ...]
    hate: tuple[str, ...]
    protect: tuple[str, ...]
    dream: tuple[str, ...]

    @property
    def appearance(self) -> tuple[tuple[str, ...], ...]:
        return self.color, self.voice, self.features


@cache
def suggestions(model: str | None) -> Suggestions:
    """Return the suggestions for a model. With no model, return a mix that has one from each model's lists."""
    tables = read("suggestions")
    common = tables.pop("all")
    mixed = {key: [table[key][-1] for table in tables.values()] for key in Suggestions.model_fields.keys() - common}
    return Suggestions(**common, **tables.get(model or "", mixed))
