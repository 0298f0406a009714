"""All that the fast engine has been taught. Any other kind, key, trait or condition sends a line-up to the reference.

To teach it something, make it play that just as the reference does, add a line-up with it to the lockstep tests, and
list it here. Something that cannot sway a fight only has to be listed.
"""

from collections.abc import Collection, Iterator

from mechatron.play.conflict.tactics import Tactics
from mechatron.robot import Item, Sheet
from mechatron.robot.unit import Status
from mechatron.rulebook import Trait, book, effects, entries, uses
from mechatron.rulebook.values import Value

_ANY = {"name", "about", "kind", "standing", "own_standings", "effects", "uses"}
_GEAR = {"weight", "pincers", "armor", "use_dice", "artifact", "electronic", "technology", "manufactured"}
_FIGURES = {"program", "bonus", "damage", "range", "pierces", "ignores_armor", "only_damages", "causes"}
_HANDLING = {"always_at_hand", "unarmed", "energy", "ammunition", "shots", "full_auto", "charge_from", "decides"}
_BODY = {"nature", "attributes", "armor", "pushes", "programs", "functions", "modules", "mutations", "gear", "weapons"}
_NO_MATTER = {"group", "hierarchy", "self_aware", "offline", "analyze", "also", "parts", "salvageable"}

KEYS: dict[type[Value], set[str]] = {
    entries.Capability: set(),
    entries.ConditionRule: {"ends", "quiet", "imposed"},
    entries.Function: {"general"},
    entries.Gear: _GEAR,
    entries.Program: {"attribute", "special", "skill", "success", "failure", "stunts"},
    entries.StatBlock: _BODY | _NO_MATTER | {"random_functions", "random_mutations"},
    entries.Weapon: _GEAR | _FIGURES | _HANDLING,
    effects.Aids: {"program", "by"},
    effects.Confines: set(),
    effects.Equips: {"programs", "bonus", "when"},
    effects.Grants: {"trait"},
    effects.Immune: {"to"},
    effects.Modifies: {"program", "by", "when", "within"},
    effects.Pins: {"by", "escape"},
    effects.Raises: {"figure", "by"},
    effects.Sets: {"figure", "to"},
    uses.Enhances: {"ep", "scales", "decides", "by", "programs", "against", "maneuver"},
    Item: {"wear", "lasting_wear", "place", "power", "fired", "improvements", "understood"},
    Tactics: {"target", "closes_in", "aims", "push", "pay", "reserve", "defends", "modules", "stake", "out_if_disarmed"}
    | {"spreads", "remembers"}
    | {"targets", "protects"},  # which matter only to a unit that has the program, and that is a gap
}
FIGURES = {
    *("armor", "energy_cap", "initiative_dice", "overheat_dice", "padding", "pincers", "pushes", "unarmed_damage"),
    *("batch_dice", "carry_multiplier", "hierarchy", "load", "virus_defense"),
}
TRAITS = {
    *(Trait.DECOY, Trait.IMMOBILE, Trait.PICKS_SYSTEM, Trait.POWER_SAVER),
    *(Trait.COMMAND_OVERRIDE, Trait.DEAF_TO_ARGUMENT, Trait.MENDS_ELECTRONICS, Trait.PSIONIC, Trait.QUICK_MOUNT),
    *(Trait.NIGHT_SIGHTS, Trait.NIGHT_VISION),
}
# These are played as the book has them, each with the `turns` that it can have left. The rest do nothing in a fight.
PLAYED: dict[str, Collection[int | None]] = {
    **dict.fromkeys([Status.AIMING, Status.COVER, Status.PRONE], (None,)),
    Status.REBOOTING: (0, 1),
}
CONDITIONS = {
    *(Status.ACTION_FORGONE, Status.TAG),
    *(Status.ADDICTED, Status.DONE_TODAY, Status.HIGH, Status.IMMUNE, Status.INFECTED, Status.MEMORY_WIPED),
    *(Status.NO_LOCK, Status.RECOVERING, Status.STUMPED),
}
# All that homebrew may have, since they only change the sheet.
_PLAIN = (effects.Confines, effects.Raises, effects.Sets)
_VALUES: dict[str, Collection[str]] = {"figure": FIGURES, "trait": TRAITS, "power": ("E-pack", "own power")}


def unknown(table: Value) -> list[str]:
    """Return what is not known of an entry, an effect, a use or an item: its kind, or the keys that it sets."""
    if type(table) not in KEYS:
        return [getattr(table, "kind", "its kind")]
    known = _ANY | KEYS[type(table)]
    keys = [
        key
        for key, field in type(table).model_fields.items()
        if key not in known and getattr(table, key) != field.default
    ]
    return keys + [value for key, value in table if key in _VALUES and value not in _VALUES[key]]


def untaught(sheet: Sheet) -> Iterator[str]:
    """Yield what a unit has that is not known. Its weapons are judged by the attacks that it would make with them."""
    for condition in sheet.unit.conditions:
        rule = sheet.rules.conditions.get(condition.name)
        idle = condition.name in CONDITIONS and not (rule and unknown(rule))
        if not idle and condition.turns not in PLAYED.get(condition.name, ()):
            yield f"condition ({condition.name})"
    printed = book()
    shipped = {
        *printed.stat_blocks,
        *printed.functions,
        *printed.modules,
        *printed.mutations,
        *printed.gear,
        *printed.programs,
    }
    for entry in sheet.entries:
        if isinstance(entry, entries.ConditionRule):
            continue
        # Tactics make no deliberate use unless they use modules freely, which is a gap of its own.
        active = [*entry.effects, *(use for use in entry.uses if not isinstance(use, uses.Deliberate))]
        parts = active if isinstance(entry, entries.Weapon) else [entry, *active]
        reasons = [reason.replace("_", " ") for part in parts for reason in unknown(part)]
        if entry.name not in shipped and not all(isinstance(part, _PLAIN) for part in active):
            reasons.append("homebrew")
        if reasons:
            yield f"{'stat block' if entry is sheet.block else entry.name} ({', '.join(reasons)})"
