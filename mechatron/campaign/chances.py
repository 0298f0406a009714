"""The party's chance of winning as the players may see it. The GM's side works it out, and leaves it on the desk."""

import hashlib
import json
from dataclasses import replace

from mechatron.adventure.plot import Shown
from mechatron.campaign.documents import to_documents
from mechatron.campaign.secrecy import public_scene
from mechatron.campaign.views import View
from mechatron.forecast import Encounter, Terms
from mechatron.forecast.chances import Chance
from mechatron.play import Scene
from mechatron.rulebook.values import Value

# Of an NPC, what can tell of a secret and is no figure of its own.
_AS_SEEN = ("owner", "serial", "notes", "tags", "picture", "role", "edited", "left_in", "last_in", "met", "tactic")


class ShownChance(Value):
    """What the GM's side last worked out for the players. It is current only in a view of the same `moment`."""

    moment: str = ""
    chance: Chance | None = None  # None where there is nothing to forecast

    def replaces(self, other: "ShownChance") -> bool:
        """Return whether this is news after another figure. A GM's second page may be behind the first."""
        if self.moment == other.moment and self.chance and other.chance:
            return not other.chance.sharp and (self.chance.sharp or self.chance.wins.margin < other.chance.wins.margin)
        return self != other


def moment(view: View) -> str:
    """Return a name for how the game stands in a player's view, which is the same for every player and the display."""
    robots = {id: robot.but(notes="") for id, robot in view.scene.robots.items()}
    state = to_documents(replace(view.scene, robots=robots, shown=Shown())), [entry.number for entry in view.log[:1]]
    return hashlib.blake2b(json.dumps(state, sort_keys=True).encode(), digest_size=8).hexdigest()


def in_the_open(scene: Scene) -> Encounter:
    """Return the fight under way as the players know it, but with the true figures of the NPCs that they can see.

    The NPCs get a forecast's usual pool, since hidden ones draw on the GM's.
    """
    public = public_scene(scene, "")
    npcs = {}
    for id, seen in public.npcs.items():
        known = (c.but(other=None) if _is_hidden(c.other, public) else c for c in scene.npcs[id].conditions)
        npcs[id] = scene.npcs[id].but(conditions=tuple(known), **{key: getattr(seen, key) for key in _AS_SEEN})
    return replace(Encounter.under_way(replace(public, npcs=npcs, stand_ins={}, rules=scene.rules)), terms=Terms())


def _is_hidden(id: str | None, public: Scene) -> bool:
    return id not in public.robots and id not in public.npcs
