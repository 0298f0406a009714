"""The shape of `zone.toml` and `settlement.toml`: travel in the Zone, and a home there."""

from itertools import pairwise, product
from typing import TypeVar

from pydantic import NonNegativeInt, PositiveInt, field_validator

from mechatron.rulebook.terms import Term
from mechatron.rulebook.values import Figures, GearName, PhenomenonName, ProgramName, StatBlockName

D66 = tuple(int(tens + ones) for tens, ones in product("123456", repeat=2))


class D66Row(Figures):
    """A row of a D66 table, which runs from its `lowest` roll up to the next row's."""

    lowest: PositiveInt


Row = TypeVar("Row", bound=D66Row)


class Environment(D66Row):
    """A kind of sector in the Zone."""

    terrain: str  # how a map draws it
    threat_roll: bool = True
    artifacts: bool = False


class Herd(Figures):
    """The D6s that are rolled for the number of NPCs."""

    dice: PositiveInt


class Pack(Figures):
    """Alike NPCs: so many for each robot, and any `herd` besides."""

    stat_block: StatBlockName
    per_robot: NonNegativeInt = 0
    herd: Herd | None = None
    one_of: tuple[GearName, ...] = ()  # each has one of these weapons, besides its stat block's gear

    def against(self, robots: int) -> int:
        """Return how many meet so many robots, before any herd. No robots count as one."""
        return self.per_robot * max(1, robots)


class Threat(D66Row):
    """A creature or phenomenon that a party can meet in the Zone."""

    npcs: tuple[StatBlockName, ...] = ()
    pack: Pack | None = None
    phenomenon: PhenomenonName | None = None


class ZoneRules(Figures):
    """The figures and tables for travel in the Zone."""

    exploring_hours: PositiveInt
    crossing_hours: PositiveInt
    threat_dice: NonNegativeInt
    environments: dict[str, Environment]
    threats: dict[str, Threat]

    @field_validator("environments", "threats")
    @classmethod
    def _covers_every_roll(cls, table: dict[str, Row]) -> dict[str, Row]:
        lowest = [row.lowest for row in table.values()]
        if not set(lowest) <= set(D66):
            raise ValueError("each row must start at a D66 roll, whose digits are 1 to 6")
        if lowest[:1] != [D66[0]] or any(above >= below for above, below in pairwise(lowest)):
            raise ValueError(f"the rows must start at {D66[0]}, and rise")
        return table


class SettlementDev(Term):
    """One of a settlement's Development Levels."""

    FOOD_SUPPLY = "food supply"
    TECHNOLOGY = "technology"
    CULTURE = "culture"
    WARFARE = "warfare"

    @property
    def label(self) -> str:
        return self.value.title()


class PowerSupply(Figures):
    """The D6 of EP that a finished project gives a robot each day."""

    dice: PositiveInt


class ProjectRule(Figures):
    """A project that a settlement can build: what it needs, and what it gives."""

    about: str
    needs: SettlementDev
    requirement: NonNegativeInt
    after: tuple[str, ...] = ()  # projects that have to be finished first
    work: PositiveInt
    programs: tuple[ProgramName, ...]
    raises: SettlementDev
    bonus_dice: NonNegativeInt
    power: PowerSupply | None = None


class SettlementRules(Figures):
    """The figures and projects of a settlement."""

    starting_level: NonNegativeInt
    work_rolls: PositiveInt
    work_per_success: PositiveInt
    artifact_dice: NonNegativeInt
    projects: dict[str, ProjectRule]
