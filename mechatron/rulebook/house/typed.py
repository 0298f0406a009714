"""Reading figures and homebrew entries as a GM types them, in a form or a file."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeAlias

from mechatron import limits
from mechatron.refusal import Refusal
from mechatron.rulebook.book import Rulebook, book
from mechatron.rulebook.entries import Entry, StatBlock
from mechatron.rulebook.house import shapes
from mechatron.rulebook.house.figures import shipped
from mechatron.rulebook.house.rules import Brewable, Correction, HouseRules, Keys, Table
from mechatron.rulebook.names import find, fold
from mechatron.rulebook.terms import Attribute, LivingAttribute, Nature
from mechatron.rulebook.values import Figures, Mistake, Value

Names: TypeAlias = Mapping[str, Collection[str]]  # by catalogue
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SIGNS = str.maketrans("−–—‐‑", "-----")
_FEW = 8  # options, which a refusal lists in full


def names(house: HouseRules) -> Names:
    """Return the names that an entry may refer to under these house rules, by catalogue."""
    rules = book()
    known = {key: list(getattr(rules, key)) for key in Rulebook.model_fields if isinstance(getattr(rules, key), dict)}
    known |= {"gear": list(rules.gear), "skills": [p.skill for p in rules.programs.values() if p.skill]}
    for catalogue, name in house.entries:
        known["gear" if catalogue in ("weapons", "items") else catalogue].append(name)
    return known


def model_of(catalogue: Brewable) -> type[Value]:
    """Return the model of a catalogue's entries."""
    match shapes.fields(Rulebook)[catalogue]:
        case shapes.Many(item=shapes.Record(model)):
            return model
    raise TypeError(f"{catalogue} is not a catalogue")


def fields_for(model: type[Value], table: Table) -> dict[str, shapes.Shape]:
    """Return the shapes of a model's keys for this table. A stat block's depend on its nature."""
    fields = shapes.fields(model)
    if model is not StatBlock:
        return fields
    robot = fold(str(table.get("nature") or Nature.ROBOT)) == Nature.ROBOT
    attributes = shapes.OneOf(tuple(map(str, Attribute if robot else LivingAttribute)))
    score = shapes.Number(0, limits.DICE)
    return fields | {
        "attributes": shapes.Keyed(attributes, score, least=1),
        "programs": shapes.Keyed(shapes.Named("programs" if robot else "skills"), score),
    }


def correction(keys: Keys, typed: object) -> Correction:
    """Return what a GM typed for a figure as a `Correction`, or refuse a value that it cannot hold."""
    at = ("figures", *keys)
    if keys not in shipped():
        raise Mistake(at, "the rulebook has no such figure")
    return Correction(keys=keys, value=_read(shipped()[keys].shape, typed, at, names(HouseRules())))


def entry(catalogue: Brewable, name: str, typed: object, known: Names) -> Table:
    """Return a typed homebrew entry with every key, term and name spelt as the rulebook spells it."""
    at = ("homebrew", catalogue, name)
    table = _record(model_of(catalogue), _table(typed, at) | {"name": name}, at, known)
    return {key: value for key, value in table.items() if key != "name"}


def name(typed: object, at: Keys) -> str:
    """Return a typed name with its spaces tidied, or refuse one that has no letter or digit."""
    tidy = _words(typed, at, limits.NAME_CHARACTERS)
    if not fold(tidy):
        raise Mistake(at, "a name needs a letter or a digit")
    return tidy


def keyed(typed: object, at: Keys, spelt: Callable[[str, Keys], str]) -> Table:
    """Return a table with each key respelt by `spelt`. Two that read alike are refused, since one would be lost."""
    table, seen = {}, set()
    for key, value in _table(typed, at).items():
        if fold(right := spelt(key, (*at, key))) in seen:
            raise Mistake((*at, key), "this is given twice")
        seen.add(fold(right))
        table[right] = value
    return table


def sections(typed: object, at: Keys, spelt: Callable[[str, Keys], str]) -> Table:
    """Return a table with each key respelt, merging headings that read alike, as [Figures.a] and [figures.b] do."""
    table: Table = {}
    for key, value in _table(typed, at).items():
        right = spelt(key, (*at, key))
        table[right] = _joined(table[right], value, (*at, key)) if right in table else value
    return table


def _joined(first: object, second: object, at: Keys) -> Table:
    if not (isinstance(first, dict) and isinstance(second, dict)):
        raise Mistake(at, "this is given twice")
    return first | {key: _joined(first[key], new, (*at, key)) if key in first else new for key, new in second.items()}


def among(options: Iterable[str], kind: str = "key") -> Callable[[object, Keys], str]:
    """Return a function that reads typed text as one of these options, or refuses it."""
    listed = list(options)

    def read(typed: object, at: Keys) -> str:
        text = _words(typed, at, limits.NAME_CHARACTERS)
        try:
            return text if text in listed else find(text, listed, kind)
        except Refusal as refusal:
            few = f"“{text}” is not one of {', '.join(listed)}"
            raise Mistake(at, few if len(listed) <= _FEW else f"t{str(refusal)[1:]}") from refusal

    return read


