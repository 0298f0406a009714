"""Ten game sessions, from the first work order to the fall of the dome."""

import random

from mechatron.campaign import Campaign, actions, battle, exports, life, records, story
from mechatron.dice import RandomDice
from mechatron.rulebook import book
from tests.collective.playing import fight_the_battle, make_a_journey, settled
from workbook.recap import recap


def test_a_whole_campaign_is_played_exported_imported_and_found_equal(tmp_path):
    chance, orders = random.Random(1), list(book().story.work_orders)

    def play(*played):
        return [settled(campaign, action, chance) for action in played][-1]

    def events(*names):
        play(*(kind(name=name) for name in names for kind in (story.RevealKeyEvent, story.PlayKeyEvent)))

    def work(place, outcome="completed"):
        play(story.SettleWorkOrder(name=orders[place], outcome=outcome))

    sessions = [
        lambda: work(0),
        lambda: work(1, "failed"),
        lambda: events("Gathering of Wills"),
        lambda: work(2),
        lambda: work(3, "refused"),
        lambda: (events("The Rebel Construct"), play(life.RaiseProgram(id="rani", program="Move"))),
        lambda: (events("Return of Humanity"), make_a_journey(campaign)),
        lambda: events("The transmission"),
        lambda: (events("Attack on Mechatron-7"), fight_the_battle(campaign)),
        lambda: play(battle.FinalProtocol()),
    ]
    with Campaign(tmp_path / "first.mechatron", RandomDice(1)) as campaign:
        campaign.rename("Ghost in the Machine")
        party = play(actions.LoadDemo(), actions.EndConflict(), story.IssueWorkOrders(names=orders)).robots
        debriefs = {id: {"yeses": book().development.questions[:1]} for id in party}
        for session in sessions:
            play(actions.StartSession(present=list(party)), actions.PassTime(span="day", charging=True))
            session()
            scene = play(actions.EndSession(debriefs=debriefs))

        assert (scene.collective.session, scene.fallen, scene.robots["rani"].xp) == (11, True, 5)
        decay = (
            records.rolls(campaign)
            .filter(rule="Decay")["session", "plain"]
            .group_by("session", maintain_order=True)
            .sum()
        )
        assert (
            decay["plain"].to_list() == [4] * 7 + [8] * 2
        )  # twice the dice after the transmission, none after the fall

        exports.restore(exports.dumps(campaign), tmp_path / "second.mechatron")
        with Campaign(tmp_path / "second.mechatron") as imported:
            assert (exports.dumps(imported), imported.view()) == (exports.dumps(campaign), campaign.view())
            assert all(recap(imported, number) == recap(campaign, number) for number in range(1, 11))
            while imported.view(entries=0).undo:
                imported.undo()
            assert imported.snapshot().documents == {}
