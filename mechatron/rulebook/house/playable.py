"""Refusing figures that are each within bounds, but together pass a limit or stop the game."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import TypeAlias

from mechatron import limits
from mechatron.rulebook.book import Rulebook
from mechatron.rulebook.effects import Raises, Sets
from mechatron.rulebook.house.figures import Figure, row_keys
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.terms import Attribute, Location, Standing
from mechatron.rulebook.values import Mistake

Listed: TypeAlias = Mapping[Keys, Figure]
Fault: TypeAlias = tuple[list[Figure], str]  # the figures that are to blame, and what they do

_MODIFICATION = re.compile(r"by|analyze|difficulty|factor|escape|.*(_bonus|modification|_step|_failure|_exposure).*")
# The least and the most of the figures on a sheet that cannot be just any count.
_SHEET = {"initiative_dice": (1, limits.DICE), "energy_cap": (1, limits.DICE), "pushes": (0, limits.PUSHES)}


def check_playable(rules: Rulebook, figures: Listed) -> None:
    """Raise a `Mistake` at the GM's figure if it makes a pool too large, or the game impossible to play."""
    for check in _dice, _sheets, _stat_blocks, _order:
        for blamed, fault in check(rules, figures):
            if own := [figure for figure in blamed if figure.standing is Standing.HOUSE]:
                raise Mistake(_largest(own)[0].keys, fault)


def _dice(rules: Rulebook, figures: Listed) -> Iterator[Fault]:
    for what, terms in _largest_rolls(rules, figures):
        if (dice := sum(abs(figure.value) for figure in terms)) > limits.DICE:
            yield terms, f"the limit is {limits.DICE} dice in a pool, and {what} could come to {dice}"
    cap = _largest([figures["sheet", "energy_cap"], *_effects(figures, "energy_cap", Sets)])
    terms = [*cap, per_ep := figures["energy", "dice_per_ep"]]
    if (dice := cap[0].value * per_ep.value) > limits.DICE:
        yield terms, f"the limit is {limits.DICE} dice in a pool, and a roll for overheating could come to {dice}"


def _largest_rolls(rules: Rulebook, figures: Listed) -> Iterator[tuple[str, list[Figure]]]:
    """Yield the largest roll that each kind of unit could make, with the figures that add up to it."""
    numbers = [figure for figure in figures.values() if type(figure.value) is int]
    modification = _largest(f for f in numbers if any(map(_MODIFICATION.fullmatch, f.keys[f.depth :] + _table(f))))
    tool = _largest(f for f in numbers if f.keys[-1] == "bonus" and f.keys[0] in ("weapons", "items"))

    def best_parts(*keys: str) -> list[Figure]:
        fitting = ([name for name, part in rules.parts.items() if part.location is at] for at in Location)
        return [_largest(figures["parts", name, *keys] for name in names)[0] for names in fitting]

    [level] = _largest([figures["creation", "highest_program_level"], figures["development", "highest_level"]])
    for attribute in Attribute:
        parts = best_parts("attributes", attribute)
        yield f"a robot’s roll with {attribute.label}", [*parts, level, *tool, *modification]
    yield "a robot’s armor", best_parts("armor") + _largest(_effects(figures, "armor", Raises))
    scores: dict[Keys, dict[str, list[Figure]]] = {}
    for figure in numbers:
        if figure.keys[0] in ("bestiary", "npcs") and (figure.keys[2] != "weapons" or figure.keys[-1] == "bonus"):
            scores.setdefault(figure.keys[:2], {}).setdefault(figure.keys[2], []).append(figure)
    for (catalogue, name), own in scores.items():
        best = _largest(own["attributes"]) + _largest(own.get("programs", ())) + _largest(own.get("weapons", []) + tool)
        yield f"a roll by {'a campaign NPC' if catalogue == 'npcs' else name}", best + modification


def _sheets(rules: Rulebook, figures: Listed) -> Iterator[Fault]:
    for name, (least, most) in _SHEET.items():
        usual = figures["sheet", name]
        sums = [[figure] for figure in (usual, *_effects(figures, name, Sets))]
        for terms in sums + [[usual, figure] for figure in _effects(figures, name, Raises)]:
            if not least <= (total := sum(figure.value for figure in terms)) <= most:
                yield terms, f"{name.replace('_', ' ')} must be from {least} to {most}, and this could make it {total}"
    for figure in figures.values():
        if figure.keys[-1] == "to" and figure.value < 0:
            yield [figure], "nothing on a sheet can be set below 0"


def _stat_blocks(rules: Rulebook, figures: Listed) -> Iterator[Fault]:
    for catalogue in "bestiary", "npcs":
        for name, block in getattr(rules, catalogue).items():
            if not any(block.attributes.values()):
                scores = [figures[catalogue, name, "attributes", attribute] for attribute in block.attributes]
                yield scores, "with every attribute at 0, it would be out of the fight before it began"
            for key, count in ("random_functions", len(rules.functions)), ("random_mutations", len(rules.mutations)):
                if getattr(block, key) > count:
                    yield [figures[catalogue, name, key]], f"there are only {count} to draw from"


def _order(rules: Rulebook, figures: Listed) -> Iterator[Fault]:
    """Yield a fault for each figure that has passed another which it must stay below."""
    for table, lower, higher, fault in (
        ("conflict", "long_step_maneuvers", "maneuvers", "nobody would have the maneuvers to move beyond Short range"),
        ("creation", "lowest_special_level", "highest_program_level", "no new robot could reach its special level"),
        ("creation", "lowest_special_level", "program_points", "no new robot could afford its special program"),
    ):
        if figures[table, lower].value > figures[table, higher].value:
            yield [figures[table, lower], figures[table, higher]], fault
    levels = [figures["creation", "program_points"], figures["creation", "highest_program_level"]]
    if levels[0].value > levels[1].value * (1 + sum(not program.special for program in rules.programs.values())):
        yield levels, "no new robot could spend all of its points"
    if rules.creation.functions > (fewest := min(len(model.functions) for model in rules.models.values())):
        yield [figures["creation", "functions"]], f"a model has only {fewest} to choose from"
    bands = [figures["collective", "online", row, "lowest"] for row in row_keys(rules.collective.online)]
    for above, below in pairwise(bands):
        if above.value == below.value:
            yield [above, below], f"two bands would start at {above.value}"


def _effects(figures: Listed, name: str, kind: type[Raises | Sets]) -> list[Figure]:
    """Return the figure of each effect that raises, or sets, this figure on a sheet."""
    key = "by" if kind is Raises else "to"
    return [
        figure
        for keys, figure in figures.items()
        if keys[-1] == key and keys[-3:-2] == ("effects",) and keys[-2].partition(" ")[0] == name
    ]


def _table(figure: Figure) -> Keys:
    """Return the key of the conflict table that a figure is in, such as `range_modification`, if any."""
    return figure.keys[1:2] if len(figure.keys) == 3 and figure.keys[0] == "conflict" else ()


def _largest(figures: Iterable[Figure]) -> list[Figure]:
    """Return the figure that is farthest from 0, in a list that is empty if there are none."""
    return sorted(figures, key=lambda figure: abs(figure.value))[-1:]
