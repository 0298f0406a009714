import pytest
from traitlets import TraitError

from mechatron import Refusal
from mechatron.campaign import actions, battle, settlement, zone
from mechatron.collective.zone import Zone
from tests.workbook.user import User
from workbook import widgets
from workbook.pages import CollectivePage, ConflictPage, ZonePage
from workbook.widgets.zone import grid


@pytest.fixture
def user(demo):
    demo.act(actions.EndConflict())
    demo.act(actions.ClearNpcs())
    return User(ZonePage(demo))


def test_the_page_is_the_gms_alone(demo):
    with pytest.raises(Refusal, match="for the GM"):
        ZonePage(demo, player=next(iter(demo.view().scene.robots)))


def test_one_press_explores_a_sector_and_undo_allows_another_roll(user, demo):
    user.type("Environment", "Huge Crater")
    user.press("Explore M13")
    assert demo.view().scene.zone.sector("M13").environment == "Huge Crater"
    user.press("Undo")
    assert "The robots are in M13" in user.text
    user.press("Roll it")
    assert demo.view().scene.zone.sector("M13").environment


def test_notes_stay_text_and_survive_a_reload_before_they_are_saved(user, demo):
    typed = "</textarea><b id='x'>Ark</b>"
    user.type("Notes on M13", typed)
    reloaded = User(ZonePage(demo))
    assert reloaded.html.textarea.text == typed
    reloaded.press("Save the notes")
    assert (demo.view().scene.zone.sector("M13").notes, reloaded.html.select("#x")) == (typed, [])
    assert "limit is 20,000" in reloaded.type("Notes on M13", "x" * 20_001)


@pytest.mark.parametrize("centre", ["A1", "M13", "Z26", "B25"])
def test_the_map_is_full_at_its_edges_and_a_phone_sees_the_centre(centre):
    cells = list(grid.cells(Zone(), centre))
    near = [cell.square for cell in cells if not cell.far]
    assert (len(cells), len(near), centre in near) == (7 * 13, 7 * 7, True)


def test_a_move_shows_its_odds_and_a_monster_is_not_left_alone(user):
    user.press("The battle", "Begin the battle")
    assert "36 dice to 10: 94% to win" in " ".join(user.control("Move to District 1").text.split())
    user.press("Pick none", "MON1")
    assert "MON1 must have a mutant unit with it" in user.text


def test_the_map_and_the_figures_are_corrected_on_the_page(user, demo):
    user.press("The battle", "Correct the figures", "14. Waste Disposal", "Border with 1", "Border with 7", "Defense")
    assert user.use(user.control("Set Mutants · Attack Power"), fields={"value": "5"}) is None
    assert "not a whole number" in user.use(user.control("Set Mutants · Armor"), fields={"value": "lots"})
    rules = demo.view().scene.rules.battle
    assert (rules.neighbors("14"), rules.districts["14"].devs) == (["7", "13", "15"], ("energy", "defense"))
    assert "attackers 42" in user.control("12. Warehouses")["aria-label"]
    user.press("✎ Restore District 1’s borders")
    assert "1" in demo.view().scene.rules.battle.neighbors("14")


def test_a_typed_level_must_be_a_number(user, demo):
    user.press("Settlement", "A Community")
    fields = {"name": "Ark", "food supply": "4", "technology": "-3", "culture": "0", "warfare": "0"}
    assert "Technology: type a whole number" in user.use(user.control("Its name"), fields=fields)
    assert user.use(user.control("Its name"), fields=fields | {"technology": "10"}) is None
    user.press("Begin Compost")
    assert "0 of 4 work points" in user.text


def test_quick_presses_of_a_units_stepper_all_count(user, demo):
    user.press("The battle", "Begin the battle")
    button = user.control("Lower MUT1")
    assert [user.use(button), user.use(button)] == [None, None]
    assert demo.view().scene.battle.unit("MUT1").losses == 2


def test_it_opens_on_the_chapter_that_the_campaign_has_reached(user, demo):
    opened = [ZonePage(demo).parts.tabs.value]
    for action in battle.BeginBattle(), settlement.FoundSettlement(name="Ark"):
        demo.act(action)
        opened.append(ZonePage(demo).parts.tabs.value)
    assert opened == ["travel", "battle", "settlement"]


def test_the_map_follows_the_robots_and_a_note_leads_back_to_its_sector(user, demo):
    demo.act(zone.NoteSector(square="X24", notes="Tracks"))
    demo.act(zone.EnterSector(square="B2"))
    assert (user.page.parts.sector.square, "Sector B2" in user.text) == ("B2", True)
    user.press("X24 Tracks")
    assert user.control("X24, has notes")["aria-pressed"] == "true"


