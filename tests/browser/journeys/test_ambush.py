"""An ambush in three places, from hiding to the loot, with a GM, two phones and the display."""

from playwright.sync_api import expect

from mechatron.adventure import shipped
from mechatron.campaign import DISPLAY, Campaign, scenes, story
from mechatron.dice import Dice, Kind
from tests.browser.screens import PHONE, calls, misfits, press, type_dice
from tests.browser.traffic import Traffic
from tests.server import Server, patched

LAPTOP, TV = {"width": 1440, "height": 900}, {"width": 1920, "height": 1080}
INITIATIVE = {"Brandt": 6, "Rani": 5, "Hover": 4, "Storage": 3, "Odile": 2, "Sprocket": 1}


class Table:
    """The four screens, and the campaign, which is read only to know whose dice are wanted."""

    def __init__(self, server, visit, campaign):
        self.campaign, self.heard = campaign, {seat: Traffic() for seat in ("brandt", "rani", DISPLAY)}
        self.gm = visit(server.printed, LAPTOP)
        self.gm.goto(f"{server.url}/gm")
        self.phones = {id: visit(server.link(id), PHONE, self.heard[id]) for id in ("brandt", "rani")}
        self.display = visit(server.link(DISPLAY), TV, self.heard[DISPLAY])
        self.others = [*self.phones.values(), self.display]
        for page in self.others:
            expect(page.locator(".clocks")).to_be_visible()

    @property
    def scene(self):
        return self.campaign.view().scene

    def look(self, step):
        assert [misfits(page) for page in (self.gm, *self.phones.values())] == [[], [], []], step
        assert self.display.evaluate("document.documentElement.scrollHeight <= innerHeight"), step

    def all_see(self, name, place):
        for page in self.gm, *self.others:
            expect(page.locator(f"[data-area='{place}']")).to_contain_text(name)

    def answer(self):
        """Type the dice and take each plain choice on the screen of whoever is asked. Only what decides succeeds."""
        while waiting := self.campaign.view().waiting:
            page, request = self.phones.get(waiting.player, self.gm), waiting.request
            revision = self.campaign.seat(None if page is self.gm else waiting.player).view().revision
            asking = page.locator(f"[data-moment='{revision}'] [data-key=waiting]")
            asking.wait_for()
            if not isinstance(request, Dice):
                keep = asking.get_by_role("button", name="Keep the roll")
                press(page, keep if keep.count() else asking.locator("button[data-do]").first)
                continue
            typed = {dice.key: [3] * count for dice, count in request.handfuls.items()}
            if request.why == "Initiative":
                typed = {key: [INITIATIVE[request.who.split()[0]]] * len(faces) for key, faces in typed.items()}
            elif request.role == "decides":
                typed[Kind.BASE][0] = 6
            type_dice(page, **{key: " ".join(map(str, faces)) for key, faces in typed.items()})


def spring(table):
    gm = table.gm
    gm.get_by_label("We roll real dice").check()
    press(gm, "Play Stocktaking")
    expect(gm.locator(".piece.unseen")).to_have_count(4)
    table.look("hidden")
    assert not any(heard.holding(["Hover Drone", "Storage Robot", "top shelf"]) for heard in table.heard.values())

    press(gm, "Spring the ambush")
    expect(gm.locator("[data-key=waiting]")).to_contain_text("Scan")
    table.look("first roll")
    table.answer()
    table.all_see("Storage", "the pallets")
    table.all_see("Drone", "the top shelf")
    assert table.scene.fight.turn == 0
    table.look("sprung")

    press(gm, "Play all 4 NPCs")
    table.look("under fire")
    table.answer()
    calls(table.phones["brandt"], "Your turn")
    assert any(sheet.health == "hurt" for sheet in table.scene.sheets)
    table.look("after the volley")


def fight_back(table):
    gm, brandt, rani = table.gm, *table.phones.values()
    press(brandt, "What should I do?")
    expect(brandt.locator(".best-moves li").first).to_contain_text("%")
    table.look("advice")
    press(brandt, brandt.locator(".best-moves li button").first)
    table.answer()
    for page in table.others:
        expect(page.locator(".piece.foe:not(.unhurt)")).to_have_count(1)
        expect(page.locator(".piece.foe .vigor")).to_have_count(0)
    table.look("a hit")
    press(brandt, "Next")

    calls(rani, "Your turn")
    press(rani, "Go to the pallets")
    table.all_see("Rani", "the pallets")
    gm.get_by_label("Show players").check()
    expect(table.display.locator(".win-chance")).to_contain_text("%")
    table.look("moved")
    press(rani, "Next")

    gm.locator(".piece[data-key=odile]").drag_to(gm.locator("[data-area='the top shelf']"))
    table.all_see("Odile", "the top shelf")
    press(gm, gm.locator(".whole-turn button").first)
    table.answer()
    press(gm, "Select", "All enemies")
    gm.get_by_label("Tag", exact=True).fill("on fire")
    gm.get_by_label("Turns", exact=True).fill("2")
    press(gm, "Tag players see it")
    expect(table.display.locator(".piece.foe").first).to_contain_text("on fire")
    table.look("tagged")


def win(table):
    gm = table.gm
    gm.get_by_label("We roll real dice").uncheck()
    gm.get_by_label("Damage, yards or Blast Power").fill("60")
    press(gm, "Damage points")
    table.answer()
    expect(gm.locator(".decided")).to_contain_text("The fight is won")
    expect(table.display.locator(".piece.foe.down")).to_have_count(4)
    table.look("won")
    press(gm, gm.locator(".decided button"))
    expect(gm.locator(".aftermath")).to_contain_text("Go to The meter gate")
    expect(table.display.locator(".arena")).to_have_count(0)
    table.look("afterwards")


def test_an_ambush_in_three_places(tmp_path, visit):
    server = Server(tmp_path, patched(tmp_path, "app.PREHEATED = ()"), share=True)
    with Campaign(server.campaign) as campaign:
        campaign.act(story.BeginFirstEvening.new())
        campaign.act(scenes.SetScene.of(shipped()["Forty Missing Lamps"], "Warehouse 88"))
        with server:
            table = Table(server, visit, campaign)
            spring(table)
            fight_back(table)
            win(table)
    assert server.errors == ""
