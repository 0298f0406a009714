"""The Repair program: mending robots and gear, purging viruses, and rebuilding."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from mechatron import limits
from mechatron.dice import Note, Option, Procedure, Source
from mechatron.dice.notes import counted
from mechatron.dice.procedure import pick
from mechatron.play import gate, rolls
from mechatron.play.damage import fever
from mechatron.play.deed import Deed, Intent
from mechatron.play.programs import offers
from mechatron.play.situations import Situation
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.robot import Condition, Sheet, refitting
from mechatron.robot.gear import Belonging
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Trait
from mechatron.rulebook.entries import Weapon

RULE = "Repairs"
ONE_ROLL = "a living mechanic’s one roll"


@dataclass(frozen=True)
class Job:
    """One thing that a Repair roll can be made for, with what success and failure do."""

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

    @property
    def task(self) -> str:
        """The words by which a failure at this job is remembered. Other damage to the same thing is another task."""
        return f"{self.label}, {self.hint}"


@offers("Repair")
def _repairing(actor: Actor, plain: Deed) -> Iterator[Deed]:
    yield replace(
        plain,
        play=lambda deed: repair(actor, deed.target, deed.subject, deed.intent),
        targets=sorted([actor, *actor.allies, *actor.enemies], key=lambda patient: not jobs(patient)),
        subjects=lambda patient: {Option(label, label, job.hint): job for label, job in jobs(patient).items()},
        subject_label="Job",
        risk=lambda deed: f"A failure spoils your {deed.subject.label} for good." * bool(deed.subject.failed),
    )
    yield replace(plain, key="tinker", label="Tinker", hint=f"{plain.label}, on anything else")


def jobs(patient: Actor) -> dict[str, Job]:
    """Return all that could be repaired on a unit or in its gear, by label."""
    return {job.label: job for job in _jobs(patient)}


def repair(actor: Actor, patient: Actor, job: Job, intent: Intent) -> Procedure[None]:
    """Roll Repair for one job on a patient, and play its success or failure.

    A job that the unit has failed at is refused until it has a higher level or, where that helps, a new tool.
    """
    gate.check_leisure(actor)
    sheet, figures = actor.sheet, actor.rules.rolls
    if job.blocked:
        raise Refusal(job.blocked)
    if job.on_body and patient.sheet.living and not sheet.living:
        raise Refusal(f"{patient} is flesh and blood, which Repair does not mend.")
    if job.paid and not sheet.living:
        sheet.check_can_pay(sheet.energy_cost(figures.repair_energy), "A repair")
    if job.by_another and actor is patient:
        raise Refusal(f"{actor} needs someone else to do this.")
    one_roll = sheet.living and job.paid and not patient.sheet.living
    task, level = job.task, sheet.level("Repair")
    tool = (intent.tool or "") * job.tool_helps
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
    virus, holding = actor.rules.viruses.get(job.virus or ""), [Situation.ON_A_ROBOT] * (job.on_body and machine)
    against = (virus.name, fever.roll_virulence(actor, virus)) if virus else None
    successes = yield from rolls.roll(
        actor, "Repair", intent, *sources, takes="hours", holding=holding, against=against
    )
    if successes > 0:
        yield from job.done(actor, successes)
        _forget(actor.stage, lambda failure: failure.other == patient.id and failure.detail == task)
    elif job.failed:
        yield from job.failed()
    else:
        actor.impose(Condition(name=Status.STUMPED, other=patient.id, detail=task, tool=tool, value=level))
        yield Note.of(RULE, "stumped", who=actor)
    if one_roll:
        actor.impose(
            Condition(name=Status.STUMPED, other=patient.id, detail=ONE_ROLL, value=level, count=_harm(patient))
        )


def forget_failures(stage: Stage) -> None:
    """Forget each failed repair whose damage has changed since, by whatever means. Later damage is a new repair."""
    scene = stage.scene

    def is_over(failure: Condition) -> bool:
        if not failure.other or (failure.other not in scene.robots and failure.other not in scene.npcs):
            return False
        patient = stage[failure.other]
        if failure.detail == ONE_ROLL:
            return _harm(patient) < failure.count
        about_damage = failure.detail.rpartition(", ")[2]  # a job that rebuilds has no hint, and stays barred
        return bool(about_damage) and all(job.task != failure.detail for job in _jobs(patient))

    _forget(stage, is_over)


def _forget(stage: Stage, is_over: Callable[[Condition], bool]) -> None:
    for id, condition in stage.scene.conditions:
        if condition.name == Status.STUMPED and is_over(condition):
            stage[id].lift(condition)


def mounting(owner: Actor, thing: Belonging) -> Job:
    """Return the Repair job of mounting an item on its owner, whose failure ruins the item."""

    def failed() -> Procedure[None]:
        owner.change_item(thing.slot, place="gone")
        yield Note.of("Mounting", "ruined", who=owner, item=thing.label)

    done = partial(_change, owner, thing, "Mounting", "mounted", place="mounted")
    return Job(
        f"Mount the {thing.label}", "", done, failed, on_body=False, electronic=False, bonus=thing.gain("mounting")
    )


def mount(actor: Actor, owner: Actor, thing: Belonging, intent: Intent) -> Procedure[None]:
    """Mount one of a robot's items on it. With a Weapons Rig, it snaps on a weapon of its own with no roll."""
    job = mounting(owner, thing)
    if actor is owner and actor.sheet.has(Trait.QUICK_MOUNT) and isinstance(thing.entry, Weapon):
        yield from rolls.act(actor)
        yield from job.done(actor, 1)
    else:
        yield from repair(actor, owner, job, intent)


