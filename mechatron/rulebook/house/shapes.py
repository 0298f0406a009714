"""What each key of the rulebook can hold, read from its models.

The list of figures, the reader of what a GM types and the homebrew form all follow these, so a new key needs no code.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

from pydantic import NonNegativeInt

from mechatron import limits
from mechatron.rulebook import entries
from mechatron.rulebook.values import Figures, Value
from mechatron.rulebook.values import Named as Named

# Any other number may become dice, or a row of pips.
_MOST = {"pushes": limits.PUSHES} | dict.fromkeys(
    ("hours", "lowest", "starting_level", "technology", "clean_area", "tiny", "light", "normal"), limits.FIGURE
)


@dataclass(frozen=True)
class Number:
    """A number within bounds."""

    least: int
    most: int
    whole: bool = True


@dataclass(frozen=True)
class Flag:
    """A yes or a no."""


@dataclass(frozen=True)
class Words:
    """Free text."""


@dataclass(frozen=True)
class OneOf:
    """One of a fixed list of words."""

    options: tuple[str, ...]


@dataclass(frozen=True)
class Record:
    """A table with the keys of a model."""

    model: type[Value]


@dataclass(frozen=True)
class Kinds:
    """A record whose `kind` says which model it has."""

    models: dict[str, type[Value]]


@dataclass(frozen=True)
class Many:
    """A list of items of one shape."""

    item: "Shape"
    faces: bool = False  # it has one item for each face of a die
    by_name: bool = False  # the rulebook holds it as a catalogue


@dataclass(frozen=True)
class Keyed:
    """A table whose keys have one shape and whose values have another."""

    key: "Shape"
    item: "Shape"
    least: int = 0  # keys


Shape: TypeAlias = Number | Flag | Words | OneOf | Named | Record | Kinds | Many | Keyed


@cache
def fields(model: type[Value]) -> dict[str, Shape]:
    """Return the shape of each of a model's keys, other than its standings."""
    return {
        key: _shape(field.rebuild_annotation(), key)
        for key, field in model.model_fields.items()
        if key not in Figures.model_fields and not field.exclude
    }


def extras(record: Value) -> dict[str, Shape]:
    """Return the shape of each key that an open table has beyond its model's. The value in the file decides it."""
    return {
        key: _shape(NonNegativeInt if isinstance(value, int) and value >= 0 else type(value), key)
        for key, value in (record.model_extra or {}).items()
    }


def _shape(annotation: Any, key: str, bounds: Iterable[Any] = ()) -> Shape:
    origin, members = get_origin(annotation), [member for member in get_args(annotation) if member is not NoneType]
    if origin is Annotated:
        stated = [bound for note in members[1:] for bound in getattr(note, "metadata", [note])]
        return _shape(members[0], key, stated)
    if origin in (Union, UnionType):
        return _union([_shape(member, key, bounds) for member in members])
    if origin is Literal:
        return OneOf(tuple(members))
    if origin is tuple:
        return Many(_shape(members[0], key), faces=... not in members)
    if origin is dict:
        keys, item = (_shape(member, key) for member in members)
        if isinstance(item, Record) and issubclass(item.model, entries.Entry):
            return Many(item, by_name=True)
        return Keyed(keys, item, max((getattr(bound, "min_length", 0) for bound in bounds), default=0))
    if annotation is bool:
        return Flag()
    if annotation in (int, float):
        most = min((bound.le for bound in bounds if hasattr(bound, "le")), default=_MOST.get(key, limits.DICE))
        floors = [getattr(bound, "ge", getattr(bound, "gt", -most - 1) + 1) for bound in bounds]
        return Number(max(floors, default=-most), most, whole=annotation is int)
    if issubclass(annotation, Enum):
        return OneOf(tuple(term.value for term in annotation))
    if issubclass(annotation, Value):
        return Record(annotation)
    return next((bound for bound in bounds if isinstance(bound, Named)), Words())


def _union(shapes: list[Shape]) -> Shape:
    if len(shapes) == 1:
        return shapes[0]
    if options := tuple(option for shape in shapes if isinstance(shape, OneOf) for option in shape.options):
        return OneOf(options)
    models = [shape.model for shape in shapes if isinstance(shape, Record)]
    return Kinds({kind: model for model in models for kind in get_args(model.model_fields["kind"].annotation)})
