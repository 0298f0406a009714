"""Robots that use every field, whether or not the rules would allow them."""

from hypothesis import strategies as st

from mechatron.robot import Chassis, Condition, Item, Relationship, Robot, SparePart
from mechatron.rulebook import Attribute, Location, book

RULES = book()
TEXT = st.lists(st.sampled_from([*'aÖ \n\t:"\\<>&“🤖\u00a0', "\n\n\n", "<p>", "&amp;", "<![", "<!--"]), max_size=8).map(
    "".join
)
COUNT = st.integers(0, 12)


def one(names):
    return st.sampled_from(list(names))


def some(things, most=3):
    return st.lists(things, max_size=most).map(tuple)


def every_field(model, /, **fields):
    assert fields.keys() == model.model_fields.keys(), f"Give each field of {model.__name__} a strategy."
    return st.builds(model, **fields)


# Few names, so that one often turns up twice.
MODULE = one(list(RULES.modules)[:4])
ITEM = every_field(
    Item,
    name=one(["Laser Pistol", "Power Tool"]) | one(RULES.gear),
    wear=st.integers(0, 4),
    lasting_wear=st.integers(0, 4),
    place=one(["carried", "held", "mounted", "stashed", "dropped", "gone"]),
    power=one(["E-pack", "own power", "Energy Bank", "crank"]),
    fired=COUNT,
    uses=st.none() | COUNT,
    improvements=some(one(RULES.improvements)),
    fragile=st.booleans(),
    understood=st.booleans(),
)
CONDITION = every_field(
    Condition,
    tool=TEXT,
    name=one(RULES.conditions),
    other=st.none() | TEXT,
    detail=TEXT,
    attribute=st.none() | one(Attribute),
    value=st.integers(-3, 3),
    count=COUNT,
    turns=st.none() | COUNT,
)
PARTS = {at.value: st.none() | one(n for n, p in RULES.any_part.items() if p.location is at) for at in Location}
ROBOTS = every_field(
    Robot,
    name=TEXT,
    model=st.none() | one(RULES.models),
    chassis=every_field(Chassis, **PARTS),
    programs=st.dictionaries(one(RULES.programs), st.integers(0, 5), max_size=5),
    functions=some(one(RULES.functions)),
    modules=some(MODULE),
    seats=st.dictionaries(MODULE, one(Location)),
    gear=some(ITEM, 5),
    energy=st.none() | COUNT,
    damage=st.dictionaries(one(Attribute), COUNT),
    armor_lost=COUNT,
    broken_modules=some(MODULE),
    conditions=some(CONDITION, 2),
    online=st.booleans(),
    relationships=some(every_field(Relationship, id=st.none(), to=TEXT, text=TEXT, buddy=st.booleans())),
    **dict.fromkeys(["appearance", "personality", "hate", "protect", "dream", "notes"], TEXT),
    in_play=st.booleans(),
    xp=COUNT,
    advances=some(one([*RULES.programs, *RULES.functions])),
    spare_parts=some(every_field(SparePart, name=st.just("Scrap Head") | one(RULES.any_part), modules=some(MODULE))),
    spare_modules=some(MODULE),
)
