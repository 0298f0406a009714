"""Keeping the progress of the learners who share a seat. It is all that the course writes to the campaign file."""

from pydantic import ValidationError

from mechatron import limits
from mechatron.campaign import Campaign
from mechatron.refusal import Refusal
from mechatron.robot.unit import tidy
from workbook.learning.progress import Progress

GUEST = "Guest"  # who learns until someone gives a name
_NAMES, _LATEST = "learners", "learner"


class Learners:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    @property
    def names(self) -> list[str]:
        return [GUEST, *(self._campaign.own(_NAMES) or ())]

    def named(self, typed: str) -> str | None:
        return next((name for name in self.names if name.casefold() == tidy(typed).casefold()), None)

    @property
    def latest(self) -> str:
        return self.named(self._campaign.own(_LATEST) or "") or GUEST

    def choose(self, typed: str) -> str:
        """The learner of this name, who is added if there is none."""
        if not tidy(typed):
            raise Refusal("Type a name to keep your progress under.")
        if not (name := self.named(typed)):
            limits.within(len(self.names) + 1, limits.LEARNERS, "learners for one key")
            self._campaign.keep_own(_NAMES, [*self.names[1:], name := tidy(typed)])
        self._campaign.keep_own(_LATEST, name)
        return name

    def forget(self, name: str) -> None:
        self._campaign.keep_own(_NAMES, [other for other in self.names[1:] if other != name])
        self._campaign.keep_own(f"progress/{name}", None)

    def progress(self, name: str) -> Progress:
        """A new learner's is kept at once, so that its seed stays. So is one that this version cannot read."""
        try:
            return Progress.model_validate(self._campaign.own(f"progress/{name}"))
        except ValidationError:
            self.keep(name, progress := Progress())
            return progress

    def keep(self, name: str, progress: Progress) -> None:
        self._campaign.keep_own(f"progress/{name}", progress.model_dump(mode="json"))
