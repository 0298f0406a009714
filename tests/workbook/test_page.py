import pytest

from mechatron.campaign import Campaign, actions
from tests.workbook.user import User
from workbook.pages import CollectivePage, ConflictPage, WorkshopPage
from workbook.widgets import ActionPicker


@pytest.mark.parametrize(
    ("page", "essential"),
    [
        (ConflictPage, {"go", "answer", "undo"}),
        (CollectivePage, {"end_session", "undo"}),
        (WorkshopPage, {"pick_robot", "go_to_step", "new"}),
    ],
)
@pytest.mark.slow
def test_nothing_that_a_page_offers_breaks_it(demo, page, essential):
    user = User(page(demo))
    # These would end the fight, or hold it up, before a walk had got far into it.
    in_the_fight = user.wander(steps=100, seed=1, avoiding={"end", "undo", "add", "use_real_dice"})
    assert in_the_fight | user.wander(steps=100, seed=1) >= essential


def test_a_page_follows_what_another_does(demo):
    page = CollectivePage(demo)
    with Campaign(demo.path) as elsewhere:
        elsewhere.act(actions.EndSession())
    assert "Game session 1" in User(page).text
    User(page).follow()
    assert "Game session 2" in User(page).text


@pytest.mark.parametrize("name", ["act", "redraw", "campaign", "__init__", "nothing"])
def test_only_controls_can_be_called(demo, name):
    assert ActionPicker(demo).respond({"do": name}) == "There is no such control."


def test_arguments_of_the_wrong_shape_are_refused(demo):
    assert ActionPicker(demo).respond({"do": "undo", "args": [1]}) == "There is no such control."


def test_a_second_click_on_the_same_button_counts_once(demo):
    user = User(CollectivePage(demo))
    button = user.control("End the game session")
    assert user.use(button) is None
    assert "moved on" in user.use(button)
    assert demo.view().scene.collective.session == 2
