"""Whatever people call things, every page shows it as they wrote it."""

import pytest
from bs4 import BeautifulSoup

from mechatron import Refusal, limits
from mechatron.campaign import Campaign, actions, exports, gm, records, settlement, story
from mechatron.collective.story import WorkOrder
from tests.workbook.screens import screens
from tests.workbook.user import User
from workbook import pages
from workbook.printing import collective_html
from workbook.widgets import SceneMap

ODD = """=1+1 "'><blink>{{ 7 }} %s {0} \\1 $(x) [é] 🤖 ロボ روبوت &amp;"""
KINDS = "robot", "npc", "scene", "order", "settlement", "campaign"


def name_of(kind, length=limits.NAME_CHARACTERS):
    return f"{ODD} {kind}".ljust(length, "ж")


def test_a_note_is_kept_up_to_the_limit_and_refused_over_it(demo):
    note, page = ODD.ljust(limits.NOTE_CHARACTERS, "🤖"), pages.CollectivePage(demo)
    User(page).press("Work orders")
    answers = [User(page).send("prepare", fields={"name": "A", "about": n}) for n in (note + ".", note)]
    assert answers[0].startswith("The limit is 20,000 characters in a note")
    assert answers[1] is None
    assert note in User(page).text


def give_name(campaign, kind, name):
    scene = campaign.view().scene
    match kind:
        case "robot":
            campaign.act(actions.SaveRobot(id="rani", robot=scene.robots["rani"].but(name=name)))
        case "npc":
            campaign.act(gm.Rename(id="npc-1", name="").but(name=name))
        case "scene":
            if refusal := User(SceneMap(campaign)).send("make_up", fields={"name": name, "event": "on"}):
                raise Refusal(refusal)
        case "order":
            campaign.act(story.PrepareWorkOrder(order=WorkOrder(name="", devs=["energy"]).but(name=name)))
        case "settlement":
            campaign.act(settlement.FoundSettlement(name="").but(name=name))
        case "campaign":
            campaign.rename(name)


def test_the_longest_and_oddest_names_are_shown_and_exported_as_written(demo, tmp_path):
    demo.act(actions.EndConflict())
    for kind in KINDS:
        give_name(demo, kind, name_of(kind))
    demo.act(actions.StartConflict(ids=("rani", "npc-1")))
    shown = BeautifulSoup(collective_html(demo.view().scene, demo.name), "html.parser").get_text()
    for user in screens(demo):
        assert not user.html.select("blink")
        assert not user.troubles
        shown += user.text
    assert [kind for kind in KINDS if name_of(kind) not in shown] == []
    exports.restore(exports.dumps(demo), tmp_path / "copy")
    with Campaign(tmp_path / "copy") as copy:
        assert copy.journal() == demo.journal()
        assert copy.name == name_of("campaign")
    assert ',"=' not in records.csv(records.journal(demo))


@pytest.mark.parametrize("kind", KINDS)
def test_a_name_over_the_limit_is_refused(demo, kind):
    with pytest.raises(Refusal, match="The limit is 200 characters in a name"):
        give_name(demo, kind, name_of(kind, limits.NAME_CHARACTERS + 1))
