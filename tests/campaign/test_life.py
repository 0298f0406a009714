from collections import Counter
from contextlib import suppress
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechatron import Refusal
from mechatron.campaign import Campaign, actions, life
from mechatron.dice import RandomDice
from mechatron.robot import Item, market, problems, refitting
from mechatron.rulebook import Location, book
from tests.table import campaign_of, rani

SCRAP = {"head": "Scrap Head", "torso": "Scrap Torso", "undercarriage": "Scrap Legs"}
OTHER_PARTS = {"head": "Lux Nanito+", "torso": "Özkun TN75", "undercarriage": "Lagos MD-18"}
VEGA = "Odessa Vega 1.5"
NOT_YOURS = "not yours|Only the GM"


def rattle(**fields):
    modules = ["Howler", "Jetpack", "Tentacles", "Holoflage", "Extra Arms", "Riot Control"]
    return rani(**{"name": "Rattle RAT-001", "chassis": SCRAP, "modules": modules} | fields).robot


def robot_in(game, id="rani"):
    return game.view().scene.robots[id]


def newest(game):
    return game.view().log[0].number


def saving(robot, id="rani", **how):
    return actions.SaveRobot(id=id, robot=robot, **{"strict": True} | how)


@pytest.fixture
def game(path):
    """Two legal new robots, Rani and Rattle."""
    with campaign_of(path, rani(), dice=RandomDice(1)) as game:
        game.act(saving(rattle(), "rattle"))
        yield game


# A random life


def some_action(scene, draw):
    """One that is likely to be possible."""

    def one(things):
        return draw(st.sampled_from(list(things)))

    id, other, *_ = draw(st.permutations(sorted(scene.robots)))
    sheet, robot, theirs, at = scene.sheet(id), scene.robots[id], scene.robots[other], one(Location)
    kind = one(["part", "module", "item"])
    ware, own = one(w for w in market.for_sale(sheet) if w.kind == kind), one([*market.saleable(sheet)] or [None])
    wreck = one(name for name, block in book().bestiary.items() if block.salvage and block.modules)
    price = one([None, 0, 9])
    likely = [
        life.Swap(id=id, other=other, ours=robot.chassis.at(at), theirs=theirs.chassis.at(at)),
        life.Buy(id=id, kind=kind, name=ware.name, price=price),
        life.Salvage(id=id, stat_block=wreck, location=at),
        life.RaiseProgram(id=id, program=one(["Manufacture", "Scan"])),
        life.AddFunction(id=id, function=one(["Backup Power", "Extra Plating"])),
        life.AwardXp(id=id, extra=5),
    ]
    if robot.modules and theirs.modules:
        likely.append(life.Swap(id=id, other=other, ours=one(robot.modules), theirs=one(theirs.modules)))
    if robot.spare_parts:
        likely += [life.FitPart(id=id, part=one(robot.spare_parts).name)] * 3
    if own:
        likely.append(life.Sell(id=id, kind=own.kind, name=own.name, price=price))
        likely.append(life.Give(id=id, other=other, kind=own.kind, name=own.name))
        likely.append(life.Stash(id=id, item=own.name, stashed=one([True, False])))
    return one(likely)


def hardware(scene):
    return Counter(name for robot in scene.robots.values() for name in (*robot.owned_parts, *robot.owned_modules))


