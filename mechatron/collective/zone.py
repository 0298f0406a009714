"""The map of the Zone, and rolling for what is in a sector."""

import re
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Annotated, Self

from pydantic import AfterValidator

from mechatron import limits, odds
from mechatron.dice import Kind, Note, Pool, Procedure, Roll
from mechatron.dice.procedure import at_random, d6, throw
from mechatron.refusal import Refusal
from mechatron.robot.unit import Text
from mechatron.rulebook import Rulebook
from mechatron.rulebook.names import find
from mechatron.rulebook.outside import D66, D66Row
from mechatron.rulebook.values import Value

WHO = "The GM"
TRAVEL, THREAT_ROLL = "Zone travel", "Threat roll"
COLUMNS = ascii_uppercase[: limits.ZONE_SIDE]


def named(column: int, row: int) -> str:
    """Return a square's name, such as C4, from its place counted from 0."""
    return f"{COLUMNS[column]}{row + 1}"


def located(square: str) -> tuple[int, int]:
    """Return the column and the row of a square such as C4, counted from 0, or refuse one that is off the map."""
    match = re.fullmatch(rf"([{COLUMNS}])\s?(\d\d?)", square.strip().upper())
    if not match or not 1 <= int(match[2]) <= limits.ZONE_SIDE:
        last = named(limits.ZONE_SIDE - 1, limits.ZONE_SIDE - 1)
        raise Refusal(f"The map has no sector “{square[: limits.NAME_CHARACTERS]}”. It runs from A1 to {last}.")
    return COLUMNS.index(match[1]), int(match[2]) - 1


def adjoin(one: str, other: str) -> bool:
    """Return whether two squares are next to each other. Diagonals count."""
    return max(abs(a - b) for a, b in zip(located(one), located(other), strict=True)) == 1


Square = Annotated[str, AfterValidator(lambda square: named(*located(square)))]


class Sector(Value):
    """One square of the Zone: its environment, its threats and artifacts, and the GM's notes."""

    environment: str | None = None  # None until it is rolled
    explored: bool = False
    # Those that the robots have yet to meet or find:
    threats: tuple[str, ...] = ()
    artifacts: tuple[str, ...] = ()
    past: tuple[str, ...] = ()  # those that they have
    notes: Text = ""

    def without(self, name: str, *, met: bool) -> Self:
        """Return the sector with one threat or artifact of this name gone. If it was `met`, it is kept in `past`."""
        for key, names in ("threats", self.threats), ("artifacts", self.artifacts):
            if name in names:
                at = names.index(name)
                return self.but(**{key: names[:at] + names[at + 1 :]}, past=self.past + (name,) * met)
        raise Refusal(f"This sector has no {name}.")


class Zone(Value):
    """The map of the Zone: the sectors that anything is known of, and the robots' route through them."""

    sectors: dict[Square, Sector] = {}
    route: tuple[Square, ...] = ()  # the latest squares of this journey; the party is in the last

    @property
    def party(self) -> str | None:
        return self.route[-1] if self.route else None

    def sector(self, square: str) -> Sector:
        return self.sectors.get(square, Sector())

    def with_sector(self, square: str, sector: Sector) -> Self:
        return self.but(sectors=self.sectors | {square: sector})

    def hours_to_cross(self, square: str, rules: Rulebook) -> int:
        return rules.zone.crossing_hours if self.sector(square).explored else rules.zone.exploring_hours

    def leads_to(self, square: str) -> bool:
        return not self.party or adjoin(self.party, square)

    def entered(self, square: str) -> Self:
        if not self.leads_to(square):
            raise Refusal(f"The robots are in {self.party}, and can only go to a sector beside it.")
        zone = self.with_sector(square, self.sector(square).but(explored=True))
        return zone.but(route=(*self.route, square)[-limits.ROUTE :])


def artifacts(rules: Rulebook) -> list[str]:
    """Return the names of all the artifacts in a rulebook."""
    return [name for name, gear in rules.gear.items() if gear.artifact]


def threat_chance(rules: Rulebook, environment: str | None = None) -> float:
    """Return the chance that `survey` puts at least one threat in a sector, of this environment or of a rolled one."""
    table = rules.zone.environments
    kinds = [table[environment]] if environment else [table[_row(table, roll)] for roll in D66]
    # A bane is as likely as a success.
    return odds.chance(Pool(base=rules.zone.threat_dice)) * sum(kind.threat_roll for kind in kinds) / len(kinds)


def survey(sector: Sector, rules: Rulebook, environment: str | None = None) -> Procedure[Sector]:
    """Roll a sector's environment, unless the GM has picked one, and then its threats and artifacts."""
    if sector.environment:
        raise Refusal("This sector has been rolled already.")
    if environment:
        environment, roll = find(environment, rules.zone.environments, "environment"), None
    else:
        environment, roll = yield from _d66("the environment", rules.zone.environments)
    yield Note.of(TRAVEL, "environment", roll, environment=environment)
    sector, kind = sector.but(environment=environment), rules.zone.environments[environment]
    if not kind.threat_roll:
        yield Note.of(THREAT_ROLL, "no-threat-roll")
        return sector
    roll = yield from throw(WHO, "threats and artifacts", (Kind.BASE,) * rules.zone.threat_dice)
    threats, finds = roll.banes(Kind.BASE), roll.successes * kind.artifacts
    yield Note.of(THREAT_ROLL, "threat-roll", roll, threats=threats, artifacts=finds, ruins=bool(kind.artifacts))
    for _ in range(threats):
        threat, roll = yield from _d66("a threat", rules.zone.threats)
        yield Note.of(THREAT_ROLL, "threat", roll, threat=threat)
        sector = stocked(sector, threat, rules)
    for _ in range(finds):
        artifact = yield from at_random(WHO, "an artifact", artifacts(rules))
        yield Note.of(THREAT_ROLL, "artifact", artifact=artifact)
        sector = stocked(sector, artifact, rules)
    return sector


def stocked(sector: Sector, name: str, rules: Rulebook) -> Sector:
    """Return the sector with one more threat or artifact, given by name."""
    name = find(name, [*rules.zone.threats, *artifacts(rules)], "threat or artifact")
    limits.within(len(sector.threats + sector.artifacts + sector.past) + 1, limits.ITEMS, "things in a sector")
    if name in rules.zone.threats:
        return sector.but(threats=(*sector.threats, name))
    return sector.but(artifacts=(*sector.artifacts, name))


def _d66(why: str, table: Mapping[str, D66Row]) -> Procedure[tuple[str, Roll]]:
    roll = yield from d6(WHO, f"{why} (D66)", 2)
    tens, ones = roll.faces
    return _row(table, 10 * tens + ones), roll


def _row(table: Mapping[str, D66Row], roll: int) -> str:
    return [name for name, row in table.items() if row.lowest <= roll][-1]
