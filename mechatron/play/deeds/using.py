"""The deeds that use what a unit has: its modules, functions and gear."""

from collections.abc import Callable, Iterator
from functools import partial

from mechatron.dice import Option
from mechatron.play import conditions, rolls, uses
from mechatron.play.deeds.deed import Deed
from mechatron.play.energy import charging
from mechatron.play.energy.activation import Means, means, price
from mechatron.play.gear import ammunition, handling
from mechatron.play.programs import basic, repairs
from mechatron.play.stage import Actor
from mechatron.robot.gear import Belonging
from mechatron.rulebook.uses import Deliberate, Deploys, Moves


def using(actor: Actor) -> Iterator[Deed]:
    for used in means(actor.sheet, Deliberate):
        yield _use(actor, used)
    if paid_for := actor.stage.scene.conditions_by_option(conditions.kept_up(actor.sheet)):
        yield Deed(
            "switch off",
            "Modules",
            "Switch off",
            "takes no time",
            lambda p: conditions.switch_off(actor, p.subject),
            subjects=lambda _: paid_for,
            provokes=False,
        )
    yield from _gear(actor)


def things(
    actor: Actor, such: Callable[[Belonging], object] = lambda thing: True, *, stashed: bool = False
) -> dict[Option, Belonging]:
    """What is stashed is not in the scene, so it is left out unless it is asked for."""
    fitting = (
        thing for thing in actor.sheet.belongings.values() if (stashed or thing.item.place != "stashed") and such(thing)
    )
    return {Option(thing.label, thing.label, thing.item.place): thing for thing in fitting}


def _use(actor: Actor, used: Means[Deliberate]) -> Deed:
    use = used.use
    cost = "" if isinstance(use, Deploys) else price(actor, used)
    aimless = isinstance(use, Moves) and use.bands and not actor.combatant
    return Deed(
        f"use/{used.label}/{use.name}",
        "Gear" if used.kind == "item" else "Modules",
        use.name,
        " · ".join(
            filter(None, [used.label, cost, use.takes * (use.takes != "action" and not isinstance(use, Deploys))])
        ),
        lambda p: uses.make(actor, used, p.target, p.intent),
        program=rolls.best_program(actor, use.roll),
        targets=uses.targets(actor, use) if uses.takes_a_target(use) and not aimless else None,
        provokes=use.takes != "no time",
    )


def _gear(actor: Actor) -> Iterator[Deed]:
    sheet, others = actor.sheet, [*actor.allies, *actor.enemies]
    own = sheet.block.weapons if sheet.block else {}

    def deed(key: str, label: str, hint: str, such: Callable[[Belonging], object], **rest: object) -> Iterator[Deed]:
        if found := things(actor, such):
            yield Deed(key, "Gear", label, hint, subjects=lambda _: found, subject_label="Item", **rest)  # type: ignore[arg-type]

    def loose(thing: Belonging) -> bool:
        return thing.loose and thing.item.name not in own

    yield from deed(
        "reload",
        "Reload",
        "a maneuver, or an action to crank",
        lambda t: t in ammunition.unloaded(sheet),
        play=lambda p: ammunition.reload(actor, p.subject),
    )
    yield from deed(
        "pick up",
        "Pick up",
        "a maneuver",
        lambda t: t.item.place == "dropped",
        play=lambda p: handling.draw(actor, p.subject),
    )
    yield from deed(
        "draw",
        "Take in hand",
        "a maneuver",
        lambda t: t.item.place == "carried" and t.entry.pincers,
        play=lambda p: handling.draw(actor, p.subject),
    )
    yield from deed(
        "drop", "Drop", "takes no time", loose, play=lambda p: handling.drop(actor, p.subject), provokes=False
    )
    yield from deed(
        "hand over",
        "Hand over",
        "a maneuver",
        loose,
        play=lambda p: handling.hand_over(actor, p.target, p.subject),
        targets=others,
    )
    yield from deed(
        "understand",
        "Understand an artifact",
        "Datamine",
        lambda t: not t.item.understood,
        play=lambda p: basic.understand(actor, p.subject, p.intent),
        program="Datamine",
    )
    if ammunition.bank(sheet):
        yield from deed(
            "bank",
            "Plug into the bank, or unplug",
            "a maneuver",
            lambda t: t.runs_on_energy,
            play=lambda p: ammunition.plug_into_bank(actor, p.subject),
        )
    gear = partial(Deed, group="Gear")
    if sheet.overloaded:
        yield gear(
            "trudge",
            label="Travel overloaded",
            hint="Overload",
            play=lambda p: basic.trudge(actor, p.intent),
            program="Overload",
        )
    if sheet.living:
        return
    yield from deed(
        "mount",
        "Mount",
        "Repair: failure ruins the item",
        loose,
        play=lambda p: repairs.mount(actor, p.subject, p.intent),
        program="Repair",
    )
    yield from deed(
        "connect",
        "Connect to own power",
        "Repair: then each shot takes EP",
        lambda t: t.runs_on_energy and t.item.power != "own power",
        play=lambda p: repairs.repair(actor, actor, repairs.wiring(actor, p.subject), p.intent),
        program="Repair",
    )
    names = [*sheet.unit.modules, *(actor.rules.modules if sheet.npc else sheet.robot.spare_modules)]
    modules = {Option(name, name, "take out" * (name in sheet.unit.modules)): name for name in names}
    yield gear(
        "install",
        label="Change a module",
        hint="Repair",
        play=lambda p: repairs.install(actor, p.subject, p.intent),
        program="Repair",
        subjects=lambda _: modules,
        subject_label="Module",
    )
    robots = [other for other in others if not other.sheet.living]
    yield gear(
        "transfer",
        label="Transfer EP",
        hint="by cable",
        play=lambda p: charging.transfer(actor, p.target, p.amount),
        targets=robots,
        amount=("EP", 1),
    )
