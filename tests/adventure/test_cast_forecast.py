from dataclasses import replace

from mechatron.adventure import Adventure, Person, ScenePlan
from mechatron.campaign.demo import demo_robots
from mechatron.forecast import Run, Side
from mechatron.forecast.encounter import cast_of
from mechatron.play import Scene
from mechatron.robot import Sheet
from tests.forecast.lineups import versus
from tests.forecast.lockstep import both_ways

BRUTE = Person(like="Guard Robot", attributes={"servos": 9, "stability": 9}, armor=12, programs={"Shoot": 6})
NPCS = {"Brute": BRUTE, "Pal": Person(friendly=True), "Nobody": Person(gear=("Laser Rifle",))}


def cast(scene, *lines, hidden=()):
    return cast_of(Adventure(title="T", npcs=NPCS), ScenePlan(name="S", cast=lines, hidden=hidden), scene)


def test_a_cast_has_its_usual_numbers_and_no_friends():
    scene = Scene(demo_robots())
    side = cast(scene, "D6 Sentinel", "Pal", "1 per robot Toy Robot", "0 Razorback", hidden=("Sentinel", "Brute"))
    assert str(side) == f"Brute, 4 × Sentinel, {len(scene.robots)} × Toy Robot"


def test_a_named_npc_is_as_it_now_stands():
    hurt = cast(Scene({}), "Brute").members[0].who.but(name="Renamed", damage={"servos": 2})
    for scene, id in (Scene({}).with_away(hurt), None), (replace(Scene({}), npcs={"npc-1": hurt}), "npc-1"):
        assert [(member.who, member.id) for member in cast(scene, "Brute").members] == [(hurt, id)]
    wreck = hurt.but(damage=Sheet(hurt).full_attributes)
    assert cast(Scene({}).with_away(wreck), "Brute").members == ()


def test_both_engines_honour_an_npcs_own_figures():
    side = Side.model_validate_json(cast(Scene({}), "Brute").model_dump_json())
    encounter = versus(side, "Guard Robot")
    assert not Run(encounter).gaps
    assert list(Run(encounter, 400, 1))[-1].wins[0].value > 0.95
    for seed in range(4):
        slow, fast, _ = both_ways(versus(cast(Scene({}), "Brute", "Nobody"), "2 Guard Robot"), seed)
        assert slow == fast
