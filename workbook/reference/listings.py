"""The sortable tables of the reference."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from mechatron.rulebook.entries import Capability, Part, StatBlock, Weapon
from mechatron.rulebook.house.figures import row_keys
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.reference.labels import capital, label
from mechatron.rulebook.reference.text import Piece, Quoter, Text, joined, plain
from mechatron.rulebook.terms import Attribute
from workbook.reference.articles import Reference

LISTED = ("parts", "weapons", "modules", "bestiary", "npcs")
NAME = "Name"


@dataclass(frozen=True)
class Cell:
    """One cell of a sortable table: its text, and the value that it is sorted by."""

    text: Text
    order: float | str | None  # None goes last, whichever way it is sorted
    counts: bool = False  # it is a number, so the highest is usually wanted first


Row = dict[str, Cell]  # by column


def listing(reference: Reference, catalogue: str, column: str = NAME, *, descending: bool = False) -> list[Row]:
    """Return a row for each entry of a catalogue, sorted by a column and then by name."""
    entries = sorted((a for a in reference.articles if a.keys[:1] == (catalogue,)), key=lambda a: a.name.casefold())
    rows = [{NAME: _said((Piece(a.name, rule=a.name),))} | _cells(reference.quoter, a.keys) for a in entries]
    orders: list[tuple[Any, Row]] = [(row.get(column, row[NAME]).order, row) for row in rows]
    filled = sorted((pair for pair in orders if pair[0] is not None), key=lambda pair: pair[0], reverse=descending)
    return [row for _, row in filled] + [row for order, row in orders if order is None]


def _cells(quoter: Quoter, at: Keys) -> Row:
    def cell(*keys: str, style: str = "Name") -> Cell:
        value = quoter.at((*at, *keys))
        order = list(type(value)).index(value) if isinstance(value, Enum) else value
        return Cell(quoter.quoted((*at, *keys), style), order, isinstance(value, int))

    def cells(*keys: str) -> Row:
        return {label(key): cell(key) for key in keys}

    match entry := quoter.at(at):
        case Part():
            attributes = {attribute.label: cell("attributes", attribute) for attribute in Attribute}
            return cells("location") | attributes | cells("module_slots", "armor")
        case Weapon():
            bonus = {label("bonus"): cell("bonus", style="+")}
            power = {"Runs on": _said((Piece("Energy" if entry.energy else capital(entry.ammunition or "")),))}
            return cells("program") | bonus | cells("damage", "range", "weight") | power
        case StatBlock():
            own = {a.label: cell("attributes", entry.words[a]) if a in entry.words else _said(()) for a in Attribute}
            return cells("group", "nature") | own | cells("armor", "hierarchy")
        case Capability():
            uses = sorted(zip(entry.uses, row_keys(entry.uses), strict=True), key=lambda pair: pair[0].ep)
            cheapest = cell("uses", uses[0][1], "ep") if uses else _said(())
            names = joined((Piece(use.name),) for use in entry.uses)
            return {"EP from": cheapest, "About": _said((Piece(entry.about),)), "Uses": _said(names)}
    raise TypeError(f"{at[0]} has no table")


def _said(text: Text) -> Cell:
    return Cell(text, plain(text).casefold()) if plain(text) else Cell((Piece("–"),), None)
