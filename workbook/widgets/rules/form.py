"""The homebrew form: a field for each key of an entry, made from the rulebook's own models."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from mechatron import Refusal
from mechatron.rulebook import book
from mechatron.rulebook.entries import Part, Weapon
from mechatron.rulebook.house import shapes, typed
from mechatron.rulebook.house.rules import Brewable, Table
from mechatron.rulebook.reference.labels import capital, choice, heading, written
from mechatron.rulebook.values import Value

Path: TypeAlias = tuple[str | int, ...]
Control: TypeAlias = Literal["number", "text", "flag", "select", "picks", "rows", "group"]

# Keys that most entries leave alone, and that are folded away.
_RARE = {
    *("also", "analyze", "group", "parts", "pushes", "random_functions", "random_mutations", "resilience"),
    *("salvageable", "self_aware"),
    *("always_at_hand", "artifact", "attaches", "charge_from", "electronic", "manufactured", "only_against"),
    *("pierces", "technology", "unarmed", "use_dice"),
    *("base_dice", "causes", "consumed", "daily", "general", "hour_dice", "only_damages", "outside", "own_weapon"),
    *("resisted_by", "roll", "turn_dice"),
}
_RARE_IN_A_WEAPON = _RARE | {"armor", "blast_power", "condition", "decides", "effects", "uses"}
_FIRST = ("name", "kind", "about", "nature", "ep", "program", "bonus", "damage")
_LAST = ("decides", "effects", "uses")


@dataclass(frozen=True)
class Field:
    path: Path
    label: str
    control: Control
    value: Any = None
    usual: str = ""  # what it comes to if it is left blank
    options: tuple[tuple[str, str], ...] = ()  # each value, and what it is called
    inner: tuple["Field", ...] = ()
    rare: bool = False

    def all(self) -> Iterator["Field"]:
        yield self
        for field in self.inner:
            yield from field.all()

    def at(self, path: Path, *controls: Control) -> "Field":
        for field in self.all():
            if field.path == path and field.control in controls:
                return field
        raise Refusal("The form has changed since then. Try again.")

    def filled(self) -> Any:
        """What the form shows, without what was typed for another kind or nature and is now out of sight."""
        if self.control == "rows":
            return [row.filled() for row in self.inner]
        if self.control == "group":
            values = {field.path[-1]: field.filled() for field in self.inner}
            return {key: value for key, value in values.items() if value not in (None, "", [], {})}
        return self.value


def form(catalogue: Brewable, draft: Table, known: typed.Names) -> Field:
    return _field(shapes.Record(typed.model_of(catalogue)), (), "", draft, known)


def put(draft: Table, path: Path, value: object) -> None:
    table: Any = draft
    for key in path[:-1]:
        table = table[key] if isinstance(key, int) else table.setdefault(key, {})
    table[path[-1]] = value


def _field(shape: shapes.Shape, path: Path, name: str, value: Any, known: typed.Names, **more: Any) -> Field:
    match shape:
        case shapes.Number():
            return Field(path, name, "number", value, **more)
        case shapes.Flag():
            return Field(path, name, "flag", value, **more)
        case shapes.Words():
            return Field(path, name, "text", value, **more)
        case shapes.OneOf() | shapes.Named():
            return Field(path, name, "select", value, options=_options(shape, known), **more)
        case shapes.Record(model):
            return Field(path, name, "group", inner=tuple(_fields(model, path, value or {}, known)), **more)
        case shapes.Kinds(models):
            kinds = shapes.OneOf(tuple(models))
            inner = _fields(models[value["kind"]], path, value, known, kind=kinds)
            return Field(path, name, "group", inner=tuple(inner), **more)
        case shapes.Keyed():
            keys = [key for key, _ in _options(shape.key, known)]
            inner = (_field(shape.item, (*path, key), capital(key), (value or {}).get(key), known) for key in keys)
            return Field(path, name, "group", inner=tuple(inner), **more)
        case shapes.Many(item=shapes.Record() | shapes.Kinds()):
            rows = (_field(shape.item, (*path, i), f"{name} {i + 1}", row, known) for i, row in enumerate(value or ()))
            return Field(
                path, name, "rows", value or [], options=_options(shape.item, known), inner=tuple(rows), **more
            )
        case shapes.Many():
            return Field(path, name, "picks", value or [], options=_options(shape.item, known), **more)


def _fields(
    model: type[Value], path: Path, table: Table, known: typed.Names, **instead: shapes.Shape
) -> Iterator[Field]:
    fields = typed.fields_for(model, table) | instead
    if model is Part:
        fitting = (part.shape for part in book().parts.values() if part.location == table.get("location", "head"))
        fields["shape"] = shapes.OneOf(tuple(fitting))
    rare = _RARE_IN_A_WEAPON if model is Weapon else _RARE
    for key in dict.fromkeys(key for key in (*_FIRST, *(k for k in fields if k not in _LAST), *_LAST) if key in fields):
        declared = model.model_fields[key]
        usual = "" if declared.is_required() or declared.default in (None, "", (), {}) else written(declared.default)
        name = heading(key, table.get("nature"))
        yield _field(fields[key], (*path, key), name, table.get(key), known, usual=usual, rare=key in rare)


def _options(shape: shapes.Shape, known: typed.Names) -> tuple[tuple[str, str], ...]:
    match shape:
        case shapes.Named(catalogue):
            return tuple((name, name) for name in sorted(known[catalogue], key=str.casefold))
        case shapes.OneOf(options):
            return tuple((value, choice(value)) for value in options)
        case shapes.Kinds(models):
            return tuple((value, choice(value)) for value in models)
    return ()