@pytest.mark.parametrize(
    ("kind", "trait", "right", "wrong"),
    [
        ("ZoneMap", "value", "C3", "C99"),
        ("ZoneMap", "environment", "Huge Crater", "Moon"),
        ("ZoneSector", "square", "C3", 7),
        ("BattleMap", "place", "7", "99"),
    ],
)
def test_a_wrong_pick_is_refused_and_leaves_the_old_one(demo, kind, trait, right, wrong):
    widget = getattr(widgets, kind)(demo, **{trait: right})
    with pytest.raises(TraitError):
        setattr(widget, trait, wrong)
    assert getattr(widget, trait) == right


@pytest.mark.parametrize(
    "picks",
    [
        ("Explore M13", "N12", "Look east"),
        ("The battle", "Begin the battle", "3. ", "12. Warehouses", "MUT1"),
        ("The battle", "Correct the figures", "14. Waste Disposal"),
        ("Settlement", "A Community"),
    ],
)
def test_what_is_picked_comes_back_after_a_reload(user, demo, picks):
    user.press(*picks)
    reloaded = User(ZonePage(demo))
    reloaded.page.parts.tabs.value = user.page.parts.tabs.value
    for before, after in zip(user.panels, reloaded.panels, strict=True):
        after.put_back(before._picks)
    assert [panel.html for panel in reloaded.panels] == [panel.html for panel in user.panels]


@pytest.mark.parametrize("kind", [name for name in dir(widgets) if name.startswith(("Battle", "Settlement", "Zone"))])
def test_each_widget_is_blank_in_a_players_seat(demo, kind):
    demo.act(settlement.FoundSettlement(name="Ark"))
    made = getattr(widgets, kind)
    assert (bool(made(demo).html), made(demo.seat("rani")).html) == (True, "")


def stocked(*names):
    return [zone.StockSector(square="B2", name=name) for name in names]


@pytest.mark.parametrize(
    ("tab", "opening", "typed"),
    [
        ("Travel", [zone.EnterSector(square="B2"), *stocked("Acid Rain", "Devourer", "Stun Gun")], set()),
        ("The battle", [battle.BeginBattle(), battle.MoveUnits(markers=["MUT1"], to="1")], set()),
        (
            "Settlement",
            [settlement.FoundSettlement(name="Ark", ark={"technology": 50}), settlement.BeginProject(project="Mine")],
            {"begin_own_project"},
        ),
    ],
)
@pytest.mark.slow
def test_each_kind_of_control_works_as_it_is_offered(user, demo, tab, opening, typed):
    """Only a form that needs something `typed` may refuse."""
    for action in opening:
        demo.act(action)
    start, refused = demo.view().scene, set()
    user.press(tab)
    kinds = {element["data-do"] for element in user.html.select("[data-do]:not([disabled])")}
    for kind in sorted(kinds - {"undo", "use_real_dice", "set_figure"}):
        user.press(tab)
        element = user.html.select_one(f"[data-do={kind}]:not([disabled])")
        if user.use(element, **as_offered(element)):
            refused.add(kind)
        assert not [panel.trouble for panel in user.panels if panel.trouble]
        while demo.view().waiting or demo.view().scene != start:
            demo.undo()
        user.page.close()
        user = User(ZonePage(demo))
    assert len(kinds) > 10
    assert refused == typed


def as_offered(element):
    def value(field):
        return (field.option or field).get("value", "")

    if element.name == "form":
        return {"fields": {field["name"]: value(field) for field in element.select("[name]")}}
    return {} if element.name == "button" else {"value": element.get("type") == "checkbox" or value(element)}


def test_it_draws_in_an_empty_campaign(campaign):
    user = User(ZonePage(campaign))
    user.press("Explore M13", "The battle", "Begin the battle", "Settlement", "Travel")
    assert "Load the demo" in user.text


def test_a_robot_in_a_morass_is_shown_with_its_way_out(user, demo):
    user.press("Explore M13")
    robot = demo.view().scene.robots["rani"]
    demo.act(actions.SaveRobot(id="rani", whole=True, robot=dict(robot) | {"conditions": [{"name": "Sinking"}]}))
    assert "Sinking" in user.text
    user.press(f"Get {robot.name} out")
    assert demo.view().waiting.request.rule == "Pushing"


@pytest.mark.parametrize("page", [CollectivePage, ConflictPage])
def test_every_pass_a_day_button_moves_the_one_clock_and_draws_the_ration(user, demo, page):
    demo.act(actions.Do(id="rani", deed="energy", amount=2))
    User(page(demo)).press("Pass a day")
    scene = demo.view().scene
    assert (scene.setting.hours, scene.sheet("rani").energy) == (24, scene.collective.ration(scene.rules))
