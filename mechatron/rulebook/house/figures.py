"""Every figure of a rulebook, with its standing and the keys by which a house rule names it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from mechatron.rulebook.book import Rulebook, book
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.house.shapes import Keyed, Kinds, Many, Named, Number, Record, Shape, extras, fields
from mechatron.rulebook.tables import Options
from mechatron.rulebook.terms import Range, Standing, Weight
from mechatron.rulebook.values import Figures, Value, dotted


@dataclass(frozen=True)
class Figure:
    """One value of the rulebook that a house rule can change."""

    keys: Keys
    value: Any
    shape: Shape
    standing: Standing
    stated: bool  # in its file, and not left at its model's default
    path: tuple[str | int, ...]  # `keys`, with each row of a list by its index
    depth: int  # how many of the keys lead to the table that holds its standing


@dataclass(frozen=True)
class _Place:
    keys: Keys = ()
    path: tuple[str | int, ...] = ()
    table: Figures | None = None
    depth: int = 0
    stated: bool = True
    marked: bool = False  # as a figure, whatever it holds

    def at(self, key: str, step: str | int, *, stated: bool = True, marked: bool = False) -> "_Place":
        return _Place((*self.keys, key), (*self.path, step), self.table, self.depth, stated, marked)


def figures(rules: Rulebook) -> dict[Keys, Figure]:
    """Return every figure of a rulebook, by its keys."""
    return {figure.keys: figure for figure in _within(Record(Rulebook), rules, _Place())}


@cache
def shipped() -> dict[Keys, Figure]:
    """Return every figure of the rulebook without house rules, by its keys."""
    return figures(book())


@cache
def assumed() -> frozenset[Keys]:
    """Return the keys of the figures that we guessed, whether or not a campaign has corrected them."""
    return frozenset(keys for keys, figure in shipped().items() if figure.standing is Standing.ASSUMED)


def row_keys(rows: Iterable[Any]) -> list[str]:
    """Return the key of each row of a list: a use's name, an effect's subject, or else the row's number."""
    keys, seen = [], Counter[str]()
    for number, row in enumerate(rows, 1):
        subjects = (getattr(row, key, None) for key in ("name", "figure", "program", "kind"))
        key = str(next(filter(None, subjects), number)) if hasattr(row, "kind") else str(number)
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key} {seen[key]}")
    return keys


def _within(shape: Shape, value: Any, place: _Place) -> Iterator[Figure]:
    match shape:
        case Record() | Kinds():
            yield from _of_record(value, place) if value is not None else ()
        case Keyed(item=item) | Many(item=item, by_name=True):
            for key, inner in value.items():
                yield from _within(item, inner, place.at(str(key), str(key)))
        case Many(item=Record() | Kinds() | Number()) | Many(faces=True):
            for index, key in enumerate(row_keys(value)):
                yield from _within(shape.item, value[index], place.at(key, index, marked=shape.faces or place.marked))
        case _ if place.table and (place.marked or isinstance(shape, Number) or isinstance(value, Range | Weight)):
            own = place.keys[place.depth :]
            standing = place.table.own_standings.get(dotted(own)) or place.table.standing_of(own[0])
            if not place.stated and standing is not Standing.HOUSE:
                standing = Standing.DERIVED  # from the book's silence
            yield Figure(place.keys, value, shape, standing, place.stated, place.path, place.depth)


def _of_record(record: Value, place: _Place) -> Iterator[Figure]:
    if isinstance(record, Figures):
        place = replace(place, table=record, depth=len(place.keys))
    for key, shape in (fields(type(record)) | extras(record)).items():
        marked = isinstance(record, Options) or (isinstance(record, Figures) and key in record.own_standings)
        marked |= place.marked and isinstance(shape, Named)
        inner = place.at(key, key, stated=key in record.model_fields_set, marked=marked)
        yield from _within(shape, getattr(record, key), inner)
