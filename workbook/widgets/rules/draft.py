"""A homebrew entry in the making. It is kept in the campaign file, outside the journal, until it is saved."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mechatron import Refusal
from mechatron.campaign import Campaign, house_rules
from mechatron.rulebook import Attribute, Rulebook
from mechatron.rulebook.house import typed
from mechatron.rulebook.house.overlay import laid_over
from mechatron.rulebook.house.rules import Brewable, Table
from mechatron.rulebook.reference.text import Quoter
from mechatron.rulebook.values import Mistake
from workbook.reference.articles import Article, of_entry
from workbook.widgets.rules.form import Field, Path, form, put

# Enough for a new entry to be legal as soon as it has a name.
_BEGINNINGS: dict[Brewable, Table] = {
    "parts": {"location": "head", "attributes": dict.fromkeys(Attribute, 1), "module_slots": 1, "armor": 1},
    "weapons": {"program": "Assault", "bonus": 1, "damage": 1, "range": "Arm's Length"},
    "bestiary": {"attributes": dict.fromkeys(Attribute, 3)},
    "functions": {"general": True},
}


@dataclass(frozen=True)
class Preview:
    article: Article
    entry: Any


@dataclass(frozen=True)
class Draft:
    campaign: Campaign
    rules: Rulebook
    catalogue: Brewable
    replaces: str  # the homebrew entry that is being changed, if any

    @cached_property
    def table(self) -> Table:
        saved = self.rules.house_rules.homebrew.get(self.catalogue, {}).get(self.replaces)
        start = _BEGINNINGS.get(self.catalogue, {}) if saved is None else saved | {"name": self.replaces}
        table: Table = self.campaign.recall(self._key) or deepcopy(start)
        return table

    @cached_property
    def form(self) -> Field:
        return form(self.catalogue, self.table, typed.names(self.rules.house_rules))

    @property
    def originals(self) -> list[str]:
        """The names of the entries that it can start as a copy of."""
        return sorted(getattr(self.rules, self.catalogue), key=str.casefold)

    @property
    def saving(self) -> house_rules.SaveHomebrew:
        entry = self.form.filled()
        if not (name := str(entry.pop("name", "")).strip()):
            raise Refusal("Give it a name.")
        return house_rules.SaveHomebrew(
            catalogue=self.catalogue, name=name, entry=entry, replaces=self.replaces or None
        )

    def preview(self) -> Preview | str:
        """How the reference would show it, or what is still wrong."""
        try:
            saving = self.saving
            quoter = Quoter(laid_over(saving.changed(self.rules)[0]), {})
        except Refusal as refusal:
            return self.explained(refusal)
        at = self.catalogue, typed.name(saving.name, ())
        return Preview(of_entry(quoter, at), quoter.at(at))

    def explained(self, refusal: Refusal) -> str:
        """A refusal with the form's labels in place of a file's keys."""
        if not isinstance(refusal, Mistake) or refusal.keys[0] != "homebrew":
            return str(refusal)
        field, labels = self.form, list[str]()
        for key in refusal.keys[3:]:
            step = int(key) - 1 if field.control == "rows" and str(key).isdecimal() else key
            if not (inner := next((inner for inner in field.inner if inner.path[-1] == step), None)):
                break
            labels = [*labels[: -1 if field.control == "rows" else None], inner.label]
            field = inner
        return f"{' · '.join(labels) or 'Name'}: {refusal.fault.rstrip('.')}."

    def fill(self, path: Path, value: str | bool) -> None:
        field = (
            self.form.at(path, "flag") if isinstance(value, bool) else self.form.at(path, "number", "text", "select")
        )
        if field.control == "select" and (value or path[-1] == "kind") and value not in dict(field.options):
            raise Refusal(f"{field.label} cannot be that.")
        self._put(path, value)

    def add(self, path: Path, value: str) -> None:
        field = self.form.at(path, "picks", "rows")
        if value in dict(field.options) or not field.options:
            row = value if field.control == "picks" else {"kind": value} if value else {}
            self._put(path, field.value if row in field.value and field.control == "picks" else [*field.value, row])

    def drop(self, path: Path, index: int) -> None:
        self._put(path, [row for i, row in enumerate(self.form.at(path, "picks", "rows").value) if i != index])

    def copy(self, name: str) -> None:
        """Start again from one of the rulebook's entries."""
        if not (entry := getattr(self.rules, self.catalogue).get(name)):
            raise Refusal("Choose an entry to copy.")
        entry = self.rules.as_homebrew(entry) if self.catalogue == "bestiary" else entry
        data = entry.model_dump(mode="json", exclude_defaults=True)
        table = typed.entry(self.catalogue, name, data, typed.names(self.rules.house_rules))
        self.campaign.remember(self._key, _BEGINNINGS.get(self.catalogue, {}) | table | {"name": f"{name} Mk II"})

    def forget(self) -> None:
        self.campaign.remember(self._key, None)

    @property
    def _key(self) -> str:
        return f"homebrew/{self.catalogue}/{self.replaces}"

    def _put(self, path: Path, value: object) -> None:
        put(self.table, path, value)
        self.campaign.remember(self._key, self.table)
