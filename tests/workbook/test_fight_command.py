import json
import shutil
import sys

import pytest

from tests.table import FIXTURES, RANI_FILE
from workbook import cli


@pytest.fixture
def fight(monkeypatch, capsys):
    """Run the command between these sides, and return its exit status or message, and what it printed."""

    def command(*sides, options=""):
        given = [word for side in sides for word in ("--side", str(side))]
        monkeypatch.setattr(sys, "argv", ["mechatron", "fight", *given, *options.split()])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return stopped.value.code, capsys.readouterr().out

    return command


def test_json_for_files_of_both_formats_against_the_bestiary(fight, tmp_path):
    foundry = shutil.copy(FIXTURES / "foundry-new.json", tmp_path / "my robot é.json")
    arguments = f"{RANI_FILE}, {foundry}", "2 guard robots"
    status, out = fight(*arguments, options="--fights 50 --seed 4 --json")
    found = json.loads(out)
    assert (status, found["fights"], found["seed"], len(found["combatants"])) == (0, 50, 4, 4)
    assert sum(found["wins"]) + found["draws"] == pytest.approx(1)
    assert all(low < wins < high for wins, (low, high) in zip(found["wins"], found["intervals"]["wins"], strict=True))
    assert fight(*arguments, options="--fights 50 --seed 4 --json")[1] == out


def test_the_text_leads_with_the_verdict_and_names_the_slower_engine(fight):
    assert fight("Chef Robot", "3 Sentinel", options="--fights 500")[1].startswith("A walkover for 3 × Sentinel.\n")
    status, out = fight("Acid Grazer", "3 Sentinel", options="--fights 5 --seed 1")
    assert (status, out.splitlines()[0]) == (0, "Too few fights for a verdict.")
    assert "5 fights, seed 1" in out
    assert "does not model Acid Grazer’s stat block (sprays)" in out
    assert "Sentinel: Riot Control, Protect" in out


def test_a_swarm_that_nobody_can_harm_is_reported_as_that_and_not_as_a_rout(fight):
    status, out = fight("2 Guard Robot", "Zone Rats")
    assert (status, out.splitlines()[0]) == (0, "2 × Guard Robot cannot harm Zone Rats.")
    assert ("%" in out, "turns" in out) == (False, False)
    found = json.loads(fight("2 Guard Robot", "Zone Rats", options="--json")[1])
    assert (found["foregone"], found["beyond_harm"]) == (True, [["Zone Rats"], []])


def test_range_cover_and_surprise_are_options(fight):
    def given(options):
        return json.loads(fight("Guard Robot", "Guard Robot", options=f"--fights 9000 --seed 1 --json {options}")[1])

    assert given("--range long --cover-b wall --surprise b")["wins"][1] > 0.65
    plain = given("")
    assert given("--range long")["turns"]["low"] > plain["turns"]["high"]
    assert given("--cover-b wall")["wins"][1] > plain["wins"][1] + 0.1
    assert given("--surprise b")["wins"][1] > given("--surprise a")["wins"][1] + 0.02


@pytest.mark.parametrize(
    ("sides", "options", "why"),
    [
        (["Guard Robot"], "", "two sides"),
        (["Guard Robot", "Sentinal"], "", "Did you mean Sentinel?"),
        (["Guard Robot", "missing.json"], "", "missing.json: No such file"),
        (["Guard Robot", FIXTURES / "house-rules-1.toml"], "", "house-rules-1.toml"),
        (["Guard Robot"] * 2, "--fights 10000001", "10,000,000 fights"),
        (["Guard Robot"] * 2, "--fights 0", "1 or more"),
        (["51 Guard Robot"] * 2, "", "100 combatants"),
        (["Guard Robot"] * 2, "--cover-a wal", "Did you mean Wall?"),
        (["Guard Robot"] * 2, "--range shrot", "Did you mean Short?"),
    ],
)
def test_what_cannot_be_used_gives_one_message(fight, sides, options, why):
    message, out = fight(*sides, options=options)
    assert why in message
    assert (out, message.count("\n")) == ("", 0)