def check_accounts(action, before, after):
    gained, lost = hardware(after) - hardware(before), hardware(before) - hardware(after)
    sold, bought = Counter(), Counter()
    if isinstance(action, life.Sell) and action.kind != "item":
        inside = next((part.modules for part in before.robots[action.id].spare_parts if part.name == action.name), ())
        sold.update([action.name, *inside])
    elif isinstance(action, life.Buy) and action.kind != "item":
        bought[action.name] = 1
    elif isinstance(action, life.Salvage):
        inside = gained.keys() & book().bestiary[action.stat_block].modules
        bought.update([f"{action.stat_block} {action.location}", *inside])
    assert (gained, lost) == (bought, sold)
    assert {name for name, count in hardware(after).items() if count > 1} <= {*SCRAP.values()}
    broken = {name for robot in before.robots.values() for name in robot.broken_modules} - sold.keys()
    assert broken == {name for r in after.robots.values() for name in r.broken_modules if name in r.owned_modules}
    for sheet in after.sheets:
        assert 0 <= sheet.robot.energy <= (12 if "Backup Power" in sheet.robot.functions else 10)
        assert refitting.seats(sheet).keys() == {*sheet.robot.modules}
        assert not sheet.robot.in_play or problems(sheet, after.party_around(sheet.id)) == []


@settings(max_examples=15)
@given(st.data())
def test_any_life_keeps_the_accounts_and_can_be_taken_back(data):
    veteran = {
        "in_play": True,
        "xp": 10,
        "spare_parts": ["Scrap Head", "Mumla PX-01"],
        "spare_modules": ["Hover Drone"],
    }
    with (
        TemporaryDirectory() as folder,
        campaign_of(f"{folder}/game", rani(broken_modules=["Chainsaw"], **veteran)) as game,
    ):
        game.act(saving(rattle(), "rattle"))
        game.act(saving(rattle(name="Third", chassis=OTHER_PARTS, modules=["Mining Drill"]), "third", strict=False))
        for _ in range(15):
            before, last = game.view().scene, newest(game)
            action = some_action(before, data.draw)
            with suppress(Refusal):
                game.act(action)
            if game.view().waiting:
                game.answer("yes")
            with Campaign(game.path) as reopened:
                after = reopened.view().scene
            if after.robots == before.robots:
                continue
            check_accounts(action, before, after)
            for step, scene in (lambda: game.take_back(last + 1), before), (game.undo, after):  # noqa: B023
                step()
                assert game.view().scene.robots == scene.robots
            game.undo()
            assert game.view().scene.robots == before.robots
            game.redo()


# The actions


def test_a_stashed_item_is_no_load_until_it_is_fetched(game):
    load = game.view().scene.sheet("rani").load
    game.seat("rani").act(life.Stash(id="rani", item="power tool"))
    assert game.view().scene.sheet("rani").load < load
    with pytest.raises(Refusal, match="is stashed"):
        game.act(life.Stash(id="rani", item="Power Tool"))
    game.act(life.Stash(id="rani", item="Power Tool", stashed=False))
    assert game.view().scene.sheet("rani").load == load


def test_life_waits_for_the_end_of_a_conflict(game):
    game.act(actions.StartConflict(ids=["rani", "rattle"]))
    with pytest.raises(Refusal, match="in a conflict"):
        game.act(life.Buy(id="rani", kind="item", name="Stun Gun"))


def test_an_npc_has_no_stash(game):
    game.act(actions.AddNpcs(stat_block=next(name for name, block in book().bestiary.items() if block.gear)))
    [(id, npc)] = game.view().scene.npcs.items()
    with pytest.raises(Refusal, match="is an NPC"):
        game.act(life.Stash(id=id, item=npc.gear[0].name))


@pytest.mark.parametrize(("answer", "head"), [("yes", "Scrap Head"), ("no", VEGA)])
def test_a_swap_is_for_the_other_player_to_agree_to(game, answer, head):
    game.seat("rani").act(life.Swap(id="rani", ours=VEGA, other="rattle", theirs="Scrap Head"))
    with pytest.raises(Refusal, match="for Rattle RAT-001 to answer"):
        game.seat("rani").answer("yes")
    game.seat("rattle").answer(answer)
    assert (robot_in(game).chassis.head, robot_in(game).in_play) == (head, False)


