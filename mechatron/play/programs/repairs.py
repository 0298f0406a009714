"""The Repair program: mending robots and gear, purging viruses, and rebuilding."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from mechatron import limits
from mechatron.dice import Note, Procedure, Source
from mechatron.play import gate, rolls
from mechatron.play.damage import fever
from mechatron.play.rolls import Effort
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot import Condition, Sheet, refitting
from mechatron.robot.gear import Belonging
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Trait
from mechatron.rulebook.entries import Weapon

RULE = "Repairs"
ON_A_ROBOT = "on a robot"
ONE_ROLL = "a living mechanic’s one roll"


@dataclass(frozen=True)
class Job:
    label: str
    hint: str
    done: Callable[[Actor, int], Procedure[None]]  # given the repairer and its successes
    failed: Callable[[], Procedure[None]] | None = None  # with none, the repairer is stumped
    on_body: bool = True
    electronic: bool = True
    paid: bool = False  # it takes EP
    virus: str | None = None  # that opposes it
    bonus: int = 0
    blocked: str = ""
    tool_helps: bool = True  # a new tool earns another try, as a higher level always does
    by_another: bool = False


def jobs(patient: Actor) -> dict[str, Job]:
    """All that could be repaired, on it or in its gear."""
    return {job.label: job for job in _jobs(patient)}


def repair(actor: Actor, patient: Actor, job: Job, effort: Effort) -> Procedure[None]:
    gate.check_leisure(actor)
    sheet, figures = actor.sheet, actor.rules.rolls
    if job.blocked:
        raise Refusal(job.blocked)
    if job.on_body and patient.sheet.living and not sheet.living:
        raise Refusal(f"{patient} is flesh and blood, which Repair does not mend.")
    if job.paid and not sheet.living and sheet.energy < figures.repair_energy:
        raise Refusal(f"Repairs take EP, and there are only {sheet.energy}.")
    if job.by_another and actor is patient:
        raise Refusal(f"{actor} needs someone else to do this.")
    one_roll = sheet.living and job.paid and not patient.sheet.living
    task, level = f"{job.label}, {job.hint}", sheet.level("Repair")
    tool = (effort.tool or "") * job.tool_helps
    for failure in sheet.conditions(Status.STUMPED):
        if failure.other != patient.id or level > failure.value:
            continue
        if one_roll and failure.detail == ONE_ROLL and _harm(patient) <= failure.count:
            raise Refusal(f"The living get one roll to repair a robot, until {patient} is damaged again.")
        if failure.detail == task and tool in ("", failure.tool):
            raise Refusal(f"{actor} has failed at this, and needs a higher level{' or a new tool' * job.tool_helps}.")
    machine = job.electronic and not (job.on_body and patient.sheet.living)
    unequipped = sheet.living and machine and not sheet.has(Trait.MENDS_ELECTRONICS)
    sources = (
        Source("No electronic tools", figures.electronics_modification * unequipped),
        Source("Easy to mount", job.bonus),
    )
    check = yield from rolls.prepare(
        actor, "Repair", effort, *sources, situations=[ON_A_ROBOT] * (job.on_body and machine)
    )
    if virus := actor.rules.viruses.get(job.virus or ""):
        successes = max(0, (yield from rolls.beat(check, virus.name, (yield from fever.roll_virulence(actor, virus)))))
    else:
        successes = yield from check.made()
    if successes:
        yield from job.done(actor, successes)
        for other in actor.stage.cast:  # when it next breaks, that is a new repair
            failures = (c for c in other.sheet.conditions(Status.STUMPED) if c.other == patient.id)
            other.lift(*(failure for failure in failures if failure.detail == task))
    elif job.failed:
        yield from job.failed()
    else:
        actor.impose(Condition(name=Status.STUMPED, other=patient.id, detail=task, tool=tool, value=level))
        yield Note.of(RULE, "stumped", who=actor)
    if one_roll:
        actor.impose(
            Condition(name=Status.STUMPED, other=patient.id, detail=ONE_ROLL, value=level, count=_harm(patient))
        )


def mounting(owner: Actor, thing: Belonging) -> Job:
    def failed() -> Procedure[None]:
        owner.change_item(thing.slot, place="gone")
        yield Note.of("Mounting", "ruined", who=owner, item=thing.label)

    done = partial(_change, owner, thing, "Mounting", "mounted", place="mounted")
    return Job(
        f"Mount the {thing.label}", "", done, failed, on_body=False, electronic=False, bonus=thing.gain("mounting")
    )


def mount(actor: Actor, thing: Belonging, effort: Effort) -> Procedure[None]:
    job = mounting(actor, thing)
    if actor.sheet.has(Trait.QUICK_MOUNT) and isinstance(thing.entry, Weapon):
        yield from rolls.act(actor)
        yield from job.done(actor, 1)
    else:
        yield from repair(actor, actor, job, effort)


def wiring(owner: Actor, thing: Belonging) -> Job:
    done = partial(_change, owner, thing, "Reloading", "wired", power="own power")
    return Job(f"Connect the {thing.label}", "", done, on_body=False)


def install(actor: Actor, module: str, effort: Effort) -> Procedure[None]:
    """Put a module in, or take it out if it is in."""
    sheet = actor.sheet
    removing = module in sheet.unit.modules
    if not sheet.npc:
        if removing:
            limits.within(len(sheet.robot.spare_modules) + 1, limits.ITEMS, "spare modules")
        elif module not in sheet.robot.spare_modules:
            raise Refusal(f"{actor} has no spare {module}.")
        elif len(sheet.unit.modules) >= sheet.module_slots:
            raise Refusal(f"{actor} has no free module slot. Take a module out first.")

    def done(repairer: Actor, successes: int) -> Procedure[None]:
        actor.sheet = _refitted(actor.sheet, module)
        yield Note.of("Installing modules", "refits", who=actor, module=module, removing=removing)

    if actor.rules.options.installing_needs_a_roll:
        yield from repair(actor, actor, Job(f"Refit the {module}", "", done, tool_helps=False), effort)
    else:
        gate.check_leisure(actor)
        yield from done(actor, 1)


def _refitted(sheet: Sheet, module: str) -> Sheet:
    """An NPC has no spares to draw on or add to."""
    removing = module in sheet.unit.modules
    modules = tuple(other for other in sheet.unit.modules if other != module) + (module,) * (not removing)
    if sheet.npc:
        return sheet.but(modules=modules).with_module_mended(module)
    spares = list(sheet.robot.spare_modules)
    if removing:
        spares.append(module)
    else:
        spares.remove(module)
    sheet = sheet.but(modules=modules, spare_modules=tuple(spares), seats=refitting.seats(sheet), in_play=True)
    return sheet.but(seats=refitting.seats(sheet))


def _harm(patient: Actor) -> int:
    return sum(patient.sheet.unit.damage.values()) + len(patient.sheet.unit.broken_modules)


def _jobs(patient: Actor) -> Iterator[Job]:
    sheet = patient.sheet
    infections = sheet.conditions(Status.INFECTED)
    for attribute, full in sheet.full_attributes.items():
        if sheet.stand_in:  # whose damage the player cannot see
            yield Job(sheet.word(attribute), "if it is damaged", partial(_restore, patient, attribute), paid=True)
        elif sheet.scores[attribute] < full:
            infected = any(infection.attribute is attribute for infection in infections)
            blocked = f"{attribute.label} cannot be repaired until its virus is beaten or purged." * infected
            done = partial(_restore, patient, attribute)
            yield Job(sheet.word(attribute), f"{sheet.scores[attribute]} of {full}", done, paid=True, blocked=blocked)
    for module in sheet.unit.broken_modules:
        yield Job(module, "broken", partial(_mend_module, patient, module), paid=True)
    if sheet.armor < sheet.full_armor and not sheet.living:
        yield Job("Armor", f"{sheet.armor} of {sheet.full_armor}", partial(_mend_armor, patient), electronic=False)
    for wipe in sheet.conditions(Status.MEMORY_WIPED):
        yield Job("Memory", "wiped", partial(_cure, patient, wipe, "remembers"), by_another=True)
    for infection in infections:
        label = f"{infection.detail} in {infection.attribute.label if infection.attribute else 'its systems'}"
        done = partial(_cure, patient, infection, "is-purged")
        yield Job(label, "purge", done, virus=infection.detail, tool_helps=False)
    for thing in sheet.belongings.values():
        item = thing.item
        if item.wear > item.lasting_wear and thing.at_hand:
            done = partial(_change, patient, thing, "Gear breaks", "item-mended", wear=item.lasting_wear)
            failed = partial(_spoil, patient, thing)
            yield Job(thing.label, f"worn {item.wear}", done, failed, on_body=False, electronic=thing.entry.electronic)


def _pay(repairer: Actor, points: int) -> tuple[int, dict[str, int]]:
    """Return as many of these points as it can pay for, and the figures of what that cost."""
    if repairer.sheet.living or not (each := repairer.rules.rolls.repair_energy):
        return points, {}
    each = repairer.sheet.energy_cost(each)
    points = min(points, repairer.sheet.energy // each)
    repairer.charge(-points * each)
    return points, {"energy": points * each, "asleep": repairer.sheet.asleep}


def _restore(patient: Actor, attribute: Attribute, repairer: Actor, successes: int) -> Procedure[None]:
    points, cost = _pay(repairer, min(successes, patient.sheet.unit.damage.get(attribute, 0)))
    patient.sheet = patient.sheet.damaged(attribute, -points)
    yield Note.of(
        RULE,
        "attribute-repaired",
        who=patient,
        repairer=repairer,
        attribute=patient.sheet.word(attribute),
        score=patient.sheet.scores[attribute],
        **cost,
    )


def _mend_module(patient: Actor, module: str, repairer: Actor, successes: int) -> Procedure[None]:
    points, cost = _pay(repairer, 1)
    if points:
        patient.sheet = patient.sheet.with_module_mended(module)
        yield Note.of(RULE, "module-repaired", who=patient, repairer=repairer, module=module, **cost)
    else:
        yield Note.of(RULE, "repair-unpaid", who=repairer)


def _mend_armor(patient: Actor, repairer: Actor, successes: int) -> Procedure[None]:
    patient.sheet = patient.sheet.but(armor_lost=0)
    yield Note.of(RULE, "armor-repaired", who=patient, armor=patient.sheet.armor)


def _cure(patient: Actor, condition: Condition, kind: str, repairer: Actor, successes: int) -> Procedure[None]:
    patient.lift(condition)
    yield Note.of(RULE, kind, who=patient)


def _change(
    owner: Actor, thing: Belonging, rule: str, kind: str, repairer: Actor, successes: int, **changes: object
) -> Procedure[None]:
    if owner.sheet.unit.gear[thing.slot].place != "gone":  # it may have been the tool, and fallen apart
        owner.change_item(thing.slot, **changes)
        yield Note.of(rule, kind, who=owner, item=thing.label)


def _spoil(owner: Actor, thing: Belonging) -> Procedure[None]:
    wear = owner.sheet.unit.gear[thing.slot].wear
    ruined = wear >= thing.full_bonus or bool(thing.as_weapon and thing.as_weapon.broken)
    owner.change_item(thing.slot, **{"place": "gone"} if ruined else {"lasting_wear": wear})
    yield Note.of("Gear breaks", "item-spoiled", who=owner, item=thing.label, destroyed=ruined)
