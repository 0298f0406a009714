"""The campaign's NPCs: making one, finding one again, and changing any of them."""

from typing import Any, Literal

import ipywidgets
import traitlets

from mechatron import Refusal, Sheet, limits
from mechatron.adventure import Person
from mechatron.campaign.people import BringOn, DeleteNpcs, PutAway, SaveNpc, npc_sheet
from mechatron.campaign.showing import Show, face_of
from mechatron.dice import RandomDice, run
from mechatron.play.story import people
from mechatron.robot import chance
from mechatron.rulebook import Nature
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.parts.uploads import picture_from

PAGE = 8  # NPCs
_TYPED = "people-typed"  # by an NPC's key. It is kept at every key that is pressed, which the journal should not be
Listed = Literal["modules", "functions", "gear"]


class People(Seated, ipywidgets.ValueWidget):
    """Every NPC, on stage or away, with a search and a way to make one. `value` is the id of the one that is open.

    An NPC's id changes as it hides, leaves and returns, and `value` follows it. So the controls name an NPC by a key.
    """

    for_players = False
    kept = {"chosen": str, "sought": str, "page": int, "new_name": str | None, "source": str, "spoilers": bool}
    value = traitlets.Unicode(None, allow_none=True)
    chosen, sought, page = "", "", 0
    new_name: str | None = None  # None while no NPC is being made
    source = ""  # what the new one is made from: `like:` and a stat block, or `copy:` and a robot's id or an NPC's key
    spoilers = False
    _suggested = ""

    @traitlets.validate("value")
    def _known(self, proposal: Any) -> str | None:
        if (id := proposal.value) is not None and (self.barred or id not in self.scene.all_npcs):
            raise traitlets.TraitError(f"There is no NPC with the id {id!r}.")
        return id and str(id)

    @traitlets.observe("value")
    def _choose(self, change: Any) -> None:
        self.chosen = self.key_of(change.new) if change.new else ""

    def update(self) -> None:
        if self.barred:
            self.chosen, self.sought, self.new_name, self.source = "", "", None, ""
        self.value = self._id(self.chosen)

    def draw(self) -> dict[str, object]:
        scene, typed = self.scene, self._typed()
        values: dict[str, object] = {"scene": scene, "typed": typed, "npcs": self.scene.all_npcs}
        if self.new_name is not None:
            return values
        if self.value:
            sheet = npc_sheet(scene, self.value)
            return values | {"sheet": sheet, "person": people.described(sheet), "key": self.chosen}
        found = people.found(scene, self.sought)
        first = max(0, min(self.page, (len(found) - 1) // PAGE)) * PAGE
        self.page, keys = first // PAGE, set(map(self.key_of, self.scene.all_npcs)) if typed else set()
        return values | {
            "rows": [npc_sheet(scene, id) for id in found[first : first + PAGE]],
            "first": first,
            "found": len(found),
            "nameless": len(self._nameless()),
            "orphans": {key: fields for key, fields in typed.items() if key not in keys},
        }

    def key_of(self, id: str) -> str:
        """Return what tells an NPC from the others wherever it goes. A drone has no `serial`, so its id serves."""
        npc = self.scene.npcs.get(id) or self.scene.away[id]
        return f"{npc.serial or id} {npc.stat_block}"

    # Finding one

    @control
    def search(self, value: str) -> None:
        self.sought, self.page = value[: limits.NAME_CHARACTERS], 0

    @control
    def turn_page(self, by: Literal[-1, 1]) -> None:
        self.page += by

    @control
    def open_npc(self, key: str) -> None:
        self.value = self._sheet(key).id

    @control
    def back(self) -> None:
        if self.value:
            self.save(self.chosen)
        self.value = None

    @control
    def clear_nameless(self) -> None:
        self.act(DeleteNpcs(ids=self._nameless()))

    # Making one

    @control
    def begin(self, source: str = "") -> None:
        if self.value:
            self.save(self.chosen)
        self.source = source
        self.suggest()

    @control
    def suggest(self) -> None:
        self.new_name = self._suggested = self._any_name(living=self._makes_a_creature())

    @control
    def type_name(self, value: str) -> None:
        self.new_name = value

    @control
    def pick_source(self, value: str) -> None:
        before, self.source = self._makes_a_creature(), value
        if self.new_name == self._suggested and self._makes_a_creature() is not before:
            self.suggest()  # only a robot has a serial number

    @control
    def show_spoilers(self, value: bool) -> None:
        self.spoilers = value

    @control
    def make(self, enters: Literal["openly", "hidden"] | None = None) -> None:
        kind, _, what = self.source.partition(":")
        copied = None if kind != "copy" else what if what in self.scene.robots else self._sheet(what).id
        person = Person(like=what * (kind == "like"))
        self.campaign.act(new := SaveNpc(name=self.new_name or "", person=person, copy_of=copied, enters=enters))
        self.new_name = None
        self.value = next((id for id, npc in self.scene.all_npcs.items() if npc.named and npc.name == new.name), None)

    @control
    def cancel(self) -> None:
        self.new_name = None

    # Changing one

    @control
    def write(self, key: str, field: Literal["name", "tags", "notes"], value: str) -> None:
        limits.within(len(value), limits.NOTE_CHARACTERS, "characters in a note")
        typed = self._typed()
        self.campaign.remember(_TYPED, typed | {key: typed.get(key, {}) | {field: value}})

    @control
    def rename_at_random(self, key: str) -> None:
        self.write(key, "name", self._any_name(living=self._sheet(key).living))

    @control
    def save(self, key: str) -> None:
        """Save what has been typed. A field that nobody typed in stays as it now is."""
        if typed := self._typed().get(key):
            written: dict[str, object] = {"notes": typed["notes"]} if "notes" in typed else {}
            if "tags" in typed:
                written["tags"] = list(dict.fromkeys(filter(None, map(str.strip, typed["tags"].split(",")))))
            self._change(key, typed.get("name"), **written)
            self.discard(key)

    @control
    def discard(self, key: str) -> None:
        self.campaign.remember(_TYPED, {other: typed for other, typed in self._typed().items() if other != key} or None)

    @control
    def step(self, key: str, figure: str, by: Literal[-1, 1]) -> None:
        self._change(key, **dict(people.stepped(self._sheet(key), figure, by)))

    @control
    def give(self, key: str, listed: Listed, fields: dict[str, str]) -> None:
        if not (name := fields.get("name")):
            raise Refusal("Choose one first.")
        had = getattr(people.described(self._sheet(key)), listed)
        self._change(key, None, **{listed: had if name in had and listed != "gear" else (*had, name)})

    @control
    def take(self, key: str, listed: Listed, name: str) -> None:
        if name in (names := list(getattr(people.described(self._sheet(key)), listed))):
            names.remove(name)
            self._change(key, None, **{listed: names})

    @control
    def befriend(self, key: str, value: bool) -> None:
        self._change(key, friendly=value)

    @control
    def set_picture(self, key: str, value: str = "") -> None:
        self._change(key, picture=value and picture_from(self.campaign, value))

    # On and off the stage

    @control
    def bring_on(self, key: str, hidden: bool = False) -> None:
        self.save(key)
        self.campaign.act(BringOn(id=self._sheet(key).id, hidden=hidden))

    @control
    def put_away(self, key: str) -> None:
        self.save(key)
        self.campaign.act(PutAway(id=self._sheet(key).id))

    @control
    def show_face(self, key: str) -> None:
        self.save(key)
        face, npc = face_of(sheet := self._sheet(key)), self.scene.all_npcs[sheet.id]
        self.campaign.act(Show(handout=face.but(title=npc.stat_block) if npc.hidden and not npc.named else face))

    @control
    def delete(self, key: str) -> None:
        self.campaign.act(DeleteNpcs(ids=(self._sheet(key).id,)))
        self.discard(key)

    def _id(self, key: str) -> str | None:
        mark, _, stat_block = key.partition(" ")
        alike = ((id, npc) for id, npc in self.scene.all_npcs.items() if npc.stat_block == stat_block)
        return next((id for id, npc in alike if mark in (id, str(npc.serial))), None)

    def _sheet(self, key: str) -> Sheet:
        return npc_sheet(self.scene, self._id(key) or "")

    def _typed(self) -> dict[str, dict[str, str]]:
        return dict(self.campaign.recall(_TYPED) or {})

    def _nameless(self) -> tuple[str, ...]:
        begun = set(map(self._id, self._typed()))
        return tuple(id for id, npc in self.scene.away.items() if not npc.lasting and id not in begun)

    def _makes_a_creature(self) -> bool:
        what = self.source.partition(":")[2]
        copied = self.scene.all_npcs.get(self._id(what) or "")
        block = self.scene.rules.stat_blocks.get(copied.stat_block if copied else what)
        return bool(block and block.nature is not Nature.ROBOT)

    def _any_name(self, *, living: bool) -> str:
        scene = self.scene
        taken = [unit.name for unit in (*scene.robots.values(), *self.scene.all_npcs.values())]
        return run(chance.npc_name(scene.rules, [*taken, self._suggested], living=living), RandomDice())

    def _change(self, key: str, name: str | None = None, **changes: object) -> None:
        """Change some of an NPC's keys, in one step. The rest are read from the game as it stands."""
        seen, sheet = self.view.revision, self._sheet(key)
        old = SaveNpc(id=sheet.id, name=sheet.name, person=people.described(sheet))
        person = Person.model_validate(dict(old.person) | changes)
        if (new := SaveNpc(id=sheet.id, name=sheet.name if name is None else name, person=person)) != old:
            self.campaign.act(new, seen=seen)
