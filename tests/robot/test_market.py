import pytest

from mechatron import Refusal
from mechatron.robot import Item, SparePart
from mechatron.robot.market import buy, for_sale, give, saleable, sell
from mechatron.robot.party import ALONE, Party
from tests.table import noted, outcome, played, pontiac, rani

PRICE_LIST = {
    "item": {"Scrap Knife": 1, "Scrap Club": 1, "Stun Baton": 2, "Laser Welder": 3, "Vibro Knife": 3, "Battle Saw": 5}
    | {"Stun Gun": 3, "Laser Pistol": 3, "Laser Rifle": 5, "Maser Pistol": 4, "Plasma Rifle": 7},
    "module": {"Howler": 5},
    "part": {"Lagos MD-18": 8},
    "treat": {"Fancy meal": 1, "Meme": 1, "InstaLoad": 2, "SlowConnect": 2, "Euphoria": 2},
}


@pytest.mark.parametrize("kind", PRICE_LIST)
def test_things_cost_what_the_price_list_says(kind):
    paid = {name: 10 - outcome(buy(rani(energy=10), kind, name, ALONE)).energy for name in PRICE_LIST[kind]}
    assert paid == PRICE_LIST[kind]


def test_a_part_arrives_empty_and_a_module_uninstalled():
    sheet = outcome(buy(outcome(buy(rani(energy=10), "module", "howler", ALONE)), "part", "scrap head", ALONE))
    assert sheet == rani(energy=5, spare_modules=["Howler"], spare_parts=["Scrap Head"])


@pytest.mark.parametrize(
    ("kind", "name", "reason"),
    [
        ("part", "Lagos MD-18", "takes 8 EP, and Rani NON-836 has 5"),
        ("module", "Chainsaw", "Rani NON-836 already has"),
        ("module", "Howler", "Pontiac already has"),
        ("item", "E-Pack", "GM has to name one"),
        ("part", "Toy Robot head", "no part on offer"),
        ("service", "Repair a point of Servos", "no service on offer"),
    ],
)
def test_what_cannot_be_bought_is_refused(kind, name, reason):
    with pytest.raises(Refusal, match=reason):
        outcome(buy(rani(energy=5), kind, name, Party([pontiac(spare_modules=["Howler"])])))


@pytest.mark.parametrize(("energy", "price", "warned"), [(3, 3, True), (3, 2, False), (0, 0, False)])
def test_spending_the_last_ep_is_pointed_out(energy, price, warned):
    [note] = played(buy(rani(energy=energy), "item", "E-Pack", ALONE, price)).notes
    assert noted([note], "buys", asleep=warned)


def test_a_shop_repairs_a_point_or_a_module_for_one_ep():
    sheet = rani(energy=5, damage={"servos": 2}, broken_modules=["Chainsaw"])
    for job in "Repair a point of Servos", "Repair the Chainsaw":
        sheet = outcome(buy(sheet, "service", job, ALONE))
    assert sheet == rani(energy=3, damage={"servos": 1})


def test_a_fever_is_purged_for_half_its_virulence_before_its_damage_is_repaired():
    fever = {"name": "Infected", "detail": "Machine Plague", "attribute": "network"}
    sheet = rani(energy=9, damage={"network": 1}, conditions=[fever])
    assert [ware.name for ware in for_sale(sheet) if ware.kind == "service"] == ["Purge Machine Plague"]
    assert outcome(buy(sheet, "service", "Purge Machine Plague", ALONE)) == rani(energy=4, damage={"network": 1})


def test_a_sale_removes_that_one_item_and_cannot_pass_the_ep_cap():
    sheet = rani(energy=8, gear=[{"name": "Laser Rifle", "wear": 1}, "Laser Rifle"])
    progress = played(sell(sheet, "item", "Laser Rifle 2"))
    assert (progress.result.energy, progress.result.robot.gear) == (10, sheet.robot.gear[:1])
    assert noted(progress.notes[:1], "sells", lost=3)


def test_a_part_is_sold_with_its_modules():
    sheet = rani(energy=1, spare_parts=[{"name": "Scrap Head", "modules": ["Howler"]}])
    assert outcome(sell(sheet, "part", "Scrap Head")) == rani(energy=6)


def test_selling_one_of_two_like_modules_leaves_the_other():
    sheet = outcome(sell(rani(spare_modules=["Howler", "Howler"]), "module", "Howler"))
    assert sheet.robot.spare_modules == ("Howler",)


@pytest.mark.parametrize("flaw", [{"wear": 1}, {"fired": 1}, {"fragile": True}], ids=["worn", "drained", "fragile"])
def test_a_flawed_weapon_cannot_be_traded_for_a_new_one_at_no_cost(flaw):
    sheet = rani(energy=1, gear=[{"name": "Laser Pistol"} | flaw])
    with pytest.raises(Refusal, match="no usual price"):
        outcome(sell(sheet, "item", "Laser Pistol"))
    assert outcome(sell(sheet, "item", "Laser Pistol", 1)).energy == 2


def test_what_is_fitted_or_mounted_is_not_for_sale_and_what_is_broken_has_no_price():
    sheet = rani(gear=[{"name": "Stun Gun", "place": "mounted"}], spare_modules=["Howler"], broken_modules=["Howler"])
    assert [(ware.name, ware.price) for ware in saleable(sheet)] == [("Howler", None)]


def test_a_gift_arrives_as_it_is():
    head = SparePart(name="Scrap Head", modules=["Howler"])
    pistol = Item(name="Laser Pistol", wear=1, place="held", power="own power")
    pair = rani(spare_parts=[head], broken_modules=["Howler"], gear=[pistol]), pontiac(gear=[])
    for kind, name in ("part", "Scrap Head"), ("item", "Laser Pistol"):
        pair = outcome(give(*pair, kind, name))
    unplugged = Item(name="Laser Pistol", wear=1)
    assert pair == (rani(gear=[]), pontiac(spare_parts=[head], broken_modules=["Howler"], gear=[unplugged]))
