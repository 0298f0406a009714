import ipywidgets
import pytest
from traitlets import TraitError

from mechatron import Refusal, Roll
from mechatron.dice import Die, Kind, RandomDice, Script
from tests.workbook.user import User
from workbook.widgets import DiceTray


def typed(user, **faces):
    return user.use(user.html.form, fields=faces)


def test_a_push_keeps_successes_and_banes_and_says_what_it_costs():
    user = User(tray := DiceTray("3b 1p 1g", driver=Script([1, 2, 3, 1, 1], [6, 1, 4])))
    assert tray.value is None
    user.press("Roll")
    assert "No success" in user.text
    assert "Push 42% to succeed" in user.text  # three dice are loose
    user.press("Push")
    assert tray.value == Roll.of(base=[1, 6, 1], program=[4], gear=[1], pushes=1)
    assert "1 success Pushing costs 2 Base banes and 1 Gear bane." in user.text
    assert len(user.html.select("svg.die.bane")) == 3
    assert [button.text.split()[0] for button in user.html.select("button")] == ["Roll"]


def test_a_seed_repeats_its_rolls_and_observers_hear_them():
    one, two, heard = DiceTray("9b", driver=RandomDice(1)), DiceTray("9b", driver=RandomDice(1)), []
    one.observe(lambda change: heard.append(change.new), "value")
    assert [one.roll(), one.push()] == [two.roll(), two.push()] == heard
    assert DiceTray("50b").roll() != DiceTray("50b").roll()


@pytest.mark.parametrize(
    ("roll", "cause"),
    [(None, "Roll the dice before"), (Roll.of(base=[2], pushes=1), "no push left"), (Roll.of(base=[1, 6]), "No die")],
)
def test_a_push_that_the_rules_do_not_allow_is_refused(roll, cause):
    tray = DiceTray(value=roll)
    with pytest.raises(Refusal, match=cause):
        tray.push()
    assert tray.value == roll


def test_more_pushes_can_be_allowed():
    tray = DiceTray(value=Roll.of(base=[2], pushes=1), pushes=2, driver=Script([6]))
    assert tray.push() == Roll.of(base=[6], pushes=2)


def test_real_dice_are_typed_in_for_the_roll_and_for_the_push():
    user = User(tray := DiceTray("2b 1g", driver=Script([6])))
    user.type("I roll real dice", True)
    assert "type 2 faces, not 1" in typed(user, base="6", gear="1")
    assert typed(user, base="6 2", gear="1") is None
    user.press("Roll again", "Cancel", "Push")
    assert [field["name"] for field in user.html.select("form input")] == ["base"]
    assert typed(user, base="1") is None
    assert tray.value == Roll.of(base=[6, 1], gear=[1], pushes=1)
    tray.value = Roll.of(base=[1, 2])
    user.press("Push", "Roll them for me")
    assert tray.value == Roll.of(base=[1, 6], pushes=1)


@pytest.mark.parametrize("real_dice", [False, True])
def test_no_dice_can_be_rolled(real_dice):
    user = User(DiceTray("0b", real_dice=real_dice))
    user.press("Roll")
    assert "No success" in user.text


def test_a_change_of_pool_clears_a_roll_of_other_dice():
    tray = DiceTray("1b", value=Roll.of(base=[2, 3]), real_dice=True)
    tray.pool = "2b"
    assert tray.value == Roll.of(base=[2, 3])
    User(tray).press("Push")
    tray.pool = "2g"
    assert tray.value is None
    assert [field["name"] for field in User(tray).html.select("form input")] == ["gear"]


@pytest.mark.parametrize("wrong", ["6 6", [6], Roll.of(base=[2] * 101), Roll((Die(Kind.PLAIN, 3),))])
def test_a_wrong_roll_is_refused(wrong):
    tray = DiceTray(value=Roll.of(base=[2]))
    with pytest.raises(TraitError):
        tray.value = wrong
    assert tray.value == Roll.of(base=[2])


def test_linked_trays_share_a_roll_and_a_reload_keeps_it():
    one, two, reloaded = DiceTray("1b", driver=Script([2])), DiceTray(driver=Script([6])), DiceTray("1b")
    ipywidgets.link((one, "value"), (two, "value"))
    one.roll()
    two.push()
    reloaded.put_back(one._picks)
    assert reloaded.value == one.value == Roll.of(base=[6], pushes=1)


def test_a_disabled_tray_takes_no_press():
    tray = DiceTray(disabled=True)
    assert User(tray).send("ask_for", dice="roll")
    assert tray.value is None


def test_a_roll_is_not_put_back_into_a_tray_that_now_has_other_dice():
    (earlier := DiceTray("8b")).roll()
    same, other = DiceTray("8b"), DiceTray("5b")
    for tray in same, other:
        tray.put_back(earlier._picks)
    assert (same.value, other.value) == (earlier.value, None)
