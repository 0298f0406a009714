"""The Collective: its four Development Levels (DEVs), their decay, and what they give."""

from pydantic import NonNegativeInt

from mechatron.dice import Note, Procedure, Source
from mechatron.dice.procedure import d6
from mechatron.robot import Sheet
from mechatron.rulebook import Dev, Rulebook, book
from mechatron.rulebook.values import Value

WHO = "The Collective"


class Change(Value):
    """A DEV's move to a new `level`, during or at the end of a game `session`."""

    session: int
    dev: Dev
    by: int
    level: NonNegativeInt
    cause: str


class Loss(Value):
    """The `level` at which a DEV next gives less, with its ration or modification `before` and `after` that."""

    level: NonNegativeInt
    before: int
    after: int


class Collective(Value):
    """The four DEVs, and how they came to stand where they do."""

    levels: dict[Dev, NonNegativeInt]
    session: int = 1  # the game session that is being played
    history: tuple[Change, ...] = ()

    @classmethod
    def new(cls, rules: Rulebook | None = None) -> "Collective":
        return cls(levels=dict.fromkeys(Dev, (rules or book()).collective.starting_level))

    def moved(self, dev: Dev, by: int, cause: str) -> "Collective":
        """Return the Collective with this DEV raised or lowered. It has no upper limit, and stops at 0."""
        level = max(0, self.levels[dev] + by)
        change = Change(session=self.session, dev=dev, by=level - self.levels[dev], level=level, cause=cause)
        return self.but(levels=self.levels | {dev: level}, history=(*self.history, change))

    def by_session(self) -> list[dict[Dev, int]]:
        """Return the levels at the start, at the end of each game session, and now if they have moved since."""
        levels = self.levels | {change.dev: change.level - change.by for change in reversed(self.history)}
        ends = {0: levels}
        for change in self.history:
            ends[change.session] = levels = levels | {change.dev: change.level}
        return list(ends.values())

    def ration(self, rules: Rulebook) -> int:
        """Return the EP that a charging station fills a robot up to."""
        return rules.collective.band(self.levels[Dev.ENERGY]).ration

    def gives(self, dev: Dev, rules: Rulebook) -> str:
        """Return what this DEV gives now, in a few words."""
        band = rules.collective.band(self.levels[dev])
        if programs := rules.collective.programs.get(dev):
            return f"{band.modification:+} to {' and '.join(programs)}".replace("+0", "±0").replace("-", "−")
        return f"{band.ration} EP a day"

    def next_loss(self, dev: Dev, rules: Rulebook) -> Loss | None:
        """Return what this DEV will lose first as it falls, or None if it can give no less."""
        table = rules.collective
        now = table.benefit(dev, self.levels[dev])
        tops = (band.lowest - 1 for band in table.online if 0 < band.lowest <= self.levels[dev])
        losses = (Loss(level=top, before=now, after=table.benefit(dev, top)) for top in tops)
        return next((loss for loss in losses if loss.after < now), None)

    def modifications(self, sheet: Sheet, program: str) -> list[Source]:
        """Return what being online does to a player's robot's roll for this program. An NPC rolls its stat block."""
        rules = sheet.rules.collective
        return [
            Source(f"Online ({dev.label})", rules.band(self.levels[dev]).modification)
            for dev, programs in rules.programs.items()
            if sheet.online and not sheet.npc and sheet.program(program).name in programs
        ]


def end_session(collective: Collective, rules: Rulebook, dice: int | None = None) -> Procedure[Collective]:
    """Return the Collective in its next game session, with each DEV decayed by these `dice` or the usual number."""
    for dev in Dev:
        collective = yield from roll_for(
            collective, rules, dev, -(dice or rules.collective.decay_dice), "Decay", "Decay"
        )
    return collective.but(session=collective.session + 1)


def complete_work_order(collective: Collective, rules: Rulebook, dev: Dev) -> Procedure[Collective]:
    """Raise a DEV, as a completed work order does."""
    return roll_for(collective, rules, dev, rules.collective.work_order_dice, "Work orders", "Work order")


def roll_for(
    collective: Collective, rules: Rulebook, dev: Dev, dice: int, rule: str, cause: str
) -> Procedure[Collective]:
    """Raise a DEV by a roll of so many dice, or lower it if `dice` is negative."""
    roll = yield from d6(WHO, f"{cause}: {dev.label}", abs(dice))
    after = collective.moved(dev, sum(roll.faces) * (1 if dice > 0 else -1), cause)
    gives = after.gives(dev, rules)
    yield Note.of(
        rule,
        "level-changes",
        roll,
        dev=dev.label,
        before=collective.levels[dev],
        after=after.levels[dev],
        gives=gives if gives != collective.gives(dev, rules) else None,
    )
    return after
