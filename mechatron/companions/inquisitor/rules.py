"""The shape of `data/companions/inquisitor.toml`."""

from mechatron.companions.data import Row, RuleSet, Table, load
from mechatron.companions.formula import Formula
from mechatron.rulebook.values import Figures


class Core(Figures):
    """The figures of Inquisitor itself: tests, Speed, action dice and paces."""

    test: Formula
    always_passes: int
    always_fails: int
    base_speed: int
    initiative_for_speed: int
    action_on: int
    most_actions: int
    paces: dict[str, int]
    charge: str


class Location(Row):
    """A line of the hit location table."""

    limb: bool = False


class Common(Figures):
    """The weapon types, tests and special rules that all robots share."""

    weapon_types: tuple[str, ...]
    tests: dict[str, bool]
    rules: tuple[str, ...]


class RobotClass(Figures):
    """The armour, the limits on equipment and the modifiers of one class of robot."""

    body_armour: int
    limb_armour: int
    bionics: str
    weapons: int
    heavy: int
    sights: int
    auspexes: int
    repairs_itself: bool
    yards: int
    to_hit: int


class Sample(Figures):
    """A sample robot's profile and description."""

    profile: dict[str, int]
    text: str


class Reprogramming(Figures):
    """The actions and modifiers for erasing, typing in, rebooting and checking a program."""

    erase_actions: int
    erase: int
    steps_an_action: int
    reboot_actions: int
    for_each_step: int
    sleek_share: int
    sleek_speed: int
    smoke_actions: int
    margin_for_a_check: int
    for_each_check: int
    programmer: int


class FieldRules(Figures):
    """The size of the map, and the ranges on it in yards."""

    columns: int
    rows: int
    zone: int
    contact: int
    weapon_range: int
    scanner_range: int
    hits: int
    corridor: int
    fewest_waypoints: int
    most_waypoints: int


class SampleProgram(Figures):
    """A sample program's text, with any caution about it."""

    source: str
    caution: str = ""


class Rules(RuleSet):
    """All of `data/companions/inquisitor.toml`."""

    core: Core
    locations: Table[Location]
    common: Common
    classes: dict[str, RobotClass]
    samples: dict[str, Sample]
    reprogramming: Reprogramming
    field: FieldRules
    programs: dict[str, SampleProgram]


RULES = load("inquisitor", Rules)
