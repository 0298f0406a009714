import csv
import errno
import io
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign, actions
from mechatron.robot import load, read
from tests.server import COMMAND
from tests.table import FIXTURES, RANI_FILE
from workbook import cli, lab, vega


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command, and return its exit status or message, and what it printed."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["mechatron", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return stopped.value.code, capsys.readouterr().out

    return command


def test_rani_has_the_sheet_that_the_book_gives_her(run):
    status, out = run("robot", RANI_FILE, "--json")
    sheet = json.loads(out)
    assert status == 0
    assert sheet["attributes"] == {"servos": 5, "stability": 4, "processor": 3, "network": 2}
    assert (sheet["armor"], sheet["module_slots"], sheet["hierarchy"], sheet["problems"]) == (6, 2, 2, [])
    assert sheet["programs"]["manufacture"] == 3


def test_a_robot_that_breaks_a_rule_is_still_shown(run, tmp_path):
    (file := tmp_path / "greedy.json").write_text(RANI_FILE.read_text().replace('"Move": 2', '"Move": 4'))
    status, out = run("robot", file)
    assert status == 0
    assert "Servos 5" in out
    assert "Problem: 2 program points too many" in out


def test_a_sheet_shows_xp_and_spares(run):
    lines = [" ".join(line.split()) for line in run("robot", FIXTURES / "robot-1.json")[1].splitlines()]
    assert lines[-4:] == ["XP 4", "Spares Guard Robot head, Scrap Legs, Jetpack", "", "No problems."]


def test_a_foundry_actor_is_shown_with_what_did_not_carry_over(run):
    remark = "Servos is 6 in Foundry, and 5 here, from its parts."
    status, out = run("robot", FIXTURES / "foundry-old.json")
    assert status == 0
    assert f"Did not carry over: {remark}" in out
    assert remark in json.loads(run("robot", FIXTURES / "foundry-old.json", "--json")[1])["remarks"]


@pytest.mark.parametrize(
    ("file", "to", "source", "told"),
    [
        ("robot-1.json", "foundry", "Foundry VTT", "not shown in Foundry: which part each module is in"),
        ("foundry-old.json", "Mechatron", "Mechatron Workbook", "Did not carry over: There is no item called"),
    ],
)
def test_a_file_is_converted_on_a_console_with_few_letters(run, monkeypatch, file, to, source, told):
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp437", write_through=True))
    monkeypatch.setattr(sys, "stderr", errors := io.StringIO())
    assert run("robot", FIXTURES / file, "--to", to)[0] == 0
    converted = read(console.buffer.getvalue())
    assert (converted.robot, converted.source) == (load(FIXTURES / file), source)
    assert told in errors.getvalue()


def test_odds_as_json(run):
    answer = json.loads(run("odds", "5b 3p 2g", "--pushes", 1, "--json")[1])
    assert answer["pool"] == {"base": 5, "program": 3, "gear": 2}
    assert answer["success"] == pytest.approx(0.965675165325, abs=1e-12)


def test_odds_as_a_table_from_a_pool_without_quotes(run):
    lines = run("odds", "3b", "1p", "-2")[1].splitlines()
    assert lines[0] == "3b 1n, no push: 36.34% to succeed"  # 157/432
    assert lines[4].split() == ["1", "30.09%", "36.34%"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["odds", "5 3 2"], "does not say which dice are which"),
        (["odds", "101b"], "The limit is 100 dice"),
        (["odds", "5b", "--pushes", "11"], "The limit is 10 pushes"),
        (["robot", "missing.json"], "missing.json: No such file"),
    ],
)
def test_unusable_input_gets_one_message(run, arguments, cause):
    message, out = run(*arguments)
    assert cause in message
    assert not out


def test_a_busy_port_gets_one_message_and_creates_nothing(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        message, _ = run("serve", "--port", port, "--campaign", tmp_path / "new.mechatron", "--no-browser")
    assert message == f"mechatron: Port {port} is already in use. Choose another with --port."
    assert not list(tmp_path.iterdir())


def test_an_unreadable_campaign_gets_one_message_and_is_untouched(run, tmp_path):
    (file := tmp_path / "notes.txt").write_text("Session notes")
    message, _ = run("serve", "--port", 0, "--campaign", file, "--no-browser")
    assert "cannot be opened as a campaign" in message
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "Session notes")]


def test_lab_keeps_a_notebook_that_was_edited(tmp_path):
    (tmp_path / "odds.ipynb").write_text("mine")
    lab.copy_notebooks(tmp_path)
    assert (tmp_path / "odds.ipynb").read_text() == "mine"
    assert (tmp_path / "conflict.ipynb").read_bytes() == (lab.NOTEBOOKS / "conflict.ipynb").read_bytes()


def test_a_campaign_is_exported_and_imported_and_neither_overwrites(run, tmp_path):
    old, new, file = tmp_path / "old é.mechatron", tmp_path / "new.mechatron", tmp_path / "our game.json"
    with Campaign(old) as campaign:
        campaign.act(actions.LoadDemo())
        view = campaign.view()
    for command, path in ("export", old), ("import", new):
        assert run("campaign", command, file, "--campaign", path)[0] == 0
        assert "exists" in run("campaign", command, file, "--campaign", path)[0]
    with Campaign(new) as campaign:
        assert (campaign.view(), campaign.name) == (view, "old é")