def wiring(owner: Actor, thing: Belonging) -> Job:
    """Return the Repair job of connecting an energy weapon to its owner's own power."""
    done = partial(_change, owner, thing, "Reloading", "wired", power="own power")
    return Job(f"Connect the {thing.label}", "", done, on_body=False)


def install(actor: Actor, robot: Actor, module: str, intent: Intent) -> Procedure[None]:
    """Put one of a robot's spare modules into it, or take a module out if it is in."""
    sheet = robot.sheet
    removing = module in sheet.unit.modules
    if not sheet.npc:
        if removing:
            limits.within(len(sheet.robot.spare_modules) + 1, limits.ITEMS, "spare modules")
        elif module not in sheet.robot.spare_modules:
            raise Refusal(f"{robot} has no spare {module}.")
        elif len(sheet.unit.modules) >= sheet.module_slots:
            raise Refusal(f"{robot} has no free module slot. Take a module out first.")

    def done(repairer: Actor, successes: int) -> Procedure[None]:
        robot.sheet = _refitted(robot.sheet, module)
        yield Note.of("Installing modules", "refits", who=robot, module=module, removing=removing)

    if actor.rules.options.installing_needs_a_roll:
        yield from repair(actor, robot, Job(f"Refit the {module}", "", done, tool_helps=False), intent)
    else:
        yield from rolls.act(actor, "hours", bodily=False)
        yield from done(actor, 1)


def _refitted(sheet: Sheet, module: str) -> Sheet:
    """Return the sheet with a module taken out if it is in, or else put in.

    An NPC has no spares to draw on or add to.
    """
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
            yield Job(sheet.word(attribute), "if it is damaged", partial(_mend, patient, attribute), paid=True)
        elif sheet.scores[attribute] < full:
            infected = any(infection.attribute is attribute for infection in infections)
            blocked = f"{attribute.label} cannot be repaired until its virus is beaten or purged." * infected
            done = partial(_mend, patient, attribute)
            yield Job(sheet.word(attribute), f"{sheet.scores[attribute]} of {full}", done, paid=True, blocked=blocked)
    for module in sheet.unit.broken_modules:
        yield Job(module, "broken", partial(_mend, patient, module), paid=True)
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


def _affordable(repairer: Actor, points: int) -> int:
    each = 0 if repairer.sheet.living else repairer.sheet.energy_cost(repairer.rules.rolls.repair_energy)
    return min(points, repairer.sheet.energy // each) if each else points


def _pay(repairer: Actor, points: int) -> tuple[int, dict[str, int]]:
    """Charge a repairer for as many of these points as it can pay for. Return that number, and the cost for a note."""
    if repairer.sheet.living:
        return points, {}
    points = _affordable(repairer, points)
    repairer.charge(-(energy := repairer.sheet.energy_cost(points * repairer.rules.rolls.repair_energy)))
    return points, {"energy": energy, "asleep": repairer.sheet.asleep}


def _mend(patient: Actor, system: Attribute | str, repairer: Actor, successes: int) -> Procedure[None]:
    """Restore a point for each success: to this attribute or module first, and then to whatever else is damaged."""
    lost = patient.sheet.unit.damage.get(system, 0) if isinstance(system, Attribute) else 1
    points, cost = _pay(repairer, min(successes, lost))
    if not points:
        yield Note.of(RULE, "repair-unpaid", who=repairer)
    elif isinstance(system, Attribute):
        patient.sheet = sheet = patient.sheet.damaged(system, -points)
        word, score = sheet.word(system), sheet.scores[system]
        yield Note.of(RULE, "attribute-repaired", who=patient, repairer=repairer, attribute=word, score=score, **cost)
    else:
        patient.sheet = patient.sheet.with_module_mended(system)
        yield Note.of(RULE, "module-repaired", who=patient, repairer=repairer, module=system, **cost)
    failed = [c.detail for c in repairer.sheet.conditions(Status.STUMPED) if c.other == patient.id]
    open_ = [job for job in _jobs(patient) if job.paid and not job.blocked and job.task not in failed]
    if open_ and lost == points < successes and _affordable(repairer, 1):
        unlisted = patient.sheet.secret and not repairer.sheet.secret  # a choice would show a player its sheet
        rest = {Option(job.label, job.label, job.hint): job for job in (open_[:1] if unlisted else open_)}
        left = successes - points
        job = yield from pick(repairer, RULE, f"{counted(left, 'success')} to spare. Repair what next?", rest)
        yield from job.done(repairer, left)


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
