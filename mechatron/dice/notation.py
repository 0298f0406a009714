"""Reading a typed pool: ours (`5b 3p 2g`), Sebedius's and Foundry's."""

import re
import unicodedata

from mechatron import limits
from mechatron.refusal import Refusal

# Which of base, program and gear each word counts towards, and with which sign.
_WORDS = {
    **dict.fromkeys(["b", "db", "base"], (0, 1)),
    **dict.fromkeys(["p", "dp", "program", "s", "ds", "skill", "modifier", "mod"], (1, 1)),
    **dict.fromkeys(["n", "dn", "neg", "negative"], (1, -1)),
    **dict.fromkeys(["g", "dg", "gear"], (2, 1)),
}
_COMMAND = re.compile(r"(?:[/!]?(?:roll|r)\b)?\s*(?:myz\b)?")
_GAP = r"[\s,;]*"
# A text puts either every count before its word or every count after. A lone signed number is a modification.
_COUNT_FIRST = re.compile(rf"{_GAP}(?P<sign>[+-]?)\s*(?P<count>[0-9]+)\s*(?P<word>[a-z]*)")
_WORD_FIRST = re.compile(
    rf"{_GAP}(?:\+\s*(?=[a-z]))?(?P<word>[a-z]*)\s*(?:[:=]\s*)?(?P<sign>[+-]?)\s*(?P<count>[0-9]+)"
)
_PUNCTUATION = str.maketrans(dict.fromkeys("−–—‐‑‒", "-") | dict.fromkeys("\"'`“”‘’", " "))
_HOW = "Write a pool like 5b 3p 2g: Base, Program and Gear Dice."


def counts(text: str) -> tuple[int, int, int]:
    """Return the numbers of Base, Program and Gear Dice in a typed pool, or refuse text that is not one."""
    limits.within(len(text), limits.NAME_CHARACTERS, "characters in a pool")
    rest = " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_PUNCTUATION).split())
    rest = _COMMAND.sub("", rest, count=1).strip(" ,;")
    if not rest:
        raise Refusal(f"There are no dice here. {_HOW}")
    if re.fullmatch(r"[0-9\s,;+-]+", rest) and rest[0].isdigit():
        raise Refusal(
            f"“{text.strip()}” does not say which dice are which: "
            f"Roll20 puts skill first, and other tools put base first. {_HOW}"
        )
    term = _WORD_FIRST if rest[0].isalpha() or ":" in rest else _COUNT_FIRST
    totals = [0, 0, 0]
    while rest:
        found = term.match(rest)
        if not found or not (found["word"] or found["sign"]) or (found["word"] or "mod") not in _WORDS:
            raise Refusal(f"“{rest.strip(' ,;')}” is not a number of dice. {_HOW}")
        place, sign = _WORDS[found["word"] or "mod"]
        if "-" in found[0]:
            if (place, sign) != (1, 1):
                raise Refusal(f"“{found[0].strip(' ,;')}” cannot be: only Program Dice can be taken away.")
            sign = -1
        totals[place] += sign * int(found["count"])
        rest = rest[found.end() :]
    return totals[0], totals[1], totals[2]
