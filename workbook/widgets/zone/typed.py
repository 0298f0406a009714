"""Reading a number that was typed into a form."""

from mechatron import Refusal, limits


def whole_number(fields: dict[str, str], key: str, label: str, most: int = limits.FIGURE) -> int:
    """Return the number in the field called `key`, or refuse it by its `label`."""
    typed = fields.get(key, "").strip()
    if not typed.isdecimal() or len(typed) > len(str(most)) or int(typed) > most:
        raise Refusal(f"{label}: type a whole number from 0 to {most:,}.")
    return int(typed)
