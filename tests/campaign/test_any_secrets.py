"""Random play among hidden and visible NPCs, with the players looking after every step."""

import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from mechatron import Refusal
from mechatron.campaign import Campaign, actions, gm
from mechatron.campaign.campaign import DISPLAY
from mechatron.dice import Choice, Note, RandomDice
from mechatron.play.conflict.turns import holding
from mechatron.play.stage import Stage
from mechatron.robot import Npc, Sheet
from mechatron.rulebook import book
from tests.campaign.prying import given_to, reachable
from tests.play.test_any_play import any_action, any_deed, any_robot

POOL = 7500  # no other figure in the game comes near it
NEAR_THE_POOL = re.compile(r"\b7\d{3}\b")
# After an NPC's name: what the rules say of scores, armor and broken modules.
FIGURES = r"’s [\w -]+ (?:from \d+ to|is back to|goes from|works again)|’s armor .*wears down| pays \d"


class Table:
    """Every NPC gets a name that nothing else has, and a new one whenever it is hidden."""

    def __init__(self, campaign, chance):
        self.campaign, self.chance, self.named, self.seen = campaign, chance, 0, Counter()
        self.met = set()  # the names of those that the GM has revealed, or has begun to
        for number in range(2):
            campaign.act(actions.SaveRobot(id=f"r{number}", robot=any_robot(chance, number)))
        for hidden in True, True, False, False:
            self.add(hidden)
        campaign.use_autopilot(chance.random() < 0.5)
        campaign.seat("r0").use_real_dice(chance.random() < 0.5)

    @property
    def scene(self):
        return self.campaign.view(entries=0).scene

    def add(self, hidden):
        before, block = self.scene.npcs, self.chance.choice(list(book().stat_blocks))
        self.campaign.act(actions.AddNpcs(stat_block=block, hidden=True, friendly=self.chance.random() < 0.25))
        self.finish()
        for id in self.scene.npcs.keys() - before:
            self.rename(id)
            if not hidden:
                self.met.add(self.scene.npcs[id].name)
                self.campaign.act(gm.Hide(id=id, hidden=False))
                self.finish()
        self.campaign.act(actions.SetPool(energy=POOL))

    def rename(self, id):
        self.named += 1
        self.campaign.act(gm.Rename(id=id, name=f"Zed{self.named}x"))

    def step(self):
        scene, chance = self.scene, self.chance
        action = any_action(chance, scene)
        if chance.random() < 0.2 and scene.conflict and (held := holding(Stage(scene))):
            action = any_deed(chance, scene, chance.choice(held).id)
        if isinstance(action, actions.AddNpcs):
            self.add(hidden=chance.random() < 0.5)
        elif chance.random() < 0.04 and (own := [id for id, npc in scene.npcs.items() if not npc.owner]):
            id = chance.choice(own)
            self.met.add(scene.npcs[id].name)
            self.campaign.act(gm.Hide(id=id, hidden=not scene.npcs[id].hidden))
            self.finish()
            for new in self.scene.npcs.keys() - scene.npcs if not scene.npcs[id].hidden else ():
                self.rename(new)
        else:
            self.attempt(action, scene)
        self.finish()

    def attempt(self, action, scene):
        """From its player's seat if it has one, which may aim at what it cannot see."""
        player = action.actor(scene) if action.unit(scene) or scene.conflict else None
        seat = self.campaign.seat(player if player in scene.robots and self.chance.random() < 0.8 else None)
        try:
            seat.act(action, secret=not seat.player and self.chance.random() < 0.05)
        except Refusal as refusal:
            if seat.player:
                self.check_text(str(refusal), scene)
                self.seen["refusals"] += 1

    def finish(self):
        while waiting := self.look().waiting:
            seat = self.campaign.seat(waiting.player)
            request = seat.view(entries=0).waiting.request
            if self.chance.random() < 0.02:
                self.campaign.undo()
            elif isinstance(request, Choice):
                assert request.options, request
                seat.answer(self.chance.choice(request.options).key)
                self.seen["choices"] += bool(waiting.player)
            else:
                seat.answer(None)

    def look(self):
        view = self.campaign.view(entries=0)
        scene = view.scene
        for seat in {view.waiting and view.waiting.player, self.chance.choice(["r0", "r1", DISPLAY])} - {None}:
            shown, histories = given_to(self.campaign.seat(seat), entries=2)
            ids = {id for part in reachable((shown, histories)) for id in re.findall(r"hidden-\d+", _text(part))}
            assert not ids
            for part in reachable((shown, histories)):
                self.check_part(part, scene)
        return view

    def check_part(self, part, scene):
        if isinstance(part, str):
            self.check_text(part, scene)
        elif isinstance(part, Note):
            assert part.rule not in scene.rules.stat_blocks
            assert part.known_to == "table"
            self.check_text(part.text, scene)
            if part.who and part.who.known != "whole":
                assert not part.sources
        elif isinstance(part, Sheet):
            assert not part.shared_energy
        elif isinstance(part, Npc) and not (part.friendly and part.owner):
            assert (part.gear, part.modules, part.functions, part.broken_modules) == ((), (), (), ())
            assert (part.armor_lost, {part.dents} - {0, 1}, set(part.damage.values()) - {1}) == (0, set(), set())
            assert part.stat_block in part.name

    def check_text(self, text, scene):
        assert not NEAR_THE_POOL.search(text)
        assert "GM’s pool" not in text
        for npc in scene.npcs.values():
            if npc.hidden and npc.name.startswith("Zed"):
                assert npc.name in self.met or npc.name not in text
            elif npc.name in text and not npc.owner:
                assert not re.search(rf"{npc.name}(?:{FIGURES})", text)
                assert f"its {npc.stat_block}:" not in text


def _text(part):
    return part if isinstance(part, str) else ""


def played(seed, steps):
    with tempfile.TemporaryDirectory() as folder, Campaign(Path(folder, "game"), RandomDice(seed)) as campaign:
        table = Table(campaign, random.Random(seed))
        for _ in range(steps):
            table.step()
        return table.seen


@settings(max_examples=6, phases=[Phase.generate])  # a smaller seed is no simpler
@given(st.integers(0, 10**6))
def test_no_player_is_given_a_secret_or_a_choice_with_no_option(seed):
    assert played(seed, 100).total()
