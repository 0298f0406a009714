import ipywidgets
import pytest
from traitlets import TraitError

from mechatron import Pool, Refusal
from mechatron.dice import Kind, Source
from tests.workbook.user import User
from workbook.widgets import DiceTray, OddsChart, PoolPicker

TAKE_A_POOL = pytest.mark.parametrize(
    ("kind", "trait"), [(PoolPicker, "value"), (OddsChart, "pool"), (DiceTray, "pool")]
)


@TAKE_A_POOL
def test_wherever_a_pool_is_taken_so_is_its_notation(kind, trait):
    widgets = kind("5b 3p 2g"), kind(**{trait: "b5 s3 g2"}), kind(Pool(5, 3, 2)), kind()
    assert getattr(widgets[-1], trait).size
    setattr(widgets[-1], trait, "/r 5db + 3ds + 2dg")
    assert [getattr(widget, trait) for widget in widgets] == [Pool(5, 3, 2)] * 4


@TAKE_A_POOL
@pytest.mark.parametrize(
    ("wrong", "cause"),
    [("5 3 2", "Roll20"), ("", "no dice"), ("101b", "limit is 100 dice"), (5, "not 5"), ((5, 3), "Give a Pool")],
)
def test_a_wrong_pool_is_refused_and_leaves_the_old_one(kind, trait, wrong, cause):
    widget = kind("2b")
    with pytest.raises(Refusal, match=cause):
        setattr(widget, trait, wrong)
    with pytest.raises(TraitError, match=cause):
        kind(wrong)
    assert getattr(widget, trait) == Pool(2)


def test_steppers_count_from_the_value_and_stop_at_no_dice_or_too_many():
    user = User(picker := PoolPicker("1b"))
    more = user.control("Raise Base Dice")
    assert [user.use(more) for _ in range(3)] == [None] * 3
    user.press("Lower Gear Dice", "Lower Program Dice")
    assert picker.value == Pool(4, -1)
    assert len(user.html.select(".tray .die.base")) == 4
    picker.value = "100b"
    assert "limit is 100 dice" in user.use(more)


def test_typing_is_refused_until_it_is_a_pool():
    user = User(picker := PoolPicker("1b"))
    assert "not a number of dice" in user.type("Pool, typed", "5b 3")
    assert picker.value == Pool(1)
    assert user.type("Pool, typed", "5b 3p") is None
    assert picker.value == Pool(5, 3)


def test_it_links_both_ways_and_two_are_otherwise_apart():
    one, two, apart = PoolPicker("1b"), PoolPicker(), PoolPicker("9b")
    ipywidgets.link((one, "value"), (two, "value"))
    User(two).press("Raise Gear Dice")
    assert User(one).control("Pool, typed")["value"] == "1b 1g"
    one.value = "3p"
    assert (two.value, apart.value) == (Pool(0, 3), Pool(9))


def test_the_same_dice_from_another_source_are_drawn_as_such():
    picker, tray = PoolPicker(Pool.of(Source("Servos", 4, Kind.BASE))), DiceTray()
    ipywidgets.dlink((picker, "value"), (tray, "pool"))
    picker.value = Pool.of(Source("Network", 4, Kind.BASE))
    assert "Network +4" in User(tray).text


def test_interact_passes_the_pool_and_labels_the_picker():
    seen, picker = [], PoolPicker("1b")
    ipywidgets.interactive(lambda attack: seen.append(attack), attack=picker)
    User(picker).type("attack, typed", "2g")
    assert seen[-1] == Pool(gear=2)


def test_a_reload_puts_back_a_pool_but_not_one_past_the_limit():
    picker = PoolPicker()
    picker.put_back(PoolPicker("3b 2n")._picks)
    picker.put_back({"value": {"base": 101}})
    assert picker.value == Pool(3, -2)
