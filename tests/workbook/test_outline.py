import json

import pytest

from mechatron.adventure import Check, Effects, shipped
from tests.adventure.samples import FILE, TEXT, illustrated, png, zipped
from tests.workbook.test_cli import run  # noqa: F401 - a fixture
from workbook.outline import check_in_words, effects_in_words, outline_text


@pytest.fixture
def adventure(run):  # noqa: F811
    return lambda *arguments: run("adventure", *arguments)


def test_the_outline_of_a_file(adventure):
    status, out = adventure(FILE)
    assert not status
    for words in "2 Guard Robot", "Infiltrate −1", "Alarm moves on by 1", "Move or fall 4 yards", "label (a keepsake)":
        assert words in out


def test_json_has_a_cast_and_checks_for_every_scene(adventure, tmp_path):
    text = illustrated().replace("2 E-Pack", "Laser Rilfe")
    (file := tmp_path / "a.zip").write_bytes(zipped({"a.toml": text, "bay.png": png()}).getvalue())
    outline = json.loads(adventure(file, "--json")[1])
    assert outline["title"] == "Night Shift"
    assert [(scene["cast"], len(scene["checks"])) for scene in outline["scenes"]] == [(["2 Guard Robot"], 1), ([], 1)]
    (remark,) = outline["remarks"]
    assert remark.endswith("Did you mean Laser Rifle?")


@pytest.mark.parametrize("name", ["The Rebel Construct", "rebel construct", "the-rebel-construct.toml"])
def test_one_of_ours_by_name(adventure, name):
    assert json.loads(adventure(name, "--json")[1])["title"] == "The Rebel Construct"


def test_bad_input_names_its_cause(adventure, tmp_path):
    assert all(title in adventure("nonesuch")[0] for title in shipped())
    assert "is a folder" in adventure(tmp_path)[0]
    assert "no adventure" in adventure("~nobody-at-all/a.toml")[0]
    (file := tmp_path / "a.toml").write_text(TEXT.replace("Guard", "Gourd"), encoding="utf-8")
    message, out = adventure(file, "--json")
    assert ("2 mistakes" in message, out) == (True, "")


def test_each_of_ours_has_an_outline():
    for each in shipped().values():
        outline = outline_text(each)
        assert all(f". {scene.name}" in outline for scene in each.scenes)


def test_every_key_of_an_effect_changes_its_words():
    words = {"avoid": "Move", "virus": "V", "phenomenon": "P", "drug": "D", "condition": "C", "item": "I", "clock": "K"}
    others = {"cause": "fire", "attribute": "servos", "module": "random", "start": ["S"], "stop": ["T"]}
    flags = dict.fromkeys(["ignores_armor", "ration", "dark"], True)
    table = dict.fromkeys(Effects.model_fields.keys() - {"assumed"}, 2) | words | others | flags
    whole = effects_in_words(Effects(**table))
    for key in table:
        assert effects_in_words(Effects(**{other: table[other] for other in table if other != key})) != whole
        assert "(assumed)" in " ".join(effects_in_words(Effects(**table, assumed=[key])))


def test_wording():
    effects = Effects(avoid="Move", avoid_modification=1, damage="D6", condition="Prone", clock="Flood", by=-1)
    assert effects_in_words(effects) == ["Move +1 or D6 damage and Prone", "Flood moves back by 1"]
    assert check_in_words(Check(program="Infiltrate", against="Bo", resists="Scan")) == "Infiltrate against Bo’s Scan"
