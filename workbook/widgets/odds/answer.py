"""The answer to the Odds Lab's question."""

from typing import Any

import traitlets

from mechatron import Refusal
from mechatron.rulebook import book
from workbook import visit
from workbook.charts.plot import Finding, spec
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.widgets.odds.answers import answer
from workbook.widgets.odds.question import Question, QuestionTrait


class OddsAnswer(Seated):
    """Answers a `question` in figures, by the campaign's rules. The dice that are tapped in it change the question.

    `findings` are its charts, for `Charts` to draw, and `gist` is the answer in one line.
    """

    question = QuestionTrait()
    findings = traitlets.List(traitlets.Instance(Finding), read_only=True)
    gist = traitlets.Unicode(read_only=True)

    def start(self) -> None:
        self._answered: tuple[Any, ...] = None, None

    def update(self) -> None:
        asked, rules = self.question, self.scene.rules
        if self._answered[0] == asked and self._answered[1] is rules:
            return
        try:
            (figures, findings), refusal = answer(asked, rules), ""
        except Refusal as why_not:
            figures, findings, refusal = {}, [], str(why_not)
        self._answered = asked, rules, figures, refusal
        self.set_trait("findings", findings)
        self.set_trait("gist", findings[0].title if findings else refusal)

    def draw(self) -> dict[str, object]:
        return dict(zip(("asked", "rules", "figures", "refusal"), self._answered, strict=True))

    @control
    def turn(self, die: int) -> None:
        self.question = self.question.turned(die)

    @control
    def clear_dice(self) -> None:
        self.question = self.question.but(faces=Question.faces)


# Altair takes longer over its first charts than the rest of the page takes in all.
visit.AHEAD.append(lambda: [spec(finding.draw) for finding in answer(Question(), book()).charts])
