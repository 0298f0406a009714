"""Setting the table: the robots, scenes and campaigns that tests play with."""

from collections import deque
from itertools import product
from pathlib import Path

import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign, actions, exports, story
from mechatron.collective import Collective
from mechatron.dice import Dice, RandomDice, Script, play, run
from mechatron.dice.notes import wordings
from mechatron.play import Conflict, Scene
from mechatron.play.deeds import Intent, deed_of
from mechatron.play.deeds.preview import preview
from mechatron.play.scene import Combatant
from mechatron.play.stage import Stage
from mechatron.robot import Npc, PushChoice, Robot, Sheet, load
from mechatron.rulebook import Attribute, Dev, Location, Range, book
from mechatron.rulebook.book import DATA

FIXTURES = Path(__file__).parent / "fixtures"
RANI_FILE = DATA / "demo" / "rani.json"
WRECKED = dict.fromkeys(Attribute, 9)  # damage that deactivates any robot


def chassis_builds():
    """Every head with every torso and undercarriage."""
    parts = book().parts.values()
    return list(product(*([part for part in parts if part.location is at] for at in Location)))


def rani(**fields):
    """The book's own robot: attributes 5, 4, 3, 2 and armor 6. Offline, unless `fields` say otherwise."""
    return _sheet("rani", load(RANI_FILE).model_dump(exclude={"online"}) | fields)


def robot(name, **given):
    """An offline robot whose parts add up to the attributes and armor given. The rest are its fields."""
    wanted = {figure: given.pop(figure) for figure in (*Attribute, "armor") if figure in given}

    def fits(parts):
        sums = {a: sum(part.attributes[a] for part in parts) for a in Attribute}
        return all(sums.values()) and wanted.items() <= (sums | {"armor": sum(p.armor for p in parts)}).items()

    chassis = {part.location.value: part.name for part in next(filter(fits, chassis_builds()))}
    return _sheet(name.casefold(), {"name": name, "model": "Security Robot", "chassis": chassis} | given)


def pontiac(**fields):
    """The book's other robot. With its maser it rolls 3 Base, 2 Program and 2 Gear Dice."""
    usual = {"programs": {"Shoot": 2, "Scan": 1}, "gear": ["Maser Pistol"]}
    return robot("Pontiac", stability=3, processor=2, armor=4, **usual | fields)


def bare(name, **fields):
    """Attributes 5, 4, 3, 2 and 5 EP, with no armor left to roll. A field with a capital is a program's level."""
    programs = {key: fields.pop(key) for key in list(fields) if key.istitle()}
    usual = {"name": name, "model": "Industrial Robot", "chassis": load(RANI_FILE).chassis, "armor_lost": 6}
    return _sheet(name.casefold(), usual | {"programs": programs, "energy": 5} | fields)


def npc(stat_block, id="npc", **fields):
    """As it comes from the bestiary, named after its id."""
    state = run(actions.AddNpcs(stat_block=stat_block).play(scene()), RandomDice(1))
    return Sheet(Npc(**state.npcs["npc-1"].model_dump() | {"name": id.title()} | fields), id=id)


def _sheet(id, fields):
    return Sheet(Robot(**{"online": False} | fields), id=id)


def collective(**levels):
    """A new Collective, with these DEVs at other levels."""
    new = Collective.new()
    return new.but(levels=new.levels | {Dev(dev): level for dev, level in levels.items()})


def scene(*sheets, **levels):
    """The GM's pool is 10 EP, if there are NPCs."""
    state = Scene({}, collective(**levels)).but(*sheets)
    return state.but(state.setting.but(pool=10)) if state.npcs else state


def fight(*sheets, at=Range.SHORT, **levels):
    """A conflict in this order, with initiative 6, 5, 4... The first is up, with its first weapon in hand.

    If they are all players' robots, each is on its own.
    """
    order = tuple(Combatant(id=sheet.id, initiative=6 - place) for place, sheet in enumerate(sheets))
    armed = (s.with_item(0, place="held") if s.unit.gear and s.unit.gear[0].place == "carried" else s for s in sheets)
    state = scene(*armed, **levels)
    one_side = len({state.on_players_side(sheet.id) for sheet in sheets}) == 1
    return state.but(Conflict(order=order, queue=[c.id for c in order], starting_range=at, free_for_all=one_side))


def doing(state, id, deed, **particulars):
    """The procedure of a unit's deed."""
    return actions.Do(id=id, deed=deed, **particulars).play(state)


def attacking(attacker, target, weapon, distance=Range.ARMS_LENGTH, **particulars):
    return doing(fight(attacker, target, at=distance), attacker.id, "attack", subject=weapon, **particulars)


def planned(state, id, deed, **particulars):
    """The preview of a unit's deed. Between robots, who never default to each other, it is aimed at the first."""
    actor = Stage(state)[id]
    if not state.npcs and (targets := deed_of(actor, deed).targets):
        particulars.setdefault("target", targets[0].id)
    return preview(deed_of(actor, deed), Intent(**particulars))


