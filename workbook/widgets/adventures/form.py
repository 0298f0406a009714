"""The form for one table of an adventure: a field for each key, made from its model and from `labels.toml`."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from mechatron import Refusal, limits
from mechatron.adventure import Effects, Person
from mechatron.adventure.amounts import Amount, line_of
from mechatron.adventure.written import ANY_MODULE
from mechatron.play.story.people import block_of
from mechatron.rulebook import Range
from mechatron.rulebook.entries import StatBlock
from mechatron.rulebook.house import shapes
from mechatron.rulebook.reference.labels import capital
from mechatron.rulebook.terms import Nature
from mechatron.rulebook.uses import Intoxicates
from mechatron.rulebook.values import Value
from workbook.widgets.adventures.draft import CHANGED, Draft, Keys, Table, Typed, plain

Control: TypeAlias = Literal[
    "text", "number", "tags", "flag", "select", "picks", "picture", "line",
    "cast", "rows", "group", "effects", "figures", "ranges",  # which have fields inside them
]  # fmt: skip


class Label(Value):
    """How a key is shown."""

    label: str
    hint: str = ""  # in its field while that is empty, or under the heading of its rows
    lines: int = 0  # of a field for prose
    wide: bool = False
    bare: bool = False  # it has no heading, since it follows from the field above it
    fold: str = ""  # the heading that it is folded away under
    control: Control | None = None  # in place of the one for what its model holds
    names: str = ""  # the list of `Form.names` that it picks from
    choices: dict[str, str] = {}  # what `yes` and `no` are called
    blank: str = "–"  # what choosing nothing is called
    if_offered: bool = False  # it is left out while it is blank and there is nothing to pick
    repeats: bool = False  # a name can be picked more than once
    instead_of: str = ""  # a key that it cannot have at the same time
    beside: tuple[str, ...] = ()  # the keys that go with an effect
    one: str = ""  # what a row of it is called
    new: dict[str, str] = {}  # what a new row starts with


_TABLES = tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))
LABELS = {model: {key: Label(**words) for key, words in table.items()} for model, table in _TABLES.items()}
_EFFECTS = LABELS["Effects"]
_KINDS = [key for key in _EFFECTS if not any(key in other.beside for other in _EFFECTS.values())]


@dataclass(frozen=True)
class Field:
    """One key of an adventure, with the fields of whatever is inside it."""

    keys: Keys
    words: Label
    control: Control
    value: Any = None
    usual: Any = None  # what it comes to if it is left blank
    options: Mapping[str, str] = field(default_factory=dict)  # what can be picked or added, with its label
    inner: tuple["Field", ...] = ()
    fault: str = ""
    assumed: bool = False
    required: bool = False
    added: bool = False  # it is shown only because the GM has added it, and can be taken away

    def all(self) -> Iterator["Field"]:
        yield self
        for inner in self.inner:
            yield from inner.all()

    @property
    def faulty(self) -> bool:
        return any(each.fault for each in self.all())

    @property
    def gist(self) -> str:
        """What is said of it while it is folded away, which is nothing unless it has been given."""
        if self.control == "select" and self.words.choices:
            return self.options.get(self.value, "").partition(",")[0]
        if self.control in ("select", "number") and self.value not in (None, ""):
            return f"{self.words.label} {self.value}"
        if self.control == "figures":
            return " · ".join(filter(None, (figure.gist for figure in self.inner)))
        return self.words.label if self.inner or (self.value and self.value is not self.usual) else ""

    def at(self, keys: Keys, *controls: Control) -> "Field":
        """Return the field at these keys that has one of these controls, or refuse."""
        for each in self.all():
            if each.keys == keys and each.control in controls:
                return each
        raise Refusal(CHANGED)


@dataclass
class Form:
    """Makes the fields for the table of a draft that is at `keys`: the adventure, a scene, an NPC or a clock."""

    draft: Draft
    keys: Keys
    model: type[Value]
    robots: int = 1  # in the party, for an amount that is per robot

    @cached_property
    def fields(self) -> Field:
        return self._group(self.model, self.keys, Label(label=""), self.draft[self.keys])

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """The lists that fields pick from."""
        rules, adventure, table = self.draft.rules, self.draft.adventure, plain(self.draft[self.keys])
        lines = (*table.get("cast", ()), *table.get("hidden", ()))
        catalogues = ("functions", "gear", "viruses", "phenomena", "conditions", "stat_blocks")
        living = self.model is Person and self._block.nature is not Nature.ROBOT
        every = (place.name for scene in adventure.scenes if table.get("event") for place in scene.places)
        seen, hidden = (self._numbers(table.get(key, ())) for key in ("cast", "hidden"))
        return {name: sorted(getattr(rules, name), key=str.casefold) for name in catalogues} | {
            "programs": sorted(filter(None, (each.skill if living else each.name for each in rules.programs.values()))),
            "modules": sorted(rules.mutations if living else rules.modules),
            "spare_modules": [ANY_MODULE, *sorted(rules.modules)],
            "drugs": [item.name for item in rules.items.values() if Intoxicates in map(type, item.uses)],
            "cover": list(rules.conflict.cover),
            "key_events": list(rules.story.key_events),
            "clocks": list(adventure.clocks),
            "scenes": [scene.name for scene in adventure.scenes if scene.name != table.get("name")],
            "cast": [self.draft.member(line)[1] for line in lines],
            "places": [place["name"] for place in table.get("places", ())] or list(dict.fromkeys(every)),
            "some_of_the_cast": _some(seen + hidden),
            "some_of_the_hidden": _some({name: most for name, most in hidden.items() if name in seen}),
        }

    def _numbers(self, lines: list[str]) -> Counter[str]:
        """Return the most that there can be of each name in a cast."""
        return sum((Counter({name: n.most(self.robots)}) for n, name in map(self.draft.member, lines)), Counter[str]())

    @staticmethod
    def beside(effects: Table) -> set[str]:
        """Return the keys that go with any of these effects."""
        return {key for kind in effects if kind in _EFFECTS for key in _EFFECTS[kind].beside}

    def _group(self, model: type[Value], keys: Keys, words: Label, table: Table) -> Field:
        usual = self._usual() if model is Person else {}
        inner = [self._field(model, (*keys, key), table, usual.get(key)) for key in LABELS[model.__name__]]
        inner = [each for each in inner if not each.words.if_offered or each.options or each.value or each.inner]
        if issubclass(model, Effects):
            inner.append(self._effects(keys, Label(label="Effects", bare=True), table))
        return Field(keys, words, "group", plain(table), inner=tuple(inner), fault=self.draft.faults.get(keys, ""))

    def _field(self, model: type[Value], keys: Keys, table: Table, usual: Any = None) -> Field:
        key = str(keys[-1])
        words, shape, declared = LABELS[model.__name__][key], shapes.fields(model)[key], model.model_fields[key]
        made = replace(
            self._leaf(keys, words, "text", table.get(key), declared.default if usual is None else usual),
            options={name: capital(name) if name == ANY_MODULE else name for name in self.names.get(words.names, ())},
            assumed=key in table.get("assumed", ()),
            required=declared.is_required() or (declared.default is False and bool(words.choices)),
        )
        if made.required:
            made = replace(made, usual=None)
        match shape:
            case _ if words.control == "cast":
                return replace(made, control="cast", fault="", inner=tuple(self._cast(keys[:-1], table)))
            case _ if words.control == "ranges":
                fault = self.draft.faults.get(keys, "")
                return replace(made, control="ranges", fault=fault, inner=tuple(self._ranges(keys, made.value or {})))
            case _ if words.control:
                return replace(made, control=words.control)
            case shapes.Flag() if words.choices:
                chosen = {True: "yes", False: "no"}.get(table.get(key, declared.default), "")
                return replace(made, control="select", value=chosen, options=words.choices)
            case shapes.Flag():
                return replace(made, control="flag")
            case shapes.Number():
                return replace(made, control="number")
            case shapes.OneOf(options):
                return replace(made, control="select", options={option: capital(option) for option in options})
            case shapes.Words() if words.names:
                return replace(made, control="select")
            case shapes.Record():
                return self._effects(keys, words, made.value or {})
            case shapes.Keyed():
                return self._figures(made)
            case shapes.Many(item=shapes.Record(row)):
                rows = (self._group(row, (*keys, nth), words, each) for nth, each in enumerate(made.value or ()))
                return replace(made, control="rows", fault="", inner=tuple(rows))
            case shapes.Many():
                value = (made.usual or ()) if made.value is None else made.value
                return replace(made, control="picks" if words.names else "tags", value=value)
        return made

    def _leaf(self, keys: Keys, words: Label, control: Control, value: Any, usual: Any = None) -> Field:
        if isinstance(value, Typed):
            return Field(keys, words, control, value.text, usual, fault=value.fault)
        within = (fault for at, fault in self.draft.faults.items() if at[: len(keys)] == keys)
        return Field(keys, words, control, value, usual, fault=" ".join(within))

    def _effects(self, keys: Keys, words: Label, table: Table) -> Field:
        """Return a row for each kind of effect that a table has. A key that goes with several is beside the first."""
        rows, shown = [], set[str]()
        strays = table.keys() - self.beside(table)  # such as `by`, once its clock has been deleted
        for kind in (kind for kind in _KINDS if kind in table or strays & set(_EFFECTS[kind].beside) - shown):
            beside = tuple(self._field(Effects, (*keys, k), table) for k in _EFFECTS[kind].beside if k not in shown)
            rows.append(replace(self._field(Effects, (*keys, kind), table), inner=beside, added=True))
            shown |= set(_EFFECTS[kind].beside)
        offered = {kind: _EFFECTS[kind].label for kind in _KINDS if kind not in table}
        return Field(keys, words, "effects", options=offered, inner=tuple(rows))

    def _figures(self, made: Field) -> Field:
        """Return a number for each figure that an NPC or its stat block has."""
        own, usual = made.value or {}, made.usual
        inner = [
            self._leaf((*made.keys, key), Label(label=capital(key)), "number", own.get(key), usual.get(key))
            for key in usual | own
        ]
        offered = {name: name for name in made.options if name not in usual | own}
        inner = [replace(figure, added=figure.usual is None) for figure in inner]  # so that it stays while it is blank
        return replace(made, control="figures", options=offered, inner=tuple(inner), fault="")

    def _ranges(self, keys: Keys, own: Table) -> Iterator[Field]:
        """Return a choice of range for each pair of places, once: under the one that gives it, or else the later."""
        *earlier, place = plain(self.draft[keys[:-2]])[: int(keys[-2]) + 1]
        others = [other["name"] for other in earlier if place["name"] not in other.get("ranges", ())]
        options = {at.value: at.value for at in Range if at not in (Range.ARMS_LENGTH, Range.SHORT)}
        for name in dict.fromkeys([*others, *own]):
            words = Label(label=f"Range from {name}", blank=Range.SHORT)
            made = self._leaf((*keys, name), words, "select", "" if own.get(name) == Range.SHORT else own.get(name))
            yield replace(made, options=options, assumed="ranges" in place.get("assumed", ()))

    def _cast(self, scene: Keys, table: Table) -> Iterator[Field]:
        """Return a field for the amount in each line of a cast. Only a stat block has one to type."""
        for key in "cast", "hidden":
            for nth, line in enumerate(table.get(key, ())):
                amount, name = self.draft.member(plain(line))
                shown = line if isinstance(line, Typed) else None if name in self.draft.adventure.npcs else str(amount)
                made = self._leaf((*scene, key, nth), Label(label=name), "line", shown)
                yield replace(made, assumed=key in table.get("assumed", ()))

    @cached_property
    def _block(self) -> StatBlock:
        with suppress(Refusal):
            return block_of(name := str(self.keys[-1]), self.draft.adventure.npcs[name], self.draft.rules)
        return self.draft.rules.blank_block

    def _usual(self) -> Table:
        """Return what an NPC has if nothing else is written."""
        block = self._block
        lists = {"modules": block.modules + block.mutations, "gear": [item.name for item in block.gear]}
        return block.model_dump(mode="json", include=set(Person.model_fields)) | lists


def _some(numbers: Mapping[str, int]) -> list[str]:
    """Return each line that takes some of a cast, from one of a name to all."""
    return [line_of(Amount(n + 1), name) for name, most in numbers.items() for n in range(min(most, limits.DICE))]
