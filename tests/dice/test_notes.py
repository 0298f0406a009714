"""A note is a fact, and its words are made last."""

import ast
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

import mechatron
from mechatron.dice import Die, Kind, Note, Roll, Source, Who
from mechatron.dice.notes import worded, wordings
from tests.table import noted

ROLL, SOURCES = Roll((Die(Kind.BASE, 6),)), (Source("Servos", 1, Kind.BASE),)
RANI, GUARD, LURKER = (
    SimpleNamespace(who=Who(name.lower(), name, known))
    for name, known in [("Rani", "whole"), ("Guard", "outline"), ("Lurker", "hidden")]
)


def wound(unit):
    return Note.of(
        "Damage roll", "attribute-falls", ROLL, SOURCES, who=unit, damage=2, attribute="Servos", before=5, left=3
    )


def test_a_note_has_its_kind_its_units_and_its_figures_and_makes_its_text_from_them():
    note = wound(RANI)
    assert (note.kind, note.who.id, note.figures["left"], note.words) == ("attribute-falls", "rani", 3, "")
    assert note.text == "2 damage takes Rani’s Servos from 5 to 3."
    assert note.told() == note


def test_the_players_copy_of_a_note_about_a_secret_sheet_has_none_of_its_figures():
    told = wound(GUARD).told()
    assert (told.text, told.figures, told.sources) == ("Guard takes 2 damage.", {"damage": 2}, ())


def test_of_the_hidden_the_players_are_told_only_what_they_feel():
    blow = Note.of("Shoot", "hits", who=LURKER, other=RANI, damage=2).told()
    assert (blow.text, "lurker" in repr(blow).lower()) == ("Something unseen hits Rani for 2 damage.", False)
    assert wound(LURKER).told() is None
    assert Note.of("Range", "closes-in", who=LURKER, other=RANI).told() is None


def test_of_a_secret_roll_they_are_told_what_befalls_their_own_without_the_dice():
    assert (wound(RANI).told(in_secret=True).roll, wound(GUARD).told(in_secret=True)) == (None, None)
    assert Note.of("Scan", "rolls", ROLL, who=RANI, successes=1).told(in_secret=True) is None


def test_a_test_finds_a_note_by_its_kind_and_facts():
    notes = [wound(RANI), wound(GUARD), Note.of("Time", "present", who=[RANI, GUARD])]
    assert noted(notes, "attribute-falls", who="guard", damage=2) == notes[1:2]
    assert noted(notes, "present", who=["rani", "guard"]) == notes[2:]
    assert noted(notes, "attribute-falls", damage=3) == noted(notes, "present", who="rani") == []
    with pytest.raises(LookupError, match="no-such-kind"):
        noted(notes, "no-such-kind")


def test_a_name_is_never_taken_for_a_template():
    assert worded("{who} [has {n:#bane}|is free]", {"who": "[{n}|x]", "n": 1}) == "[{n}|x] has 1 bane"


@pytest.mark.parametrize("kind", wordings())
def test_each_wording_refers_only_to_what_there_is(kind):
    wording = wordings()[kind]
    assert wording.outline in (None, "", *wordings())
    for template in wording.text, wording.recap:
        counts = dict.fromkeys(re.findall(r"\{(\w+)", template), 2)
        lists = dict.fromkeys(re.findall(r"\{(\w+):[ ,a]", template), ("a", "b"))
        assert not set(worded(template, counts | lists)) & set("[]{}|")


def test_the_rules_give_every_note_a_known_kind_and_every_fact_that_its_words_need():
    package, made = Path(mechatron.__file__).parent, 0
    for path in package.rglob("*.py"):
        for call in (node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)):
            if ast.unparse(call.func) == "Note" and {"companions", "lessons"}.isdisjoint(path.parts):
                assert len(call.args) < 2, f"{path} writes a sentence"
            if ast.unparse(call.func) == "Note.of" and isinstance(call.args[1], ast.Constant):
                wording, given = wordings()[call.args[1].value], {keyword.arg for keyword in call.keywords}
                needed = set(re.findall(r"\{(\w+)", re.sub(r"\[.*?\]", "", wording.text + wording.recap)))
                assert None in given or needed <= given, f"{path}:{call.lineno}"
                made += 1
    assert made > 150