def befalling(sheet, rule, *arguments, **options):
    """The procedure of a rule on a lone unit, which returns its sheet and the rule's result."""
    actor = Stage(scene(sheet))[sheet.id]
    result = yield from rule(actor, *arguments, **options)
    return actor.sheet, result


def played(procedure, *answers):
    """The progress of a procedure that must take exactly these answers, whether or not it then ends."""
    script = Script(*answers)
    progress = play(procedure, script)
    assert not script.left, f"never asked for {list(script.left)}"
    return progress


def outcome(procedure, *answers):
    """The result of a procedure that must end on exactly these answers."""
    progress = played(procedure, *answers)
    assert progress.request is None, f"still asks {progress.request}"
    return progress.result


def asked(procedure, *answers):
    """What a procedure asks next, after these answers."""
    return played(procedure, *answers).request


def noted(notes, kind, /, **facts):
    """The notes of this kind that have these facts, as in `noted(game.notes, "hits", other="rani", damage=3)`.

    A unit is given by its id, and several units or names by a list. `None` stands for a fact that a note lacks.
    Its `rule` counts as a fact.
    """
    if kind not in wordings():
        raise LookupError(f"No note is of the kind {kind!r}.")

    def fact(note, name):
        if name in note.about:
            ids = [who.id for who in note.about[name]]
            return ids if isinstance(facts[name], list) or len(ids) > 1 else ids[0]
        figure = note.rule if name == "rule" else note.figures.get(name)
        return list(figure) if isinstance(figure, tuple) else figure

    return [note for note in notes if note.kind == kind and {name: fact(note, name) for name in facts} == facts]


def played_in_shorthand(procedure, *answers):
    """The progress of a procedure that must take exactly these answers.

    A number stands for a roll with that many successes and no banes. A push is declined unless "push" comes next.
    """
    left = deque(answers)

    def scripted(request):
        declined = isinstance(request, PushChoice) and (not left or left[0] not in ("push", "keep"))
        if not (left or declined):
            return None
        answer = "keep" if declined else left.popleft()
        if isinstance(request, Dice) and isinstance(answer, int):
            return [6] * answer + [3] * (len(request.kinds) - answer)
        return answer

    progress = play(procedure, scripted)
    assert not left, f"never asked for {list(left)}"
    return progress


class Game:
    """A scene that is played on, action by action, each with exactly the answers that it takes, in shorthand."""

    def __init__(self, state):
        self.state = state

    def __getitem__(self, id):
        return self.state.sheet(id)

    def do(self, id, deed, *answers, **particulars):
        return self.act(actions.Do(id=id, deed=deed, **particulars), *answers)

    def act(self, action, *answers):
        progress = self._play(action, answers)
        assert progress.request is None, f"still asks {progress.request}"
        self.state = progress.result
        return self

    def next(self, goes=1):
        for _ in range(goes):
            self.act(actions.NextTurn())
        return self

    def wait(self, span, *answers):
        return self.act(actions.PassTime(span=span), *answers)

    def change(self, id, **fields):
        self.state = self.state.but(self[id].but(**fields))
        return self

    def offers(self, id, deed, *answers, **particulars):
        """The keys of the choice that comes after these answers. The scene stays as it was."""
        request = self._play(actions.Do(id=id, deed=deed, **particulars), answers).request
        return [option.key for option in request.options]

    def refuses(self, reason, id, deed, **particulars):
        with pytest.raises(Refusal, match=reason):
            played(doing(self.state, id, deed, **particulars))
        return self

    def pool(self, id, deed, **particulars):
        """The dice that a deed would roll."""
        plan = planned(self.state, id, deed, **particulars)
        assert not plan.refusal
        return plan.pool

    def has(self, id, condition):
        return bool(self[id].condition(condition))

    def _play(self, action, answers):
        """Keeps its `notes`, the `pools` that it rolled, their `rollers`, and the `pushes_offered`."""
        progress = played_in_shorthand(action.play(self.state), *answers)
        rolls = [request for request in progress.answered if isinstance(request, Dice) and request.pool]
        self.pools, self.rollers = [roll.pool for roll in rolls], [roll.who for roll in rolls]
        self.pushes_offered = sum(isinstance(request, PushChoice) for request in progress.answered)
        self.notes = progress.notes
        return progress


def before_the_transmission():
    """The actions that tick off the key events which come before it."""
    return [story.PlayKeyEvent(name=name) for name in list(book().story.key_events)[:3]]


def campaign_of(path, *sheets, dice=None):
    """A new campaign file with these robots in it."""
    campaign = Campaign(path, dice)
    for sheet in sheets:
        campaign.act(actions.SaveRobot(id=sheet.id, robot=sheet.robot))
    return campaign


def written_by_a_round(folder, combatants):
    """The bytes that a round of passed turns adds to an export."""
    with campaign_of(folder / f"round-of-{combatants}", rani(), dice=RandomDice(1)) as campaign:
        campaign.act(actions.AddNpcs(stat_block="Guard Robot", number=combatants - 1))
        campaign.act(actions.StartConflict(ids=["rani", *campaign.view().scene.npcs]))
        before = len(exports.dumps(campaign))
        for _ in range(combatants):
            campaign.act(actions.NextTurn())
        return len(exports.dumps(campaign)) - before
