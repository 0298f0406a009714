"""The mistakes in an adventure, each named with its scene, NPC or clock, and its key."""

from collections.abc import Iterable

from mechatron.refusal import Refusal
from mechatron.rulebook.values import Mistake

_ONE = {"scenes": "Scene", "npcs": "NPC", "clocks": "Clock"}
_ONE |= {"places": "place", "checks": "check", "hazards": "hazard", "loot": "loot"}


class Mistakes(Refusal):
    """A refusal of an adventure, with a line for each of its `mistakes`.

    The `keys` of each lead to it in the table that was typed, as in `("scenes", 0, "checks", 1, "program")`.
    """

    def __init__(self, mistakes: Iterable[Mistake], scenes: Iterable[str] = (), *, more: bool = False) -> None:
        """`scenes` are the scenes' names in order, with a blank for one that has none."""
        self.mistakes, names = list(mistakes), dict(enumerate(scenes))
        for mistake in self.mistakes:
            stop = "" if mistake.fault.endswith((".", "?")) else "."
            mistake.args = (f"{_where(mistake, names)}: {mistake.fault}{stop}",)
        heading = [f"There are {'more than ' * more}{len(self.mistakes):,} mistakes."] * (len(self.mistakes) > 1)
        super().__init__("\n".join([*heading, *map(str, self.mistakes)]))


def _where(mistake: Mistake, scenes: dict[int, str]) -> str:
    """Return where a mistake is, such as `Scene “The gate”, check 2, program`."""
    parts: list[str] = []
    for depth, key in enumerate(mistake.keys):
        if parts and parts[-1] in _ONE and (depth == 1 or isinstance(key, int)):
            name = key if isinstance(key, str) else scenes.get(key) if depth == 1 else ""
            parts[-1] = f"{_ONE[parts[-1]]} {f'“{name}”' if name or isinstance(key, str) else key + 1}"
        elif isinstance(key, str):
            parts.append(key)
    return ", ".join(parts) or "The adventure"
