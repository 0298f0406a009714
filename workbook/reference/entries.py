"""Putting an entry of a catalogue into words, from its data and `data/wording.toml`."""

import re
from collections.abc import Iterator
from typing import Any

from mechatron.rulebook.house import shapes
from mechatron.rulebook.house.figures import row_keys
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.reference import sources
from mechatron.rulebook.reference.labels import capital, heading, label
from mechatron.rulebook.reference.text import Piece, Quoter, Text, joined
from mechatron.rulebook.values import Value

_HEADING = ("name", "about")
_CARRYING = ("weight", "pincers")  # which mean nothing for a weapon that is part of a body


def scores(quoter: Quoter, at: Keys, without: Keys = ()) -> Iterator[tuple[str, Text]]:
    """Yield the label and text of each main figure of the entry at these keys."""
    record = quoter.at(at)
    for key, style in _wording(record).get("scores", {}).items():
        if isinstance(value := getattr(record, key), dict):
            yield from ((label(inner), quoter.quoted((*at, key, inner), style)) for inner in value)
        elif value is not None and key not in without:
            yield label(key), quoter.quoted((*at, key), style)


def sentences(quoter: Quoter, at: Keys, without: Keys = ()) -> Text:
    """Return a record's other keys as sentences. A key that has no wording yet is shown with its label."""
    record, said = quoter.at(at), []
    wording = _wording(record)
    fields = shapes.fields(record.__class__)
    spoken = {*_HEADING, *without, *wording.get("scores", ()), *wording.get("lists", ())}
    for key in dict.fromkeys([*wording, *fields]):
        if key in spoken or key not in fields:
            continue
        if isinstance(fields[key], shapes.Record) and getattr(record, key):
            said.append(sentences(quoter, (*at, key)))
        elif template := _template(record, key, wording):
            said.append(quoter.filled(template, at))
            spoken |= set(re.findall(r"\{(\w+)", template))
    return joined(said, " ")


def lists(quoter: Quoter, at: Keys) -> Iterator[tuple[str, Text]]:
    """Yield a heading and a line for each list in an entry, or for each row where the rows have names."""
    record = quoter.at(at)
    for key in _wording(record).get("lists", ()):
        value, shape, here = getattr(record, key), shapes.fields(record.__class__)[key], (*at, key)
        if not value:
            continue
        match shape:
            case shapes.Keyed(key=shapes.Named()):
                levels = ((Piece(name, rule=name), Piece("\xa0"), *quoter.quoted((*here, name))) for name in value)
                yield heading(key, record.nature), joined(levels)
            case shapes.Keyed() | shapes.Many(by_name=True):
                yield from ((capital(name), _in_brief(quoter, (*here, name))) for name in value)
            case shapes.Many(item=shapes.Many()):
                choices = (joined(((Piece(name, rule=name),) for name in choice), " or ") for choice in value)
                yield label(key), joined(choices)
            case shapes.Many(item=shapes.Kinds()) if key == "uses":
                for use, row in zip(value, row_keys(value), strict=True):
                    yield use.name, joined([_cost(quoter, (*here, row)), sentences(quoter, (*here, row))], " ")
            case shapes.Many(item=shapes.Kinds()):
                yield label(key), joined((sentences(quoter, (*here, row)) for row in row_keys(value)), " ")
            case shapes.Many(item=shapes.Record()):
                rows = ((*here, row) for row in row_keys(value))
                named = (joined([quoter.quoted((*row, "name")), sentences(quoter, row)], " ") for row in rows)
                yield label(key), joined(named, "; ")
            case _:
                yield label(key), quoter.quoted(here)


def _in_brief(quoter: Quoter, at: Keys) -> Text:
    figures = joined((Piece(f"{name}\xa0"), *text) for name, text in scores(quoter, at, _CARRYING))
    about = getattr(quoter.at(at), "about", "")
    more = [text for _, text in lists(quoter, at)]
    return joined(
        [(*figures, Piece(".")), sentences(quoter, at, _CARRYING), *more, (Piece(about),) if about else ()], " "
    )


def _cost(quoter: Quoter, at: Keys) -> Text:
    use, wording = quoter.at(at), sources.wording()["cost"]
    return quoter.filled(wording["scaling" if use.scales else "fixed"], at) if use.ep else ()


def _wording(record: Value) -> dict[str, Any]:
    """Return the wording of a record's class, with whatever its bases add."""
    wording: dict[str, Any] = {}
    for model in type(record).__mro__:
        own = sources.wording().get(model.__name__, {})
        wording |= {key: words for key, words in own.items() if key not in wording}
    return wording


def _template(record: Value, key: str, wording: dict[str, Any]) -> str:
    value, field = getattr(record, key), type(record).model_fields[key]
    words: str | dict[str, str] = wording.get(key, f"{label(key)}: {{{key}}}.")
    if isinstance(words, dict):  # by value
        other = f"{label(key)}: {{{key}}}." if value != field.default else ""
        return words.get(str(value) if value else "none", words.get("other", other))
    return words if value != field.default else ""
