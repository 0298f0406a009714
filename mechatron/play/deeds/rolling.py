"""The deeds that are a roll for a program."""

from collections.abc import Iterator
from dataclasses import replace

from mechatron.dice import Option, Procedure
from mechatron.play.deeds.deed import Deed, Particulars
from mechatron.play.programs import basic, crafting, logic, planning, repairs
from mechatron.play.stage import Actor
from mechatron.rulebook.entries import Program


def rolling(actor: Actor) -> Iterator[Deed]:
    others = [*actor.enemies, *actor.allies]
    for program in actor.sheet.programs:
        yield from _for_program(actor, program, others)
    pairs = {program.name: program.name for program in actor.sheet.programs if not program.special} | {
        "Infiltrate": "Scan"
    }
    contests = {
        Option(own, actor.sheet.called(own), f"against {theirs}"): (own, theirs)
        for own, theirs in pairs.items()
        if actor.sheet.knows(own) and own not in ("Interact", "Question", "Repair")
    }
    yield Deed(
        "opposed",
        "Roll",
        "Opposed roll",
        "sneak past, arm-wrestle, race",
        lambda p: basic.contest(actor, p.subject[0], p.target, p.subject[1], p.intent),
        program=lambda p: p.subject[0],
        targets=others,
        subjects=lambda _: contests,
        subject_label="Program",
    )


def _for_program(actor: Actor, program: Program, others: list[Actor]) -> Iterator[Deed]:
    """Most programs are one plain roll. Some have a rule of their own, or several."""
    name, rules = program.name, actor.rules
    plain = Deed(
        name, "Roll", actor.sheet.called(name), program.about, lambda p: basic.roll(actor, name, p.intent), name
    )
    robots = [other for other in others if not other.sheet.living]
    match name:
        case "Assault" | "Shoot" | "Protect":  # an attack has its own deed, and Protect is offered at its moment
            return
        case "Analyze":
            creatures = [o.sheet.block for o in others if o.sheet.block and o.sheet.block.analyze is not None]
            known = {c.name: c.analyze or 0 for c in creatures} | {n: p.analyze for n, p in rules.phenomena.items()}
            subjects = {Option("other", "Something else"): ""} | {Option(n, n, f"{by:+}"): n for n, by in known.items()}
            yield replace(plain, play=lambda p: basic.analyze(actor, p.subject, p.intent), subjects=lambda _: subjects)
        case "Interact":
            basis = dict.fromkeys(rules.logic.factors_for, "for") | dict.fromkeys(
                rules.logic.factors_against, "against"
            )
            arguing = replace(plain, targets=robots, situations=basis)
            yield replace(arguing, play=lambda p: logic.interact(actor, p.target, p.intent))
            yield replace(
                arguing,
                key="order",
                label="Give an order",
                hint="to a robot of lower Hierarchy",
                play=lambda p: logic.order(actor, p.target, p.intent),
            )
        case "Manipulate":
            yield replace(plain, play=lambda p: logic.manipulate(actor, p.target, p.intent), targets=others)
        case "Repair":
            patients = sorted([actor, *actor.allies, *actor.enemies], key=lambda patient: not repairs.jobs(patient))
            yield replace(plain, play=_repair, targets=patients, subjects=_jobs)
            yield replace(plain, key="tinker", label="Tinker", hint=f"{plain.label}, on anything else")
        case "Target":
            yield replace(plain, play=lambda p: planning.target(actor, p.target, p.intent), targets=others)
        case "Clean":
            yield replace(plain, play=lambda p: basic.clean(actor, p.intent))
        case "Coordinate":
            yield replace(
                plain, play=lambda p: planning.coordinate(actor, p.target, p.intent), targets=planning.team_for(actor)
            )
        case "Calculate":
            yield replace(
                plain, play=lambda p: planning.calculate(actor, p.target, p.intent), targets=[*actor.allies, actor]
            )
        case "Manufacture":
            devices = {Option(entry.name, entry.name): entry for entry in rules.gear.values() if entry.manufactured}
            yield replace(
                plain, play=lambda p: crafting.manufacture(actor, p.subject, p.intent), subjects=lambda _: devices
            )
            yield replace(
                plain,
                key="overclock",
                label="Overclock",
                hint="Manufacture, for a bonus to one roll",
                play=lambda p: crafting.overclock(actor, p.target, p.subject, p.intent),
                targets=[actor, *(robot for robot in robots if actor.allied(robot))],
                subjects=lambda robot: {Option(each.name, each.name): each.name for each in robot.sheet.programs},
                subject_label="Program",
            )
            if owners := [owner for owner in [actor, *actor.allies] if crafting.crankable(owner)]:
                yield replace(
                    plain,
                    key="crank",
                    label="Fit a crank",
                    hint="Manufacture, so that an energy weapon needs no E-pack",
                    play=lambda p: crafting.fit_crank(actor, p.target, p.subject, p.intent),
                    targets=owners,
                    subjects=lambda owner: {Option(t.label, t.label): t for t in crafting.crankable(owner)},
                    subject_label="Weapon",
                )
        case "Recycle":
            finds = {
                Option("tool", "A tool"): crafting.RECYCLED_TOOL,
                Option("weapon", "A weapon"): crafting.RECYCLED_WEAPON,
            }
            yield replace(plain, play=lambda p: crafting.recycle(actor, p.subject, p.intent), subjects=lambda _: finds)
            yield replace(
                plain,
                key="trade",
                label="Trade scrap",
                hint="Recycle, once a day",
                play=lambda p: crafting.trade(actor, p.intent),
            )
        case _:
            yield plain


def _jobs(patient: Actor) -> dict[Option, repairs.Job]:
    return {Option(label, label, job.hint): job for label, job in repairs.jobs(patient).items()}


def _repair(p: Particulars) -> Procedure[None]:
    return repairs.repair(p.actor, p.target, p.subject, p.intent)
