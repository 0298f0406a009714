"""One fight of an encounter, turn by turn."""

from pydantic import NonNegativeInt

from mechatron.forecast import replay
from mechatron.forecast.reference import Fight
from workbook.parts.panel import control
from workbook.widgets.forecast.playing import Playing


class FightReplay(Playing):
    """Plays one fight of its `encounter` by the ordinary rules, and shows its log with the dice."""

    kept = {"sample": NonNegativeInt}
    sample = 0  # how many other fights have been asked for

    def start(self) -> None:
        self.work = self.background(Fight)

    def update(self) -> None:
        if (encounter := self.encounter) and self.in_sight:
            seed = self.seed + self.sample
            self.work.want((encounter, seed), lambda: iter([replay(encounter, seed)]))
        else:
            self.suspend()

    @control
    def another_fight(self) -> None:
        self.sample += 1
