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
    """The learners who share one seat of a campaign, and the saved progress of each."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    @property
    def names(self) -> list[str]:
        return [GUEST, *(self._campaign.own(_NAMES) or ())]

    def named(self, typed: str) -> str | None:
        """Return the name of the learner that this text means, whatever its case, or None."""
        return next((name for name in self.names if name.casefold() == tidy(typed).casefold()), None)

    @property
    def latest(self) -> str:
        return self.named(self._campaign.own(_LATEST) or "") or GUEST

    def choose(self, typed: str) -> str:
        """Make the learner of this name the latest, adding them if they are new, and return the name."""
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
        """Return a learner's progress. If it is missing or unreadable, save a new one, so that its seed stays."""
        try:
            return Progress.model_validate(self._campaign.own(f"progress/{name}"))
        except ValidationError:
            self.keep(name, progress := Progress())
            return progress

    def keep(self, name: str, progress: Progress) -> None:
        self._campaign.keep_own(f"progress/{name}", progress.model_dump(mode="json"))