def test_a_campaign_in_play_is_copied_and_the_copy_overwrites_nothing(run, demo, tmp_path):
    arguments = "campaign", "copy", tmp_path / "copy.mechatron", "--campaign", demo.path
    assert run(*arguments)[0] == 0
    assert "never overwritten" in run(*arguments)[0]
    with Campaign(tmp_path / "copy.mechatron") as copy:
        assert copy.view() == demo.view()


def test_program_rolls_are_printed_as_csv(run, demo):
    demo.act(actions.EndConflict())
    demo.use_real_dice(True)
    demo.act(actions.Do(id="rani", deed="Force"))
    demo.answer([2] * len(demo.view().waiting.request.kinds))
    demo.answer("keep")
    [row] = csv.DictReader(io.StringIO(run("campaign", "csv", "tests", "--campaign", demo.path)[1]))
    assert [row[key] for key in ("who", "program", "pushed", "succeeded")] == [
        "Rani NON-836",
        "Force",
        "false",
        "false",
    ]
    assert 0 < float(row["chance"]) < 1


def test_a_campaign_that_was_cut_to_nothing_names_its_backup(run, demo):
    backup = demo.back_up()
    demo.close()
    demo.path.write_bytes(b"")
    assert str(backup) in run("campaign", "recap", 1, "--campaign", demo.path)[0]


def test_campaigns_are_listed_whatever_their_names_end_in(run, tmp_path, monkeypatch):
    monkeypatch.setenv("MECHATRON_CAMPAIGN", str(usual := tmp_path / "friday.db"))
    Campaign().close()
    run("campaign", "import", FIXTURES / "export-1.json", "--campaign", imported := tmp_path / "sunday")
    assert run("campaign", "list")[1].splitlines() == [f"* {usual}", f"  {imported}"]


@pytest.fixture
def full_disk(monkeypatch):
    """A disk that takes each file's content, and only then turns out to have no room for it."""

    def fsync(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.usefixtures("full_disk")
@pytest.mark.parametrize("command", ["copy", "export"])
def test_a_full_disk_is_named_and_leaves_no_part_of_a_file(run, demo, tmp_path, command):
    (folder := tmp_path / "stick").mkdir()
    assert "the disk is full" in run("campaign", command, folder / "out", "--campaign", demo.path)[0]
    assert not list(folder.iterdir())


@pytest.mark.usefixtures("full_disk")
@pytest.mark.parametrize("write", [lab.copy_notebooks, lambda folder: vega.bundle()], ids=["notebooks", "vega"])
def test_a_full_disk_leaves_no_part_of_a_notebook_or_of_the_charts_script(tmp_path, monkeypatch, write):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_: tmp_path)
    monkeypatch.setattr(vega, "_BUILD", "print('script')")
    with pytest.raises(Refusal, match="the disk is full"):
        write(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It takes a device that is always full.")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_redirected_to_a_full_disk_gets_one_message(unbuffered):
    with Path("/dev/full").open("w") as full:
        environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        ended = subprocess.run([COMMAND, "odds", "5b"], stdout=full, stderr=subprocess.PIPE, text=True, env=environment)
    assert (ended.returncode, ended.stderr) == (1, "mechatron: The output could not be written (the disk is full).\n")


def test_exporting_a_campaign_that_is_not_there_creates_nothing(run, tmp_path):
    message, _ = run("campaign", "export", tmp_path / "out.json", "--campaign", tmp_path / "none")
    assert (message.startswith("mechatron: There is no campaign"), list(tmp_path.iterdir())) == (True, [])


@pytest.mark.parametrize("command", [["export", "out.json"], ["import", FIXTURES / "export-1.json"], ["csv", "rolls"]])
@pytest.mark.parametrize("campaign", ["x" * 300, "folder", "empty"], ids=lambda name: name[:6])
def test_a_path_that_is_no_campaign_gets_one_message_and_is_untouched(run, tmp_path, monkeypatch, command, campaign):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    (tmp_path / "empty").touch()
    message, _ = run("campaign", *command, "--campaign", campaign)
    assert message.startswith("mechatron: ")
    assert campaign in message
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["empty", "folder"]
    assert not (tmp_path / "empty").read_bytes()


def test_a_file_name_may_begin_with_a_tilde(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("USERPROFILE", raising=False)  # Windows would look for a user of that name beside it
    monkeypatch.delenv("HOMEPATH", raising=False)
    assert run("campaign", "import", FIXTURES / "export-1.json", "--campaign", "~old.mechatron")[0] == 0
    assert run("campaign", "recap", 1, "--campaign", "~old.mechatron")[0] == 0


def test_half_of_an_emoji_in_an_export_is_refused_or_becomes_a_question_mark(run, tmp_path):
    export = json.loads((FIXTURES / "export-1.json").read_bytes())
    for name, half in ("first", "\ud83e"), ("second", "\udd16"):
        export["journal"][0]["title"] = f"Demo {half} one"
        (tmp_path / f"{name}.json").write_text(json.dumps(export))
    assert run("campaign", "import", tmp_path / "first.json", "--campaign", tmp_path / "first")[0] == 0
    with Campaign(tmp_path / "first") as imported:
        assert imported.journal()[0].title == "Demo ? one"
    assert (
        "not a whole campaign export"
        in run("campaign", "import", tmp_path / "second.json", "--campaign", tmp_path / "new")[0]
    )


def test_a_cache_that_cannot_be_written_gets_one_message(run, tmp_path, monkeypatch):
    (tmp_path / "cache").write_text("in the way")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_: tmp_path / "cache")
    message, _ = run("serve", "--campaign", tmp_path / "game", "--port", 0, "--no-browser")
    assert message.startswith(f"mechatron: {tmp_path / 'cache'}: ")
