"""A Foundry actor as a robot.

Reading starts from the robot in the flags, or from a blank one. Wherever the actor shows something other than what
that robot would be written as, the actor wins.
"""

from typing import Any

from mechatron import limits
from mechatron.refusal import Refusal
from mechatron.robot.document import document_of, robot_of
from mechatron.robot.foundry import terms
from mechatron.robot.foundry.fields import Fields
from mechatron.robot.foundry.items import Items
from mechatron.robot.foundry.markup import html, plain
from mechatron.robot.foundry.remarks import Remarks
from mechatron.robot.robot import Relationship, Robot
from mechatron.robot.sheet import Sheet
from mechatron.robot.spelling import Speller
from mechatron.rulebook import Attribute, Rulebook
from mechatron.rulebook.names import fold


def is_actor(document: dict[str, Any]) -> bool:
    """Return whether a JSON object is a Foundry actor. One with a `chassis` is ours, even with a stray `type`."""
    keys = set(map(fold, document))
    return "chassis" not in keys and not keys.isdisjoint(["type", "system", "data"])


def read_actor(document: dict[str, Any], rules: Rulebook) -> tuple[Robot, tuple[str, ...]]:
    """Return the robot in a Foundry actor, and remarks on what did not carry over."""
    remarks = Remarks()
    actor = Fields(document, remarks)
    _check_type(actor, remarks)
    system, speller = actor.system, _ForgivingSpeller(rules, remarks)
    remembered = _remembered(actor, remarks)
    exported = Sheet(remembered or Robot.blank(), rules)

    robot = _story(system, Items(actor, rules, remarks).into(exported.robot))
    if not remembered or actor.name("name") != terms.actor_name(remembered):
        robot = robot.but(name=actor.name("name"))
    robot = robot.but(model=system.name("role") or None, xp=system.number("xp", "XP") or 0)
    sheet = Sheet(speller.robot(_checked(robot)), rules)

    sheet = sheet.but(damage=_damage(system, exported, sheet, remarks))
    energy = system.number("resource_points", "EP")
    if energy is not None and (not remembered or energy != exported.energy):
        sheet = sheet.but(energy=min(energy, sheet.energy_cap))
        remarks.compare("EP", energy, sheet.energy, "the most that it can hold")
    _compare_figures(system, sheet, remarks)
    return _checked(sheet.robot.but(notes=remarks.noted(sheet.robot.notes))), tuple(remarks.said)


class _ForgivingSpeller(Speller):
    """A speller that sets unknown names aside, such as a spare module that is another campaign's homebrew."""

    def __init__(self, rules: Rulebook, remarks: Remarks) -> None:
        super().__init__(rules)
        self._remarks, self._unknown = remarks, set[str]()

    def wanted(self, typed: str, kind: str) -> str | None:
        if typed in self._unknown:
            return self.known(typed, kind)
        try:
            return self.name(typed, kind)
        except Refusal as refusal:
            self._unknown.add(typed)
            limits.within(len(self._unknown), limits.ITEMS, "unknown names in an actor’s flags")
            self._remarks.set_aside(str(refusal), f"{typed} ({kind})")
            return None


def _check_type(actor: Fields, remarks: Remarks) -> None:
    kind, creature = actor.name("type"), actor.system.name("creatureType")
    if fold(kind) == "npc" and fold(creature) == "robot":
        remarks.add("This is an NPC in Foundry. Here it is a player’s robot, so its figures come from its parts.")
    elif fold(kind) == "npc":
        raise Refusal(f"This Foundry NPC is not a robot: its creature type is “{creature}”.")
    elif not kind:
        raise Refusal("This is not a robot: a Foundry actor has a type, and one of our files has a chassis.")
    elif fold(kind) != "robot":
        raise Refusal(f"This Foundry export is not a robot: its type is “{kind}”.")


def _remembered(actor: Fields, remarks: Remarks) -> Robot | None:
    if not isinstance(document := actor.table("flags").raw(terms.FLAG), dict):
        return None
    try:
        return robot_of(document)
    except Refusal as refusal:
        remarks.add(f"What the workbook left in the actor’s flags is unreadable, and is left out. {refusal}")
        return None


def _checked(robot: Robot) -> Robot:
    """Return the robot, held to the limits of our own files, since `but` takes any value."""
    return robot_of(document_of(robot))


def _story(system: Fields, robot: Robot) -> Robot:
    def edited(shown: str, ours: str) -> str:
        # HTML cannot show every space and blank line.
        return ours if shown == plain(html(ours)) else shown

    old = system.table("relationships")
    party = system.rows("party", limits.ROBOTS)
    if not any(row.text("value") for row in party):
        party = old.rows("party", limits.ROBOTS) or party
    return robot.but(
        personality=system.text("specificType"),
        appearance=edited(system.html("appearance"), robot.appearance),
        notes="\n\n".join(filter(None, [system.html("description"), edited(system.html("notes"), robot.notes)])),
        relationships=_relationships(party, robot),
        **{key: system.text(key) or old.text(key) for key in ("hate", "protect", "dream")},
    )


def _relationships(party: list[Fields], robot: Robot) -> tuple[Relationship, ...]:
    """Return the relationships in Foundry's lines. Whom one is with is known only if the flags remember it."""
    found, earlier = [], [(terms.party_line(each), each) for each in robot.relationships]
    for row in party:
        line, buddy = row.text("value"), bool(row.flag("isBuddy"))
        if (same := next((at for at, (written, _) in enumerate(earlier) if written == line), None)) is not None:
            found.append(earlier.pop(same)[1].but(buddy=buddy))
        elif line:
            to = next((each.to for each in robot.relationships if each.to and line.startswith(f"{each.to}:")), "")
            found.append(Relationship(to=to, buddy=buddy).but(text=line[len(to) + 1 :] if to else line))
    return tuple(found)


def _damage(system: Fields, exported: Sheet, sheet: Sheet, remarks: Remarks) -> dict[Attribute, int]:
    damage, attributes = dict(exported.robot.damage), system.table("attributes")
    for attribute, word in terms.ATTRIBUTES.items():
        label, full = attribute.label, sheet.full_attributes[attribute]
        score, typed_full = attributes.number(word, label), attributes.table(word).number("max", f"Full {label}")
        remarks.compare(label, typed_full, full, "its parts")
        if score is None or (score, typed_full) == (exported.scores[attribute], exported.full_attributes[attribute]):
            continue
        lost = (typed_full or full) - score
        if lost < 0:
            remarks.add(f"{label} stands at {score} in Foundry, above its maximum, and is read as undamaged.")
        damage[attribute] = max(0, min(lost, full))
        if not damage[attribute]:
            del damage[attribute]
    return damage


def _compare_figures(system: Fields, sheet: Sheet, remarks: Remarks) -> None:
    # Foundry adds up the parts afresh, and knows nothing of plating or of armor that has been lost.
    armor = system.number("armorrating", "Armor Rating")
    if armor not in (sheet.full_armor, sum(part.armor for part in sheet.parts.values())):
        remarks.compare("Armor Rating", armor, sheet.armor, "its parts")
    remarks.compare("Hierarchy", system.number("rank", "Hierarchy"), sheet.hierarchy, "its model")
