"""What the page calls each tactic and term, and each of their options."""

from typing import NamedTuple


class Setting(NamedTuple):
    label: str
    options: dict[str, str] = {}  # by the value as it is typed. With none, it is a number


TACTICS = {
    "target": Setting(
        "Attack",
        {
            "weakest": "the weakest enemy in reach",
            "strongest": "the strongest enemy in reach",
            "nearest": "the nearest enemy",
            "random": "any enemy in reach, at random",
        },
    ),
    "spreads": Setting("Share out the enemies", {"False": "no", "True": "prefer one that its friends have left alone"}),
    "remembers": Setting("From turn to turn", {"False": "pick afresh", "True": "keep to the same enemy"}),
    "closes_in": Setting("If no weapon reaches", {"True": "close in", "False": "stay put"}),
    "charges": Setting("Seek close combat", {"False": "only if nothing else reaches", "True": "always"}),
    "takes_cover": Setting("Take cover", {"False": "never", "True": "with a spare maneuver"}),
    "aims": Setting("Aim", {"False": "never", "True": "with a spare maneuver"}),
    "flees": Setting("Flee", {"never": "never", "when hurt": "once it is halfway to breaking", "at once": "at once"}),
    "push": Setting(
        "Push a miss", {"unless fatal": "unless that would surely break it", "always": "always", "never": "never"}
    ),
    "pay": Setting("Pay for a push", {"energy": "in EP first", "damage": "in damage"}),
    "reserve": Setting("EP that a player never spends"),
    "stunts": Setting(
        "Spend stunts",
        {"damage": "on damage", "disarm": "to disarm, then on damage", "topple": "to knock down, then on damage"},
    ),
    "defends": Setting(
        "Defend in close combat", {"sparingly": "when that is worth an action", "always": "always", "never": "never"}
    ),
    "modules": Setting(
        "Use modules",
        {
            "sparingly": "to survive, and to add damage",
            "freely": "whenever they help in the fight",
            "never": "never",
        },
    ),
    "stake": Setting("EP spent on a module’s damage"),
    "targets": Setting(
        "Use Target",
        {"when it pays": "on the last enemy, if it is very tough", "always": "on each enemy", "never": "never"},
    ),
    "protects": Setting("Use Protect", {"False": "never", "True": "whenever a friend is hit"}),
    "out_at": Setting(
        "A robot stops fighting", {"Stability 0": "when its Stability is broken", "deactivation": "when deactivated"}
    ),
    "out_if_disarmed": Setting(
        "With no usable attack", {"True": "it counts as broken", "False": "it stays in the fight"}
    ),
}
TERMS = {
    "pool_each": Setting("EP in the GM’s pool for each NPC"),
    "pool_most": Setting("EP in the GM’s pool, at most"),
    "turns": Setting("Turns before a draw"),
}
