"""The uses that mend damage, shift it, or stand in for a broken attribute."""

from mechatron.dice import Note, Option, Procedure
from mechatron.dice.procedure import pick
from mechatron.play.energy.activation import Ability, Effect
from mechatron.play.stage import Actor
from mechatron.play.uses.kinds import rule_for
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, uses
from mechatron.rulebook.uses import Deliberate


@rule_for("mends")
def mends(actor: Actor, used: Ability[uses.Mends], target: Actor) -> tuple[int | None, Effect]:
    """Return the target's damage as the limit, and the effect of a use that mends its attributes or a module."""
    use = used.use

    def ailing() -> dict[Option, Attribute]:
        infected = [condition.attribute for condition in target.sheet.conditions(Status.INFECTED)]
        found = _broken(target) if use.what == "broken attribute" else _damaged(target)
        return {option: attribute for option, attribute in found.items() if attribute not in infected}

    def mend_module(times: int) -> Procedure[None]:
        broken = target.sheet.unit.broken_modules
        module = yield from pick(actor, used.source, "Which module?", {Option(m, m): m for m in broken})
        target.sheet = target.sheet.with_module_mended(module)
        yield Note.of("Repairs", "module-repaired", who=target, module=module)

    def mend_damage(times: int) -> Procedure[None]:
        points = use.by * times
        while points and ailing():
            attribute = yield from pick(actor, used.source, f"Restore {points} to what?", ailing())
            mended = min(points, target.sheet.full_attributes[attribute] - target.sheet.scores[attribute])
            target.sheet, points = target.sheet.damaged(attribute, -mended), points - mended
            yield Note.of(
                "Repairs",
                "attribute-repaired",
                who=target,
                attribute=target.sheet.word(attribute),
                score=target.sheet.scores[attribute],
            )

    if not (target.sheet.stand_in or (target.sheet.unit.broken_modules if use.what == "module" else ailing())):
        raise Refusal(f"{target} has no {'broken ' * (use.what == 'module')}{use.what} that this can mend.")
    return sum(target.sheet.unit.damage.values()) or None, mend_module if use.what == "module" else mend_damage


@rule_for("shifts damage")
def shifts_damage(actor: Actor, used: Ability[Deliberate], target: Actor) -> tuple[int, Effect]:
    """Return the most points worth moving, and the effect of a use that moves damage between its user's attributes."""
    sheet = actor.sheet

    def donors(mended: Attribute) -> dict[Option, Attribute]:
        return {Option(a, sheet.word(a), f"{left} left"): a for a, left in sheet.scores.items() if left and a != mended}

    if not (ailing := {option: attribute for option, attribute in _damaged(actor).items() if donors(attribute)}):
        raise Refusal(f"{actor} has no damage to shift.")

    def effect(times: int) -> Procedure[None]:
        mended = yield from pick(actor, used.source, "Restore which attribute?", ailing)
        donor = yield from pick(actor, used.source, "At the cost of which?", donors(mended))
        points = min(times, sheet.scores[donor], sheet.full_attributes[mended] - sheet.scores[mended])
        actor.sheet = actor.sheet.damaged(mended, -points).damaged(donor, points)
        yield Note.of(
            used.source, "shifts-damage", who=actor, damage=points, mended=sheet.word(mended), donor=sheet.word(donor)
        )

    return max(actor.sheet.unit.damage.values()), effect


@rule_for("stands in")
def stands_in(actor: Actor, used: Ability[Deliberate], target: Actor) -> tuple[None, Effect]:
    """Return no limit, and the effect of a use that stands in for one of its user's broken attributes."""
    if not _broken(actor):
        raise Refusal(f"{actor} has no broken attribute.")

    def effect(times: int) -> Procedure[None]:
        attribute = yield from pick(actor, used.source, "For which attribute?", _broken(actor))
        actor.impose(Condition(name=Status.BACKED_UP, attribute=attribute))
        yield Note.of(used.source, "backed-up", who=actor, attribute=actor.sheet.word(attribute))

    return None, effect


def _damaged(actor: Actor) -> dict[Option, Attribute]:
    sheet = actor.sheet
    hurt = (a for a, full in sheet.full_attributes.items() if sheet.scores[a] < full)
    return {
        Option(a, sheet.word(a), f"{sheet.scores[a]} of {sheet.full_attributes[a]}" * (not sheet.secret)): a
        for a in hurt
    }


def _broken(actor: Actor) -> dict[Option, Attribute]:
    return {option: attribute for option, attribute in _damaged(actor).items() if not actor.sheet.attributes[attribute]}