def test_a_new_robot_cannot_supply_one_in_play_and_then_pick_afresh(game):
    game.act(life.AwardXp(id="rani", extra=1))
    game.seat("rani").act(life.Swap(id="rani", ours=VEGA, other="rattle", theirs="Scrap Head"))
    game.seat("rattle").answer("yes")
    afresh = robot_in(game, "rattle")
    afresh = afresh.but(modules=tuple("Hover Drone" if name == "Wire System" else name for name in afresh.modules))
    with pytest.raises(Refusal, match=NOT_YOURS):
        game.seat("rattle").act(saving(afresh, "rattle"))


def test_a_robots_history_leaves_out_the_others(game):
    game.act(life.Buy(id="rani", kind="item", name="Stun Gun"))
    game.act(life.Buy(id="rattle", kind="item", name="Stun Baton"))
    assert [entry.title for entry in game.history("rani")] == ["Rani NON-836: buy Stun Gun", "Build Rani NON-836"]


def test_a_purchase_is_taken_back_past_what_others_did_but_not_past_its_own_later_changes(game):
    before = robot_in(game)
    for id, name in ("rani", "Stun Gun"), ("rani", "Scrap Club"), ("rattle", "Stun Baton"):
        game.seat(id).act(life.Buy(id=id, kind="item", name=name))
    second, first = (entry.number for entry in game.history("rani", 2))
    with pytest.raises(Refusal, match="Only the GM"):
        game.seat("rani").take_back(first)
    game.seat("rani").take_back(second)
    game.seat("rani").take_back(first)
    assert (robot_in(game), robot_in(game, "rattle").gear[-1].name) == (before, "Stun Baton")


def test_a_sale_is_not_taken_back_once_another_has_bought_the_module(game):
    game.act(actions.Do(id="rani", deed="energy", amount=6))
    game.act(life.Buy(id="rani", kind="module", name="Hover Drone"))
    game.act(life.Sell(id="rani", kind="module", name="Hover Drone"))
    sale = newest(game)
    game.act(life.Buy(id="rattle", kind="module", name="Hover Drone"))
    with pytest.raises(Refusal, match="Rattle RAT-001 already has"):
        game.take_back(sale)


# What a player may do


@pytest.mark.parametrize(
    "action",
    [
        life.Buy(id="rattle", kind="item", name="Stun Gun"),
        life.Give(id="rattle", other="rani", kind="item", name="E-Pack"),
        life.Swap(id="rattle", ours="Scrap Head", other="rani", theirs=VEGA),
        life.Buy(id="rani", kind="item", name="Plasma Rifle", price=0),
        life.Sell(id="rani", kind="item", name="E-Pack", price=5),
        life.AwardXp(id="rani", yeses=book().development.questions),
        life.Salvage(id="rani", stat_block="Toy Robot", location="head"),
        saving(rattle(dream="To obey Rani."), "rattle"),
        saving(rani(programs={"Manufacture": 5}).robot, strict=False),
        saving(rani(xp=50).robot, whole=True),
        actions.RemoveRobot(id="rani"),
    ],
    ids=lambda action: type(action).__name__,
)
def test_the_gm_may_do_what_a_player_may_not(game, action):
    before = game.view()
    with pytest.raises(Refusal, match=NOT_YOURS):
        game.seat("rani").act(action)
    assert game.view() == before
    game.act(action)
    assert game.view().revision > before.revision


