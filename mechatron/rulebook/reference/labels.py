"""What the rulebook's keys and values are called on a page."""

from collections.abc import Sequence

from mechatron.rulebook.reference import sources
from mechatron.rulebook.terms import Nature

_UNSAID = ("uses", "effects", "attributes", "programs", "weapons")  # what stands under them speaks for itself


def label(key: str) -> str:
    """Return what a key is called on a page: its label in `labels.toml`, or else the key with spaces."""
    return sources.labels()["keys"].get(key) or capital(key.replace("_", " "))


def heading(key: str, nature: object) -> str:
    """Return the label of an entry's key, given its nature: the living have skills, and not programs."""
    return label("skills" if key == "programs" and nature not in (None, "", Nature.ROBOT) else key)


def kind(catalogue: str) -> str:
    """Return what one entry of a catalogue is called, such as Creature for `bestiary`."""
    return sources.labels()["kinds"].get(catalogue) or label(catalogue)


def choice(value: str) -> str:
    """Return what a value is called in a list to choose from."""
    worded = (table["choices"][value] for table in sources.wording().values() if value in table.get("choices", ()))
    return next(worded, None) or (label(value) if "_" in value else capital(value))


def caption(keys: Sequence[str], *, within_entry: bool = False) -> str:
    """Return the name of the figure at these keys, such as `Jetpack · Fly · Range bands`."""
    in_catalogue = keys[0] in sources.labels()["kinds"]
    name = keys[1:2] if in_catalogue and not within_entry else ()
    *tables, last = keys[2:] if in_catalogue else keys[1:] or keys
    return " · ".join([*name, *(label(key) for key in tables if key not in _UNSAID), label(last)])


def written(value: object, style: str = "") -> str:
    """Return a value in words. `style` is `+` for a sign, `D6` for dice, `Name` for a capital, or `one/several`."""
    one, _, several = style.partition("/") if "/" in style else ("", "", "")
    match value:
        case None:
            return "–"
        case bool():
            return (one or "yes") if value else (several or "no")
        case int() | float() if style == "D6":
            return "D6" if value == 1 else f"{value}D6" if value else "0"
        case int() | float() if style == "+":
            return f"{value:+g}".replace("-", "−") if value else "±0"
        case int() | float():
            return f"{value:g} {one if value == 1 else several}".strip().replace("-", "−")
        case tuple() | list():
            return ", ".join(map(written, value))
    return capital(str(value)) if style == "Name" else str(value)


def capital(text: str) -> str:
    """Return text with a capital first letter, and the rest as it was."""
    return text[:1].upper() + text[1:]
