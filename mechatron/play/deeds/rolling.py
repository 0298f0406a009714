"""The deeds that are a roll for a program."""

from collections.abc import Iterator
from functools import partial

from mechatron.dice import Option, Procedure
from mechatron.play import programs
from mechatron.play.deed import Deed
from mechatron.play.programs import basic
from mechatron.play.stage import Actor

_ELSEWHERE = ("Assault", "Shoot", "Protect")  # an attack has its own deed, and Protect is offered at its moment
_UNOPPOSED = ("Interact", "Question", "Repair")


def rolling(actor: Actor) -> Iterator[Deed]:
    """Yield the deeds of every program that a unit can roll, and then the opposed roll."""
    sheet, listings = actor.sheet, programs.listings()
    for program in sheet.programs:
        name = program.name
        plain = Deed(actor, name, "Roll", sheet.called(name), program.about, partial(_plainly, name), name)
        if name not in _ELSEWHERE:
            yield from listings[name](actor, plain) if name in listings else [plain]
    pairs = {program.name: program.name for program in sheet.programs if not program.special} | {"Infiltrate": "Scan"}
    contests = {
        Option(own, sheet.called(own), f"against {theirs}"): (own, theirs)
        for own, theirs in pairs.items()
        if sheet.knows(own) and own not in _UNOPPOSED
    }
    yield Deed(
        actor,
        "opposed",
        "Roll",
        "Opposed roll",
        "sneak past, arm-wrestle, race",
        lambda deed: basic.contest(actor, deed.subject[0], deed.target, deed.subject[1], deed.intent),
        program=lambda deed: deed.subject[0],
        targets=actor.others,
        subjects=lambda _: contests,
        subject_label="Program",
    )


def _plainly(program: str, deed: Deed) -> Procedure[None]:
    return basic.roll(deed.actor, program, deed.intent)
