"""Text that knows which of its words are figures, and which name another rule."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from mechatron.rulebook.book import Rulebook
from mechatron.rulebook.house import shapes
from mechatron.rulebook.house.figures import Figure, row_keys
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.reference.labels import label, written
from mechatron.rulebook.values import Value

_MARKUP = re.compile(r"\{(?P<keys>[^}:]+):?(?P<style>[^}]*)\}|\[(?:(?P<words>[^]|]+)\|)?(?P<rule>[^]]+)\]")


@dataclass(frozen=True)
class Piece:
    """A run of words, which may quote a figure or link to a rule."""

    words: str
    figure: Figure | None = None
    rule: str = ""  # that it links to


Text: TypeAlias = tuple[Piece, ...]


def plain(text: Iterable[Piece]) -> str:
    """Return a text's words as one string, without its figures' marks or its links."""
    return "".join(piece.words for piece in text)


def joined(texts: Iterable[Text], between: str = ", ", last: str | None = None) -> Text:
    """Return the texts that are not empty as one, parted by `between`, and the last two by `last` if it is given."""
    said = [text for text in texts if text]
    joints = ["", *[between] * (len(said) - 2), last or between]
    return tuple(piece for joint, text in zip(joints, said, strict=False) for piece in (Piece(joint), *text))


@dataclass(frozen=True)
class Quoter:
    """A filler of our own templates from one rulebook. What it fills in is never read as a template itself."""

    rules: Rulebook
    figures: Mapping[Keys, Figure]

    def filled(self, template: str, at: Keys = ()) -> Text:
        """Return a template as text. `{keys:style}` quotes the value at those keys below `at`.

        `[Rule]` and `[words|Rule]` are links.
        """
        return tuple(self._pieces(template, at))

    def quoted(self, keys: Keys, style: str = "") -> Text:
        """Return the rulebook's value at these keys as text, in a style that `labels.written` takes.

        For a list, the style is the word before its last item, `and` or `or`. The style `label` words a key.
        """
        if figure := self.figures.get(keys):
            link = str(figure.value) if isinstance(figure.shape, shapes.Named) else ""
            return (Piece(written(figure.value, style), figure, link),)
        owner, value = self.at(keys[:-1]), self.at(keys)
        shape = shapes.fields(type(owner)).get(keys[-1]) if isinstance(owner, Value) else None
        links = isinstance(shape.item if isinstance(shape, shapes.Many) else shape, shapes.Named)
        if isinstance(value, tuple):
            pieces = ((Piece(str(item), rule=item if links else ""),) for item in value)
            return joined(pieces, last=f" {style} " if style else None)
        words = label(value) if style == "label" else written(value, style)
        return (Piece(words, rule=value if links else ""),)

    def at(self, keys: Keys) -> Any:
        """Return the rulebook's value at these keys."""
        value: Any = self.rules
        for key in keys:
            if isinstance(value, tuple):
                value = value[row_keys(value).index(key)]
            else:
                value = value[key] if isinstance(value, dict) else getattr(value, key)
        return value

    def _pieces(self, template: str, at: Keys) -> Iterator[Piece]:
        end = 0
        for mark in _MARKUP.finditer(template):
            yield Piece(template[end : mark.start()])
            if mark["rule"]:
                yield Piece(mark["words"] or mark["rule"], rule=mark["rule"])
            else:
                yield from self.quoted((*at, *mark["keys"].split(".")), mark["style"])
            end = mark.end()
        yield Piece(template[end:])