@pytest.mark.parametrize(
    "extra",
    [
        {"xp": 5},
        {"energy": 10},
        {"in_play": True, "gear": ["Plasma Rifle"]},
        {"gear": ["Plasma Rifle"]},
        {"gear": [{"name": "Laser Welder", "improvements": list(book().improvements)[:1]}]},
        {"gear": [{"name": "Laser Welder", "place": "mounted"}]},
        {"programs": rani().robot.programs | {"Scan": 1}},
        {"programs": rani().robot.programs | {"Scan": 1}, "advances": ["Scan"]},
        {"functions": ["Mass Production", "Resistant"]},
        {"spare_modules": ["Hover Drone"]},
        {"spare_parts": ["Lagos MD-18"]},
        {"chassis": rani().robot.chassis.but(head="Toy Robot head")},
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("saved", [False, True], ids=["new", "rebuilt"])
def test_a_player_saves_a_legal_new_robot_and_nothing_more(path, extra, saved):
    with Campaign(path) as game:
        if saved:
            game.seat("rani").act(saving(rani(online=True).robot))
        legal = {"online": True, "energy": 5 if saved else None}
        with pytest.raises(Refusal, match=r"not yours|new robot|starting gear|salvaged in play"):
            game.seat("rani").act(saving(rani(**legal | extra).robot))
        game.seat("rani").act(saving(rani(**legal, dream="To rest.").robot))
        assert robot_in(game) == rani(online=True, energy=5, dream="To rest.").robot


@pytest.mark.parametrize(
    "change",
    [
        {"name": "Nina NIN-111"},
        {"functions": ("Resistant",)},
        {"modules": ("Wire System", "Hover Drone")},
        {"gear": (Item(name="Plasma Rifle"),)},
        {"in_play": False},
    ],
    ids=" ".join,
)
def test_in_play_a_player_rewrites_only_the_story(game, change):
    game.act(actions.EndSession())
    with pytest.raises(Refusal, match=NOT_YOURS):
        game.seat("rani").act(saving(robot_in(game).but(**change)))
    game.seat("rani").act(saving(robot_in(game).but(hate="Voss", dream="To rest.")))
    assert (robot_in(game).hate, robot_in(game).dream) == ("Voss", "To rest.")


def test_selling_the_starting_gear_ends_the_free_rebuilding(game):
    game.seat("rani").act(life.Sell(id="rani", kind="item", name="Laser Welder"))
    with pytest.raises(Refusal, match=NOT_YOURS):
        game.seat("rani").act(saving(robot_in(game).but(gear=rani().robot.gear)))


@pytest.mark.parametrize(
    "action",
    [
        life.AwardXp(id="rani", extra=1),
        life.Buy(id="rattle", kind="item", name="Stun Gun"),
        actions.Do(id="rani", deed="mount", subject="Laser Welder"),
    ],
    ids=["the GM’s", "another’s", "a roll"],
)
def test_only_the_gm_takes_back_what_was_rolled_or_done_by_another(game, action):
    before = game.view().scene.robots
    game.act(action)
    while game.view().waiting:
        game.answer("keep")
    with pytest.raises(Refusal, match="Only the GM"):
        game.seat("rani").take_back(newest(game))
    game.take_back(newest(game))
    assert game.view().scene.robots == before


def test_gear_that_was_handed_over_cannot_be_chosen_again(game):
    game.seat("rani").act(actions.Do(id="rani", deed="hand over", subject="Laser Welder", target="rattle"))
    with pytest.raises(Refusal, match=NOT_YOURS):
        game.seat("rani").act(saving(robot_in(game).but(gear=rani().robot.gear)))


def test_an_old_purchase_is_not_refunded_when_the_robot_is_as_it_was_then(game):
    game.act(life.AwardXp(id="rani", extra=1))
    game.seat("rani").act(life.Buy(id="rani", kind="treat", name="Meme"))
    purchase = newest(game)
    game.seat("rani").take_back(purchase)
    game.act(actions.PassTime(span="day"))
    assert robot_in(game).energy == 4
    with pytest.raises(Refusal, match="back"):
        game.seat("rani").take_back(purchase)


def test_a_sold_weapon_is_not_taken_back_in_the_middle_of_a_fight(game):
    game.seat("rani").act(life.Sell(id="rani", kind="item", name="Laser Welder"))
    sale = newest(game)
    game.act(actions.StartConflict(ids=["rani", "rattle"]))
    with pytest.raises(Refusal, match=NOT_YOURS):
        game.seat("rani").take_back(sale)


def test_a_robot_cannot_be_named_so_as_to_answer_for_the_gm(game):
    with pytest.raises(Refusal, match="The GM"):
        game.seat("rani").act(saving(robot_in(game).but(name="The GM")))
