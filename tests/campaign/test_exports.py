import errno
import json

import pytest

from mechatron import Refusal, limits
from mechatron.campaign import Campaign, Drafts, actions, database, exports
from mechatron.campaign.database import FORMAT
from mechatron.campaign.shelf import default_path
from tests.table import FIXTURES, RANI_FILE
from workbook.shelf import Shelf


@pytest.fixture
def export(waiting):
    waiting.rename("Ours")
    waiting.remember("notes", "Plans")
    Drafts(waiting).edit("new", lambda sheet, party: sheet.but(name="Half"))
    return exports.dumps(waiting)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_everything_comes_back_down_to_the_roll_that_is_waiting(waiting, export, tmp_path, encoding):
    exports.restore(export.decode().encode(encoding), tmp_path / "elsewhere" / "new.mechatron")
    with Campaign(tmp_path / "elsewhere" / "new.mechatron") as new:
        assert (exports.dumps(new), new.view(), new.history("rani")) == (
            export,
            waiting.view(),
            waiting.history("rani"),
        )


def test_an_export_that_an_editor_has_laid_out_and_sorted_comes_back_the_same(waiting, export, tmp_path):
    tidied = json.dumps(json.loads(export), indent=2, sort_keys=True).replace("\n", "\r\n")
    exports.restore(tidied.encode(), tmp_path / "new.mechatron")
    with Campaign(tmp_path / "new.mechatron") as new:
        assert new.view() == waiting.view()


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_the_sample_export_of_each_format_opens(tmp_path, version):
    exports.restore((FIXTURES / f"export-{version}.json").read_bytes(), tmp_path / "new")
    with Campaign(tmp_path / "new") as campaign:
        assert campaign.view().scene.robots["rani"].name == "Rani NON-836"
        assert campaign.view().waiting.request.options
        assert [campaign.picture(name)[8:12] for name in campaign.pictures()] == [b"WEBP"] * (version > 1)


def test_the_game_goes_on_during_an_export_which_has_the_moment_at_which_it_began(
    campaign, path, tmp_path, monkeypatch
):
    monkeypatch.setattr(database, "BATCH", 1)
    before, lines = campaign.view(), []
    with Campaign(path) as rival:
        rival._store._db.execute("PRAGMA busy_timeout = 0")  # so that a lock which is kept refuses it
        for energy, line in enumerate(exports._lines(campaign)):
            lines.append(line)
            rival.act(actions.SetPool(energy=energy))
        for energy, _ in enumerate(campaign.stream(1)):
            rival.act(actions.SetPool(energy=energy))
    exports.restore(b"".join(lines), tmp_path / "new")
    with Campaign(tmp_path / "new") as new:
        assert new.view() == before


def test_an_export_on_a_full_disk_leaves_nothing_and_can_be_tried_again(campaign, tmp_path, monkeypatch):
    def full(campaign):
        yield b"{"
        raise OSError(errno.ENOSPC, "No space left on device")

    (folder := tmp_path / "out").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(exports, "_lines", full)
        with pytest.raises(Refusal, match="the disk is full"):
            exports.write(campaign, folder / "ours.json")
    assert not list(folder.iterdir())
    exports.write(campaign, folder / "ours.json")
    assert (folder / "ours.json").read_bytes() == exports.dumps(campaign)


def test_an_export_over_the_limit_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "huge.json").open("w+b") as file:
        file.truncate(limits.EXPORT_BYTES + 1)
        with pytest.raises(Refusal, match="500 MB"):
            exports.restore(file, tmp_path / "new")


def edited(change):
    def edit(content):
        change(document := json.loads(content))
        return json.dumps(document).encode()

    return edit


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-200], "not a whole campaign export"),
        (lambda content: b"", "not a whole campaign export"),
        (lambda content: b"[" * 10**6, "not a whole campaign export"),
        (lambda content: RANI_FILE.read_bytes(), "imported in the Workshop"),
        (lambda content: (FIXTURES / "campaign-1.mechatron").read_bytes(), "needs no import"),
        (edited(lambda document: document.update(format=3)), "newer workbook"),
        (edited(lambda document: document["journal"].pop(0)), "entry 1 of its journal"),
        (edited(lambda document: document["journal"][1].pop("title")), "journal.1.title"),
        (edited(lambda document: document["documents"]["robot/rani"].update(energy=9)), "does not lead to"),
        (edited(lambda document: document["journal"][0]["notes"][0].update(kind="?")), "entry 1 of its journal"),
        (edited(lambda document: document.pop("documents")), "damaged"),
        (edited(lambda document: document["desk"].update(pending=7)), "cannot be read|damaged"),
        (edited(lambda document: document["desk"].update({"page/drafts": {"changes": {"x": {"xp": -1}}}})), "damaged"),
    ],
)
def test_a_bad_export_is_refused_and_leaves_nothing(export, tmp_path, spoil, cause):
    (folder := tmp_path / "shelf").mkdir()
    with pytest.raises(Refusal, match=cause):
        exports.restore(spoil(export), folder / "new.mechatron")
    assert not list(folder.iterdir())


def test_an_import_never_overwrites(export, path):
    with pytest.raises(Refusal, match="never overwrites"):
        exports.restore(export, path)


def test_the_campaign_that_was_switched_to_is_the_next_default(tmp_path, monkeypatch):
    monkeypatch.delenv("MECHATRON_CAMPAIGN", raising=False)
    monkeypatch.setattr("mechatron.campaign.shelf.home", lambda: tmp_path)
    shelf, paths = Shelf(tmp_path), []
    for _ in range(2):
        paths.append(shelf.free_path("../Fredag: Åsa’s"))
        paths[-1].touch()
    shelf.remember(paths[1])
    assert [path.name for path in paths] == ["Fredag-Åsa-s.mechatron", "Fredag-Åsa-s-2.mechatron"]
    assert default_path() == paths[1]
