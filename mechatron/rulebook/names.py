"""Matching names as people type them."""

import difflib
import unicodedata
from collections.abc import Iterable

from mechatron.refusal import Refusal

_STEM_BYTES = 120  # file systems allow 255, and a browser adds to a name that is taken
_WINDOWS_DEVICES = {"CON", "PRN", "AUX", "NUL", *(f"{port}{n}" for port in ("COM", "LPT") for n in range(10))}


def fold(name: str) -> str:
    """Return a name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def find(typed: str, names: Iterable[str], kind: str) -> str:
    """Return the one of `names` that matches what was typed, or refuse and suggest the nearest."""
    if typed in (listed := list(names)):
        return listed[listed.index(typed)]
    known = {fold(name): name for name in listed}
    if (wanted := fold(typed)) in known:
        return known[wanted]
    nearest = difflib.get_close_matches(wanted, known, n=1, cutoff=0.5)
    offer = f" Did you mean {known[nearest[0]]}?" if nearest else ""
    raise Refusal(f"There is no {kind} called “{typed}”.{offer}")


def file_stem(name: str, kind: str) -> str:
    """Return a name's letters and digits as a file name that every system accepts, or `kind` if it has none."""
    kept = " "
    for character in name:
        category = unicodedata.category(character)
        # Many scripts write their vowels as marks on a letter.
        in_word = category[0] == "L" or category == "Nd" or (category[0] == "M" and kept[-1] != " ")
        kept += character if in_word else " "
    stem = "-".join(kept.split()).encode()[:_STEM_BYTES].decode(errors="ignore").rstrip("-") or kind
    return f"{kind}-{stem}" if stem.upper() in _WINDOWS_DEVICES else stem
