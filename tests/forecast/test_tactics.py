"""What only the reference plays: a unit's own tactic, fleeing, and the special programs."""

from mechatron.campaign.demo import demo_robots
from mechatron.dice import RandomDice
from mechatron.forecast import Encounter, reference
from mechatron.forecast.outcomes import Cost
from tests.forecast.lineups import side, versus
from tests.table import bare, fight, noted, npc


def notes_of(encounter, seeds=range(3)):
    fights = (reference.Fight(encounter, RandomDice(seed)).play_out() for seed in seeds)
    return [note for played in fights for step in played.log for note in step.notes]


def test_one_that_has_fled_is_out_of_the_fight_but_not_broken():
    state = fight(npc("Guard Robot", tactic="Flee"), npc("Guard Robot", "other", tactic="Flee"), bare("A"))
    sixes = reference.Fight(Encounter.under_way(state), lambda r: [6] * len(r.kinds) if hasattr(r, "kinds") else None)
    sixes.play_out()
    assert (sixes.winner, sixes.turn, sixes.fled) == (0, 1, {"npc", "other"})
    assert not sixes.costs("npc")[Cost.OUT]


def test_it_flees_only_once_it_is_halfway_to_breaking():
    def first_step(damage):
        state = fight(npc("Guard Robot", tactic="Fight until hurt", damage={"stability": damage}), bare("A"))
        return reference.Fight(Encounter.under_way(state), RandomDice(1)).play_out().log[0].notes

    assert not noted(first_step(0), "flees")
    assert noted(first_step(1), "flees")


def test_target_is_kept_for_a_long_fight_with_one_enemy():
    brandt = demo_robots()["brandt"]
    notes = notes_of(versus(side(brandt), "Sentinel"))
    assert noted(notes, "targets")
    assert any(source.label == "Target" for note in noted(notes, "rolls") for source in note.sources)
    assert not noted(notes_of(versus(side(brandt), "2 Guard Robot"), [1]), "locks-on")
    assert not noted(notes_of(versus(side(brandt, targets="never"), "Sentinel"), [1]), "locks-on")
    assert noted(notes_of(versus(side(brandt, targets="always"), "2 Guard Robot"), [1]), "locks-on")


def test_it_protects_a_friend_if_its_tactics_say_so():
    def protects(**tactics):
        return noted(notes_of(versus("Razorback", side("Guard Robot, Interrogation Robot", **tactics))), "protects")

    assert protects(protects=True)
    assert not protects()
