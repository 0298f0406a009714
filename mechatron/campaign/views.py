"""What a page is drawn from: the whole campaign for the GM, and a part of it for a player."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mechatron.campaign.documents import to_documents
from mechatron.campaign.journal import Entry
from mechatron.campaign.pending import Habits, Pending, Waiting
from mechatron.campaign.secrecy import public_scene, told_notes, told_request
from mechatron.campaign.worked_out import once
from mechatron.dice import Choice
from mechatron.play import Scene


@dataclass(frozen=True)
class View:
    """The campaign at one moment, as one seat may see it."""

    revision: int  # given back with an action, to show what its sender was looking at
    scene: Scene
    pending: tuple[Waiting, ...]  # a player's own first
    log: tuple[Entry, ...]  # the latest entries, newest first
    real_dice: bool
    advice: bool  # a player may ask for their best moves
    autopilot: bool = False
    undo: str | None = None  # the title of what Undo would take back
    redo: str | None = None
    undo_kind: str | None = None  # the key of that action
    redo_kind: str | None = None

    @property
    def waiting(self) -> Waiting | None:
        return next(iter(self.pending), None)


def player_view(player: str, scene: Scene, pending: Iterable[Pending], told: Sequence[Entry], habits: Habits) -> View:
    """Return a seat's view, built field by field, so that nothing new in `View` reaches it until it is added here.

    Its revision is a digest of what it shows, since a count of actions would give the secret ones away.
    """
    public, log = public_scene(scene, player), tuple(entry.as_told() for entry in told)
    shown = (seen for each in pending if (seen := _seen(each, player, scene, public)))
    waiting = tuple(sorted(shown, key=lambda each: each.player != player))
    # Other robots' rolls move on by themselves, and must not make this player's answer stale.
    own = waiting[0] if waiting and waiting[0].player == player else None
    state = (
        repr((own.title, own.notes, own.request, public.robots.get(player)))
        if own
        else once(scene, ("written", player), lambda: json.dumps(to_documents(public), sort_keys=True))
        + str([entry.number for entry in log[:1]])
    )
    revision = int.from_bytes(hashlib.blake2b(state.encode(), digest_size=6).digest())
    real_dice = habits.rolls_real_dice(player)
    return View(revision=revision, scene=public, pending=waiting, log=log, real_dice=real_dice, advice=habits.advice)


def _seen(pending: Pending, player: str, scene: Scene, public: Scene) -> Waiting | None:
    if not pending.shows(scene, waiting := pending.waiting(scene)):
        return None
    if waiting.player == player:
        request = told_request(waiting.request, public)
    else:
        request = Choice(waiting.answerer, "", "", (), unit=waiting.request.unit if waiting.player else None)
    return Waiting(pending.heading, told_notes(waiting.notes, pending.openness, scene.rules), request, waiting.player)
