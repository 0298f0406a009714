"""Every adventure that comes with the workbook can be played through, and the book's special rules work."""

import pytest

from mechatron.adventure import shipped
from mechatron.campaign import actions, scenes, story
from mechatron.dice import Choice, RandomDice, play
from mechatron.robot.unit import Status
from mechatron.rulebook import book
from tests.table import asked, bare, fight, noted, outcome, played, scene
from workbook.recap import passages

BOOKS = [*book().story.work_orders, "Error Eliminators", "Gathering of Wills", "The Rebel Construct"]
BOOKS += ["Return of Humanity", "Attack on Mechatron-7"]


def able():
    """A party with a robot that has every program, the special ones too."""
    return scene(bare("Ann", online=True, **dict.fromkeys(book().programs, 2)), bare("Bo"))


def through(action, state, faces=None):
    """Return the scene after an action, all of whose effects must play, and have words in the log and the recap.

    Every die shows `faces`, if that is given, and nobody pushes.
    """
    dice = RandomDice(1)

    def driver(request):
        if isinstance(request, Choice):
            keys = [option.key for option in request.options]
            return next((key for key in ("keep", "no", "done", "roll") if key in keys), keys[0])
        return [faces] * len(request.kinds) if faces and request.role == "decides" else dice(request)

    progress = play(action.play(state), driver)
    assert progress.request is None
    assert [str(note) for note in progress.notes if note.kind == "not-played"] == []
    assert all(map(str, progress.notes))
    assert all(passage.text for passage in passages(progress.notes))
    return progress.result


def at(title, *names, state=None):
    state = state or able()
    for name in names:
        state = through(scenes.SetScene.of(shipped()[title], name), state)
    return state


def having(title, test):
    return next(plan for plan in shipped()[title].scenes if test(plan))


def test_the_books_campaign_is_all_there_with_its_pages_and_ours_comes_first():
    ours, *others = shipped().values()
    assert sorted(adventure.title for adventure in others) == sorted(BOOKS)
    assert ours.pictures
    assert [plan.name for adventure in others for plan in adventure.scenes if not (plan.page and plan.notes)] == []
    assert {a.title: a.dev for a in others if a.dev} == {o.name: o.dev for o in book().story.work_orders.values()}


@pytest.mark.parametrize("adventure", shipped().values(), ids=list(shipped()))
def test_every_scene_is_set_and_every_check_hazard_and_find_is_played(adventure):
    travelling, made = able(), 0
    for plan in adventure.scenes:
        travelling = through(scenes.SetScene.of(adventure, plan.name), travelling)
        assert travelling.plot.latest.scene == plan.name
        here = at(adventure.title, plan.name)
        assert len(here.npcs) >= len(plan.cast) + len(plan.hidden)
        for nth, check in enumerate(plan.checks):
            for face in 6, 2:
                after = through(scenes.MakeCheck.of(adventure, plan.name, nth=nth, id="ann"), here, face)
                (results,) = after.plot.results.values()
                assert check.against or bool(results["ann"].successes) is (face == 6)
                made += 1
        for nth in range(len(plan.hazards)):
            through(scenes.SpringHazard.of(adventure, plan.name, nth=nth, ids=["ann", "bo"]), here)
        for nth in range(len(plan.loot)):
            assert through(scenes.TakeLoot.of(adventure, plan.name, nth=nth, id="bo"), here).plot.taken
    for name, clock in adventure.clocks.items():
        state = through(scenes.StartClock(name=name, clock=clock, others=adventure.clocks), able())
        assert through(scenes.MoveClock(name=name, by=clock.length), state) != state
    assert made == 2 * sum(len(plan.checks) for plan in adventure.scenes)
    assert len(travelling.plot.visited) == len(adventure.scenes)


@pytest.mark.parametrize("order", book().story.work_orders.values(), ids=list(book().story.work_orders))
def test_finishing_a_work_order_raises_its_dev(order):
    issued = outcome(story.AdvanceAdventure.of(shipped()[order.name]).play(able()))
    after = outcome(story.AdvanceAdventure.of(shipped()[order.name], "completed").play(issued), [5])
    assert after.collective.levels == issued.collective.levels | {order.dev: issued.collective.levels[order.dev] + 5}


def test_when_the_submarine_launches_whoever_fails_to_move_falls():
    state = at("Dockyard Divergence", "The sub is launched", state=scene(bare("Ann"), bare("Bo")))
    for _ in range(state.plot.clocks["Launch"].length - 1):
        state = outcome(scenes.PassTurn().play(state))
    request = asked(scenes.PassTurn().play(state), [6, 2, 2, 2], "keep", [2, 2, 2, 2], "keep")
    assert (request.unit, request.why) == ("bo", "Falling")


def test_the_reactor_does_one_damage_each_turn_and_five_control_rods_stop_the_meltdown():
    adventure = shipped()["Humanity Debunked"]
    alarm, reactor = (having(adventure.title, t) for t in (lambda p: "Meltdown" in p.start, lambda p: p.each_turn))
    state = outcome(scenes.Shelter(id="bo").play(at(adventure.title, alarm.name, reactor.name)))
    turned = through(scenes.PassTurn(), state)
    assert [sum(robot.damage.values()) for robot in turned.robots.values()] == [1, 0]
    assert turned.plot.clocks["Meltdown"].filled == 1
    rod, running = scenes.MakeCheck.of(adventure, reactor.name, nth=0, id="ann"), []
    for face in 6, 6, 2, 6, 6, 6:
        running.append("Meltdown" in (state := through(rod, state, face)).plot.clocks)
    assert running == [True] * 5 + [False]


def test_a_slot_machine_gives_euphoria_and_a_failed_question_roll_is_a_habit():
    plan = having("Electronic Euphoria", lambda plan: any(hazard.drug for hazard in plan.hazards))
    nth = next(nth for nth, hazard in enumerate(plan.hazards) if hazard.drug)
    playing = scenes.SpringHazard.of(shipped()["Electronic Euphoria"], plan.name, nth=nth, ids=["bo"])
    bo = outcome(playing.play(able()), [3], [2, 2], "keep").sheet("bo")
    assert (bo.energy, bo.condition(Status.HIGH).value, bool(bo.condition(Status.ADDICTED))) == (7, 3, True)


def test_the_prize_fight_is_won_by_lasting_five_rounds():
    plan = having("Electronic Euphoria", lambda plan: "Prize fight" in plan.start)
    state = at("Electronic Euphoria", plan.name).but(fight(bare("Ann"), bare("Bo")).conflict)
    while not noted((progress := played(actions.NextTurn().play(state))).notes, "clock-fills"):
        state = progress.result
    assert progress.result.conflict.turn == 6
    assert {(bool(loot.energy), loot.module) for loot in plan.loot} >= {(True, ""), (False, "random")}


def test_in_terrorwatt_the_devs_give_nothing_and_there_is_no_ration():
    title = "The Rebel Construct"
    inside = at(title, having(title, lambda plan: plan.network is False and plan.charging is False).name)
    assert able().collective.modifications(able().sheet("ann"), "Datamine")
    assert not inside.collective.modifications(inside.sheet("ann"), "Datamine")
    hungry = inside.but(inside.sheet("ann").but(energy=3))
    assert through(actions.PassTime(span="day", charging=True), hungry).sheet("ann").energy == 2
