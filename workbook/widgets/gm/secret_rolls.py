"""Which actions *Roll in secret* applies to, and when it has been used up."""

from collections.abc import Iterator
from contextlib import contextmanager

from mechatron import Refusal
from mechatron.campaign import Campaign, View, actions, gm
from mechatron.campaign.actions import Action
from mechatron.dice import Choice, Script, play
from mechatron.play import Scene
from mechatron.play.stage import Foiled
from workbook.widgets.gm.choices import Choices

_MOST_CHOICES = 3  # in a row. A deed that asks for more is taken to be a roll, which gives nothing away.


def is_roll(action: Action, scene: Scene) -> bool:
    """Return whether an action may roll dice of its own. A shot from overwatch that it draws does not count."""
    return _may_roll(action, scene) if isinstance(action, actions.Do) else isinstance(action, gm.AskForRoll)


@contextmanager
def using_up(campaign: Campaign) -> Iterator[None]:
    """Untick *Roll in secret* if the step that is taken inside ends a secret roll."""
    if campaign.player is not None or not Choices.of(campaign).in_secret:
        yield
        return
    latest = max((entry.number for entry in campaign.view(entries=1).log), default=0)
    yield
    if _was_made(campaign.view(), after=latest):
        Choices.change(campaign, in_secret=False)


def _was_made(view: View, *, after: int) -> bool:
    """Return whether a secret roll has ended since the journal entry with this number, and no other is waiting."""
    rolled = (
        isinstance(Action.read(entry.action), actions.Do | gm.AskForRoll)
        and any(not isinstance(answer, str) for answer in entry.answers)
        for entry in view.log
        if entry.number > after and entry.action and entry.openness == "secret"
    )
    return any(rolled) and all(waiting.player for waiting in view.pending)


def _may_roll(action: actions.Do, scene: Scene, *chosen: str) -> bool:
    """Rehearse the deed with each answer to each of its choices, until one leads to dice."""
    try:
        deed = action.offered(scene).settled(action)
        request = play(deed.play(deed), Script(*chosen)).request
    except (Refusal, Foiled):
        return False
    if isinstance(request, Choice) and len(chosen) < _MOST_CHOICES:
        return any(_may_roll(action, scene, *chosen, option.key) for option in request.options)
    return request is not None