def _read(shape: shapes.Shape, typed: object, at: Keys, known: Names) -> Any:
    match shape:
        case shapes.Number():
            return _number(shape, typed, at)
        case shapes.Flag():
            return _FLAGS[among(_FLAGS)(str(typed), at)]
        case shapes.Words() if at[-1] == "name":
            return name(typed, at)
        case shapes.Words():
            return _words(typed, at, limits.NOTE_CHARACTERS if at[-1] == "about" else limits.PHRASE_CHARACTERS)
        case shapes.OneOf(options):
            return among(options, "choice")(typed, at)
        case shapes.Named(catalogue):
            return among(known[catalogue], "entry")(typed, at)
        case shapes.Record(model):
            return _record(model, {"name": typed} if isinstance(typed, str) else typed, at, known)
        case shapes.Kinds(models):
            kinds = [value for key, value in _table(typed, at).items() if fold(key) == "kind"]
            if not kinds:
                raise Mistake((*at, "kind"), "this is missing")
            return _record(models[among(models, "kind")(kinds[0], (*at, "kind"))], typed, at, known)
        case shapes.Many():
            return _many(shape, typed, at, known)
        case shapes.Keyed():
            filled = {key: value for key, value in _table(typed, at).items() if not _blank(value)}
            table = keyed(filled, at, lambda key, place: _read(shape.key, key, place, known))
            if len(table) < shape.least:
                raise Mistake(at, f"at least {shape.least} must be given, and this has {len(table)}")
            return {key: _read(shape.item, value, (*at, key), known) for key, value in table.items()}


def _record(model: type[Value], typed: object, at: Keys, known: Names) -> Table:
    given = keyed(typed, at, among([*shapes.fields(model), *Figures.model_fields]))
    table = {}
    for key, shape in fields_for(model, given).items():
        value = given.get(key)
        if isinstance(value, dict) and value.keys() == {"value", "standing"}:  # pasted from data/
            value = value["value"]
        if not _blank(value):
            table[key] = _read(shape, value, (*at, key), known)
        elif model.model_fields[key].is_required() and not (issubclass(model, Entry) and key in ("about", "shape")):
            raise Mistake((*at, key), "this is missing")
    return table


def _many(shape: shapes.Many, typed: object, at: Keys, known: Names) -> list[Any]:
    if isinstance(typed, str):
        typed = [word for word in typed.split(",") if word.strip()]
    elif isinstance(typed, dict) and shape.by_name:
        typed = [_table(row, (*at, key)) | {"name": key} for key, row in typed.items()]
    if not isinstance(typed, list | tuple):
        raise Mistake(at, "this should be a list")
    if len(typed) > limits.ROWS:
        raise Mistake(at, f"the limit is {limits.ROWS} in a list, and this has {len(typed):,}")
    rows = [_read(shape.item, row, (*at, str(number)), known) for number, row in enumerate(typed, 1)]
    if shape.by_name or isinstance(shape.item, shapes.Kinds):
        called = [row["name"] for row in rows if "name" in row]
        if twice := [one for index, one in enumerate(called) if fold(one) in map(fold, called[:index])]:
            raise Mistake(at, f"two are called “{twice[0]}”")
    return rows


def _number(shape: shapes.Number, typed: object, at: Keys) -> int | float:
    text = re.sub(r"^([+-]) ", r"\1", _words(typed, at, limits.NAME_CHARACTERS).translate(_SIGNS).removeprefix("±"))
    if not re.fullmatch(r"[+-]?\d+(\.0?)?" if shape.whole else r"[+-]?(\d+\.?\d*|\.\d+)", text):
        raise Mistake(at, f"“{text}” is not a {'whole number, such as 2' if shape.whole else 'number, such as 0.5'}")
    number = float(text)
    if number > shape.most:
        raise Mistake(at, f"the limit is {shape.most:,}, and this is {text}")
    if number < shape.least:
        raise Mistake(at, f"the least is {shape.least:,}, and this is {text}")
    return int(number) if shape.whole else number


def _words(typed: object, at: Keys, most: int) -> str:
    if not isinstance(typed, str | int | float):
        raise Mistake(at, "this should be a single word, phrase or number")
    if len(text := str(typed).strip()) > most:
        raise Mistake(at, f"the limit is {most:,} characters, and this is {len(text):,}")
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(unicodedata.normalize("NFC", printable).split())


def _table(typed: object, at: Keys) -> Table:
    if not isinstance(typed, dict):
        raise Mistake(at, "this should be a table of keys and values")
    return typed


def _blank(typed: object) -> bool:
    return typed in (None, [], {}) or (isinstance(typed, str) and not typed.strip())
