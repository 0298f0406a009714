"""Where one entry of the rulebook names another: at every key whose type is a name, such as `ProgramName`."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from mechatron.rulebook.entries import ConditionRule, StatBlock
from mechatron.rulebook.house import shapes
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.terms import Nature
from mechatron.rulebook.values import Value

if TYPE_CHECKING:
    from mechatron.rulebook.book import Rulebook

Mention: TypeAlias = tuple[Keys, Collection[str], Collection[str]]
_BARS = ("actions", "maneuvers", "movement", "exertion", "everything")


def mentions(rules: "Rulebook") -> Iterator[Mention]:
    """Yield each place that names other entries: its keys, the names, and the catalogue that must have them."""
    return _in_record(rules, (), rules)


def _in_record(rules: "Rulebook", at: Keys, record: Value) -> Iterator[Mention]:
    for key, shape in shapes.fields(type(record)).items():
        if not (value := getattr(record, key)):
            continue
        if key == "programs" and isinstance(record, StatBlock) and record.nature is not Nature.ROBOT:
            yield (*at, key), value, [program.skill for program in rules.programs.values() if program.skill]
        elif key == "bars" and isinstance(record, ConditionRule):
            yield (*at, key), value, [*_BARS, *rules.programs]
        else:
            yield from _within(rules, (*at, key), shape, value)


def _within(rules: "Rulebook", at: Keys, shape: shapes.Shape, value: Any) -> Iterator[Mention]:
    match shape:
        case shapes.Named(catalogue):
            yield at, [value], rules.stat_blocks if catalogue == "bestiary" else getattr(rules, catalogue)
        case shapes.Record() | shapes.Kinds():
            yield from _in_record(rules, at, value)
        case shapes.Many(item, by_name=False):
            for row in value:
                yield from _within(rules, at, item, row)
        case shapes.Many(item):
            for name, row in value.items():
                yield from _within(rules, (*at, name), item, row)
        case shapes.Keyed(key, item):
            for name, row in value.items():
                yield from _within(rules, at, key, name)
                yield from _within(rules, (*at, name), item, row)
