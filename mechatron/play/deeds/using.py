"""The deeds that use what a unit has: its modules, functions and gear."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from mechatron.dice import Option
from mechatron.play import conditions, rolls, uses
from mechatron.play.deed import Deed
from mechatron.play.energy import charging
from mechatron.play.energy.activation import Ability, abilities, price
from mechatron.play.gear import ammunition, artifacts, handling
from mechatron.play.programs import basic, repairs
from mechatron.play.stage import Actor
from mechatron.robot.gear import Belonging
from mechatron.rulebook.uses import Deliberate, Deploys, Moves


def using(actor: Actor) -> Iterator[Deed]:
    """Yield the deeds with which a unit uses its modules and functions, and uses or handles its gear."""
    for used in abilities(actor.sheet, Deliberate):
        yield _use(actor, used)
    if paid_for := actor.stage.scene.conditions_by_option(conditions.kept_up(actor.sheet)):
        yield Deed(
            actor,
            "switch off",
            "Modules",
            "Switch off",
            "takes no time",
            lambda deed: conditions.switch_off(actor, deed.subject),
            subjects=lambda _: paid_for,
            provokes=False,
        )
    yield from _gear(actor)


def things(
    actor: Actor, such: Callable[[Belonging], object] = lambda thing: True, *, stashed: bool = False
) -> dict[Option, Belonging]:
    """Return a unit's items that pass the test `such`, by option. Those left at home count only with `stashed`."""
    fitting = (
        thing for thing in actor.sheet.belongings.values() if (stashed or thing.item.place != "stashed") and such(thing)
    )
    return {Option(thing.label, thing.label, thing.item.place): thing for thing in fitting}


def _use(actor: Actor, used: Ability[Deliberate]) -> Deed:
    use = used.use
    cost = "" if isinstance(use, Deploys) else price(actor, used)
    aimless = isinstance(use, Moves) and use.bands and not actor.combatant
    return Deed(
        actor,
        f"use/{used.label}/{use.name}",
        "Gear" if used.kind == "item" else "Modules",
        use.name,
        " · ".join(
            filter(None, [used.label, cost, use.takes * (use.takes != "action" and not isinstance(use, Deploys))])
        ),
        lambda deed: uses.make(actor, used, deed.target, deed.intent),
        program=rolls.best_program(actor, use.roll),
        targets=uses.targets(actor, use) if uses.takes_a_target(use) and not aimless else None,
        provokes=use.takes != "no time",
    )


def _gear(actor: Actor) -> Iterator[Deed]:
    sheet, others = actor.sheet, [*actor.allies, *actor.enemies]

    def on_item(key: str, label: str, hint: str, such: Callable[[Belonging], object], **rest: object) -> Iterator[Deed]:
        if found := things(actor, such):
            yield Deed(actor, key, "Gear", label, hint, subjects=lambda _: found, subject_label="Item", **rest)  # type: ignore[arg-type]

    yield from on_item(
        "reload",
        "Reload",
        "a maneuver, or an action to crank",
        lambda t: t in ammunition.unloaded(sheet),
        play=lambda deed: ammunition.reload(actor, deed.subject),
    )
    yield from on_item(
        "pick up",
        "Pick up",
        "a maneuver",
        lambda t: t.item.place == "dropped",
        play=lambda deed: handling.draw(actor, deed.subject),
    )
    yield from on_item(
        "draw",
        "Take in hand",
        "a maneuver",
        lambda t: t.item.place == "carried" and t.entry.pincers,
        play=lambda deed: handling.draw(actor, deed.subject),
    )
    yield from on_item(
        "drop",
        "Drop",
        "takes no time",
        partial(_is_loose, actor),
        play=lambda deed: handling.drop(actor, deed.subject),
        provokes=False,
    )
    yield from on_item(
        "hand over",
        "Hand over",
        "a maneuver",
        partial(_is_loose, actor),
        play=lambda deed: handling.hand_over(actor, deed.target, deed.subject),
        targets=others,
    )
    yield from on_item(
        "understand",
        "Understand an artifact",
        "Datamine",
        lambda t: not t.item.understood,
        play=lambda deed: artifacts.understand(actor, deed.subject, deed.intent),
        program="Datamine",
    )
    if ammunition.bank(sheet):
        yield from on_item(
            "bank",
            "Plug into the bank, or unplug",
            "a maneuver",
            _takes_a_pack,
            play=lambda deed: ammunition.plug_into_bank(actor, deed.subject),
        )
    gear = partial(Deed, actor, group="Gear")
    if sheet.overloaded:
        yield gear(
            "trudge",
            label="Travel overloaded",
            hint="Overload",
            play=lambda deed: basic.trudge(actor, deed.intent),
            program="Overload",
        )
    if sheet.living:
        return
    yield from _rebuilding(actor)
    robots = [other for other in others if not other.sheet.living]
    yield gear(
        "transfer",
        label="Transfer EP",
        hint="by cable",
        play=lambda deed: charging.transfer(actor, deed.target, deed.amount),
        targets=robots,
        amount_label="EP",
        amount=1,
    )


def _rebuilding(actor: Actor) -> Iterator[Deed]:
    """Yield the deeds of Repair that change a robot, which may be another whose sheet the actor can see."""
    sheet = actor.sheet
    robots = [
        actor,
        *(a for a in actor.allies if not a.sheet.npc or (sheet.secret and a.sheet.secret and not a.sheet.living)),
    ]

    def modules(robot: Actor) -> dict[Option, str]:
        fitted = robot.sheet.unit.modules
        spare = actor.rules.modules if robot.sheet.npc else robot.sheet.robot.spare_modules
        return {Option(name, name, "take out" * (name in fitted)): name for name in [*fitted, *spare]}

    on_item = partial(Deed, actor, group="Gear", program="Repair", subject_label="Item")
    for deed in (
        on_item(
            "mount",
            label="Mount",
            hint="Repair: failure ruins the item",
            play=lambda deed: repairs.mount(actor, deed.target, deed.subject, deed.intent),
            subjects=lambda robot: things(robot, partial(_is_loose, robot)),
            risk=lambda deed: f"A failure ruins your {deed.subject.label}.",
        ),
        on_item(
            "connect",
            label="Connect to own power",
            hint="Repair: then each shot takes EP",
            play=lambda deed: repairs.repair(
                actor, deed.target, repairs.wiring(deed.target, deed.subject), deed.intent
            ),
            subjects=lambda robot: things(robot, _takes_a_pack),
            risk=lambda deed: f"Each shot with your {deed.subject.label} will take your EP.",
        ),
        on_item(
            "install",
            label="Change a module",
            hint="Repair",
            play=lambda deed: repairs.install(actor, deed.target, deed.subject, deed.intent),
            subjects=modules,
            subject_label="Module",
            risk=lambda deed: (
                f"Your {deed.subject} {'comes out' if deed.subject in deed.target.sheet.unit.modules else 'goes in'}."
            ),
        ),
    ):
        if targets := [robot for robot in robots if deed.subjects and deed.subjects(robot)]:
            yield replace(deed, targets=None if targets == [actor] else targets)


def _takes_a_pack(thing: Belonging) -> bool:
    """Return whether an item runs on energy, and is not connected to its robot's own power."""
    return thing.runs_on_energy and thing.item.power != "own power"


def _is_loose(owner: Actor, thing: Belonging) -> bool:
    return thing.loose and not (owner.sheet.block and thing.item.name in owner.sheet.block.weapons)
