"""The shape of `data/companions/inquisitor.toml`."""

from mechatron.companions.data import Row, RuleSet, Table, load
from mechatron.companions.formula import Formula
from mechatron.rulebook.values import Figures


class Core(Figures):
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
    limb: bool = False


class Common(Figures):
    weapon_types: tuple[str, ...]
    tests: dict[str, bool]
    rules: tuple[str, ...]


class RobotClass(Figures):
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
    profile: dict[str, int]
    text: str


class Reprogramming(Figures):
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
    source: str
    caution: str = ""


class Rules(RuleSet):
    core: Core
    locations: Table[Location]
    common: Common
    classes: dict[str, RobotClass]
    samples: dict[str, Sample]
    reprogramming: Reprogramming
    field: FieldRules
    programs: dict[str, SampleProgram]


RULES = load("inquisitor", Rules)
