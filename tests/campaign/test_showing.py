import pytest

from mechatron import Refusal, limits
from mechatron.adventure import Adventure, Person, ScenePlan
from mechatron.adventure.plot import Handout, Shown
from mechatron.campaign import DISPLAY, Adventures, actions, people, records
from mechatron.campaign.showing import Show, Withdraw, WriteLine, face_of, pictures_in_use
from tests.table import campaign_of, npc, pontiac, rani

SEATS = ("rani", "pontiac", DISPLAY)


@pytest.fixture
def game(path):
    with campaign_of(path, rani(), pontiac()) as campaign:
        yield campaign


def show(game, title, *to, **more):
    game.act(Show(handout=Handout(title=title, to=to, **more)))


def clues(game, seat=None):
    return [clue.title for clue in game.seat(seat).view().scene.shown.clues]


def on_display(game):
    return (shown := game.seat(DISPLAY).view().scene.shown.display) and shown.title


@pytest.mark.parametrize(
    ("to", "keepers", "displayed"),
    [
        (["everyone"], SEATS, "Map"),
        (["display"], (), "Map"),
        (["rani"], ("rani",), None),
        (["rani", "pontiac", "rani"], ("rani", "pontiac"), None),
    ],
)
def test_a_handout_reaches_those_whom_it_is_for_until_that_is_undone(game, to, keepers, displayed):
    show(game, "Map", *to)
    assert (tuple(seat for seat in SEATS if clues(game, seat)), on_display(game)) == (keepers, displayed)
    game.undo()
    assert not game.view().scene.shown


def test_what_one_player_is_shown_makes_no_difference_to_the_others(game):
    before = [game.seat(seat).view() for seat in SEATS[1:]]
    show(game, "Map", "rani")
    assert [game.seat(seat).view() for seat in SEATS[1:]] == before
    game.act(Withdraw(nth=0))
    assert [game.seat(seat).view() for seat in SEATS[1:]] == before


def test_a_player_does_not_learn_who_else_was_shown_it(game):
    show(game, "Map", "rani", "pontiac")
    assert [clue.to for clue in game.seat("rani").view().scene.shown.clues] == [("rani",)]


def test_a_clue_that_is_shown_again_moves_to_the_end_in_whatever_order_its_players_are_named(game):
    show(game, "Map", "rani", "pontiac")
    show(game, "Key", "everyone")
    game.act(actions.EndSession())
    show(game, "Map", "pontiac", "rani")
    assert [(clue.title, clue.session) for clue in game.view().scene.shown.clues] == [("Key", 1), ("Map", 2)]


def test_clearing_the_display_leaves_the_clue_and_taking_a_clue_back_clears_it_from_the_display(game):
    show(game, "Map", "everyone")
    game.act(Withdraw())
    assert (clues(game), on_display(game)) == (["Map"], None)
    show(game, "Key", "everyone")
    game.act(Withdraw(nth=0))
    assert (clues(game), on_display(game)) == (["Key"], "Key")
    game.act(Withdraw(nth=0))
    assert (clues(game), on_display(game)) == ([], None)


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (Show(handout=Handout(title=" ", text="\n")), "nothing to show"),
        (Show(handout=Handout(title="Map", to=())), "some of the players"),
        (Show(handout=Handout(title="Map", to=("nobody",))), "some of the players"),
        (Show(handout=Handout(title="Map", to=("rani", "everyone"))), "some of the players"),
        (Withdraw(), "not being shown"),
        (Withdraw(nth=0), "not being shown"),
        (WriteLine(text="  "), "Write a line"),
    ],
)
def test_what_makes_no_sense_is_refused(game, action, why):
    with pytest.raises(Refusal, match=why):
        game.act(action)


@pytest.mark.parametrize("action", [Show(handout=Handout(title="Map")), Withdraw(), WriteLine(text="We won.")])
def test_a_player_can_do_none_of_this(game, action):
    with pytest.raises(Refusal, match="not yours"):
        game.seat("rani").act(action)


def test_there_is_a_limit_to_the_clues():
    full = Shown(clues=[Handout(title=str(nth)) for nth in range(limits.CLUES)])
    assert len(full.with_clue(Handout(title="0")).clues) == limits.CLUES
    with pytest.raises(Refusal, match="limit"):
        full.with_clue(Handout(title="One more"))


def test_the_face_of_a_named_npc_tells_nothing_of_its_stat_block_or_the_gms_notes():
    face = face_of(npc("Guard Robot", name="Usher", named=True, notes="A spy"))
    assert face == Handout(kind="npc", title="Usher", drawn_as="Usher")
    assert face_of(npc("Razorback")).drawn_as == "monster"


def test_a_picture_is_in_use_while_it_is_shown_or_an_npc_or_an_adventure_has_it(game):
    show(game, "Map", "rani", picture="a.webp")
    game.act(people.SaveNpc(name="Usher", person=Person(picture="b.webp")))
    Adventures(game).save(Adventure(title="Ours", scenes=[ScenePlan(name="Gate", picture="c.webp")]))
    assert pictures_in_use(game, game.view().scene) == {"a.webp", "b.webp", "c.webp"}


def test_a_line_is_text_in_a_spreadsheet_and_is_marked_if_it_is_secret(game):
    game.act(WriteLine(text="=1+1"))
    game.act(WriteLine(text="@them", secret=True))
    frame = records.journal(game).filter(fact="line")
    assert frame["secret"].to_list() == [False, True]
    assert [text in records.csv(frame) for text in (",'=1+1,", ",'@them,")] == [True, True]
