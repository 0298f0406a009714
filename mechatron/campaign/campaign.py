"""Playing actions against the campaign file, each step in one transaction."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from mechatron import disk, limits
from mechatron.campaign import telling
from mechatron.campaign.actions import Action
from mechatron.campaign.documents import to_scene
from mechatron.campaign.journal import ROBOT, Document, Entry, standing
from mechatron.campaign.ledger import Ledger
from mechatron.campaign.pending import Pending
from mechatron.campaign.secrecy import NOT_YET, Censor, public_scene
from mechatron.campaign.shelf import default_path, expanded
from mechatron.campaign.store import Store
from mechatron.campaign.views import View, player_view
from mechatron.conflict import Scene
from mechatron.dice import Answer, Dice, Driver, RandomDice
from mechatron.refusal import Refusal
from mechatron.robot.unit import tidy

DISPLAY = "/table"  # the seat of the screen that everyone watches, which has no robot
DRAFTS = "drafts"  # the one thing that pages keep which is not the GM's alone
_HISTORY = 50  # entries
NOT_YOURS = "That is not yours to do."


class Campaign:
    """A campaign file, as the GM has it. Any number of these, in any processes, can share one.

    A method that takes `seen`, the revision of the view that its caller acted on, refuses if that is out of date.
    """

    def __init__(self, path: str | PathLike[str] | None = None, dice: Driver | None = None) -> None:
        self._store = Store(expanded(path or default_path()))
        self._ledger = Ledger(self._store, dice or RandomDice())
        self.player: str | None = None

    def seat(self, player: str | None) -> Self:
        """The same campaign as one player has it, by their robot's id: it shows and allows only what is theirs."""
        if player != self.player:
            self._check_gm()
        seated = copy.copy(self)
        seated.player = player
        return seated

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @property
    def path(self) -> Path:
        return self._store.path

    @property
    def name(self) -> str:
        with self._store.transaction():
            return str(self._store.from_desk("name") or self.path.stem)

    def rename(self, name: str) -> None:
        """The file keeps its own name, since others may have it open."""
        self._check_gm()
        if not (name := tidy(name)):
            raise Refusal("Give the campaign a name.")
        with self._store.transaction(write=True):
            self._store.to_desk("name", name)

    @property
    def data_version(self) -> int:
        """A number that changes when someone else writes to the file, and is cheap to poll."""
        return self._store.data_version

    @property
    def stamp(self) -> object:
        """Changes when the game or the table's habits do, but not when a page only keeps something."""
        with self._store.transaction():
            return self._revision(), self._store.from_desk("habits")

    def check_in_place(self) -> None:
        """Refuse if the file has been deleted or moved since it was opened. It can still be read and backed up."""
        self._store.check_in_place()

    def back_up(self) -> Path:
        self._check_gm()
        return self._store.back_up()

    def save_copy(self, path: str | PathLike[str]) -> None:
        """Write the campaign to a new file, which is safe at any moment of a game."""
        self._check_gm()
        with disk.whole(expanded(path)) as unfinished:
            self._store.copy_to(unfinished)

    # Reading

    def view(self, entries: int = 20) -> View:
        """With this many of the latest journal entries."""
        with self._store.transaction():
            return self._view(entries)

    def journal(self, *, from_session: int = 1) -> list[Entry]:
        """Every entry, oldest first. Given a later game session, from the entry that first led into it."""
        self._check_gm()
        with self._store.transaction():
            if from_session <= 1:
                return self._store.since(0)
            moves = reversed(self._store.touching("collective", -1))
            first = next((entry for entry in moves if (entry.leads_into or 1) >= from_session), None)
            return self._store.since(first.number) if first else []

    def contents(self) -> tuple[dict[str, Document], dict[str, Any], list[Entry]]:
        """All that is in the file at one moment: the documents, the desk and the journal."""
        self._check_gm()
        with self._store.transaction():
            return self._store.documents(), self._store.desk(), self._store.since(0)

    def history(self, id: str, entries: int = _HISTORY) -> tuple[Entry, ...]:
        """The latest entries that changed a robot, newest first."""
        with self._store.transaction():
            found = self._store.touching(ROBOT + id, entries)
        return tuple(found if self.player is None else (entry.as_told() for entry in found if entry.told))

    def reversible(self, id: str) -> int | None:
        """The number of the entry in a robot's history that `take_back` would now accept."""
        with self._store.transaction():
            entry = self._standing(id)
            return (
                entry.number
                if entry and entry.stands_in(self._store.documents()) and self._may_take_back(entry)
                else None
            )

    def rolls(self) -> dict[int, tuple[Dice, Answer]]:
        """The dice of the action that is waiting, or else of the last one, for `overrule`."""
        self._check_gm()
        with self._store.transaction():
            latest = self._ledger.latest_play()
            return latest[0].rolls(latest[1]) if latest else {}

    # Playing

    def act(self, action: Action, *, seen: int | None = None, secret: bool = False) -> None:
        """Play an action until it ends, or waits for a choice or for real dice. Players are not told of a `secret`."""
        with self._step(seen):
            scene, action = self._ledger.scene(), Action.read(action.written())
            if self.player is not None:
                public = public_scene(scene, self.player)
                if secret or self.player == DISPLAY or action.actor(public) != self.player:
                    raise Refusal(NOT_YOURS)
                action = action.by_a_player(public)
                if action.actor(scene) != self.player:
                    raise Refusal(NOT_YET)
            openness = "secret" if secret else action.openness(scene)
            begun = Pending(
                action=action.written(), title=action.title(scene), openness=openness, alone=action.alone(scene)
            )
            self._ledger.advance(begun, scene, discreet=self.player is not None)

    def answer(self, answer: Answer | None, *, seen: int | None = None) -> None:
        """Answer the request that `view().waiting` shows. For dice, None has them rolled."""
        with self._step(seen):
            scene = self._ledger.scene()
            waiting = [(pending, pending.waiting(scene)) for pending in self._ledger.pending()]
            if not (own := [pair for pair in waiting if self.player in (None, pair[1].player)]):
                shown = self._view(0).waiting
                raise Refusal(
                    f"That is for {shown.request.who} to answer." if shown else "Nothing is waiting for an answer."
                )
            pending, request = own[0][0], own[0][1].request
            offered = request if self.player is None else Censor(scene).request(request)
            given = offered.checked((self._ledger.dice(request) or "") if answer is None else answer)
            self._ledger.advance(
                pending.but(answers=(*pending.answers, given)), scene, pending, discreet=self.player is not None
            )

    def bring_forward(self, robot: str) -> None:
        """Of several rolls that wait side by side, make this robot's the one to answer, overrule or cancel."""
        self._check_gm()
        with self._step(None):
            self._ledger.bring_forward(robot)

    def overrule(self, roll: int, typed: Mapping[str, str], *, seen: int | None = None) -> None:
        """Give one of `rolls` other faces. What followed from it is played again."""
        self._check_gm()
        with self._step(seen):
            self._ledger.overrule(roll, typed)

    def undo(self, *, seen: int | None = None) -> None:
        """Take back the last action, or cancel the one that is waiting. The journal keeps both."""
        self._check_gm()
        with self._step(seen):
            if pending := self._ledger.pending():
                self._ledger.cancel(pending[0])
            else:
                self._ledger.reverse("undo")

    def redo(self, *, seen: int | None = None) -> None:
        self._check_gm()
        with self._step(seen):
            self._ledger.check_idle(discreet=False)
            self._ledger.reverse("redo")

    def take_back(self, number: int, *, seen: int | None = None) -> None:
        """Reverse one entry of a robot's history, whatever has happened to the others since. Undo reverses this too."""
        with self._step(seen):
            self._ledger.check_idle(discreet=self.player is not None)
            documents, entry = self._store.documents(), self._store.entry(number)
            if self.player is not None and not (entry and self._may_take_back(entry)):
                raise Refusal("Only the GM can take that back.")
            if not entry or not entry.stands_in(documents):
                raise Refusal("That cannot be taken back by itself, since more has changed than this robot.")
            now, earlier = to_scene(documents), to_scene(documents | entry.before)
            for id in (key.removeprefix(ROBOT) for key in entry.changes):
                earlier.party_around(id).check_no_new_clash(now.sheet(id), earlier.sheet(id))
            self._store.append(entry.taken_back(self._ledger.last().number + 1))

    # What is outside the game

    def use_real_dice(self, real: bool) -> None:
        """Have rolls wait for their faces to be typed in. The GM's choice holds for each player who has made none."""
        if self.player == DISPLAY:
            raise Refusal(NOT_YOURS)
        with self._store.transaction(write=True):
            habits = self._ledger.habits()
            own = {**habits.own_dice, self.player or "": real}
            self._ledger.keep(habits.but(real_dice=real) if self.player is None else habits.but(own_dice=own))

    def use_autopilot(self, on: bool) -> None:
        """Let NPCs make their small choices, or ask the GM each time."""
        self._check_gm()
        with self._store.transaction(write=True):
            self._ledger.keep(self._ledger.habits().but(autopilot=on))

    def recall(self, key: str) -> Any:
        """What a page asked to `remember`, or None."""
        self._check_may_keep(key)
        with self._store.transaction():
            return self._store.from_desk(f"page/{key}")

    def remember(self, key: str, value: object) -> None:
        """Keep something of a page's, such as the GM's notes, outside the journal. None forgets it."""
        self.revise(key, lambda kept, scene: value)

    def revise(self, key: str, change: Callable[[Any, Scene], object]) -> None:
        """`recall` and `remember` in one transaction. `change` is also given the scene, as this seat sees it."""
        self._check_may_keep(key)
        with self._store.transaction(write=True):
            scene = self._ledger.scene() if self.player is None else public_scene(self._ledger.scene(), self.player)
            self._store.to_desk(f"page/{key}", change(self._store.from_desk(f"page/{key}"), scene))

    def own(self, key: str) -> Any:
        """What this seat asked to `keep_own`, or None."""
        with self._store.transaction():
            return self._store.from_desk(f"own/{self.player or ''}/{key}")

    def keep_own(self, key: str, value: object) -> None:
        """Keep something for this seat alone, such as a learner's progress. None forgets it."""
        limits.within(len(json.dumps(value)), limits.FILE_BYTES, "characters in what a page keeps")
        with self._store.transaction(write=True):
            self._store.to_desk(f"own/{self.player or ''}/{key}", value)

    def _view(self, entries: int) -> View:
        ledger = self._ledger
        scene, habits, last = ledger.scene(), ledger.habits(), ledger.last()
        if self.player is not None:
            pending = [
                (replace(each.waiting(scene), title=telling.title(each, scene)), each.openness)
                for each in ledger.pending()
            ]
            told = self._store.latest(max(1, entries), told=True)
            return player_view(self.player, scene, pending, told, real_dice=habits.rolls_real_dice(self.player))
        undo, redo = (self._store.entry(n) if n else None for n in (last.next_undo, last.next_redo))
        return View(
            revision=self._revision(),
            scene=scene,
            pending=tuple(each.waiting(scene) for each in ledger.pending()),
            log=tuple(self._store.latest(entries)),
            undo=undo.title if undo else None,
            redo=redo.title if redo else None,
            real_dice=habits.real_dice,
            autopilot=habits.autopilot,
        )

    @contextmanager
    def _step(self, seen: int | None) -> Iterator[None]:
        with self._store.transaction(write=True):
            revision = self._revision()
            if seen is not None and seen != (revision if self.player is None else self._view(0).revision):
                raise Refusal("The game had already moved on, so that was not done again. Here is how it stands.")
            try:
                yield
            except Refusal as refusal:
                if self.player is not None and Censor(self._ledger.scene()).betrays(str(refusal)):
                    raise Refusal(NOT_YET) from None
                raise
            self._store.to_desk("revision", revision + 1)

    def _revision(self) -> int:
        return int(self._store.from_desk("revision") or 0)

    def _standing(self, id: str) -> Entry | None:
        """A robot's latest entry that has not been reversed."""
        return next(standing(self._store.touching(ROBOT + id, _HISTORY)), None)

    def _may_take_back(self, entry: Entry) -> bool:
        """A player can take back the last thing that they did, if it took no roll and no fight has begun."""
        if self.player is None:
            return True
        own = entry.player == self.player and entry == self._standing(self.player)
        return own and not entry.answers and not self._ledger.scene().in_conflict(self.player)

    def _check_gm(self) -> None:
        if self.player is not None:
            raise Refusal("That is for the GM.")

    def _check_may_keep(self, key: str) -> None:
        if key != DRAFTS or self.player == DISPLAY:
            self._check_gm()
