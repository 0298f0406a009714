import ipywidgets
import pytest
from traitlets import TraitError

from mechatron.campaign import house_rules, story
from mechatron.rulebook import book
from tests.workbook.user import User
from workbook.pages import RulesPage
from workbook.widgets import HouseRulesEditor, RuleArticle, RuleBrowser
from workbook.widgets.rules.place import Place

NPC = next(iter(book().npcs))


def headings(widget):
    return [heading.text for heading in User(widget).html.select("article h2")]


def test_an_articles_rule_is_linked_both_ways(campaign):
    article, box = RuleArticle("Falling", campaign), ipywidgets.Text()
    ipywidgets.link((article, "rule"), (box, "value"))
    box.value = "jetpack"
    assert headings(article) == ["Jetpack"]
    article.rule = "Armor"
    assert (box.value, headings(article)) == ("Armor", ["Armor"])


def test_an_unknown_rule_is_refused_and_leaves_the_old_one(campaign):
    article = RuleArticle("Falling", campaign)
    with pytest.raises(TraitError, match="Did you mean “Overheating”"):
        article.rule = "Overheet"
    assert headings(article) == ["Falling"]


def test_two_articles_follow_a_figure_that_is_changed_in_one(campaign):
    one, other = User(RuleArticle("Falling", campaign)), User(RuleArticle("Falling", campaign))
    assert one.use(one.control("Set Shortest fall"), fields={"value": "5"}) is None
    assert other.html.select_one("span.changed").text == "5 yards✎"


def test_an_articles_links_leave_it_on_its_rule(campaign):
    link = User(RuleArticle("Falling", campaign)).html.find("a", string="armor")
    assert link.attrs == {"href": "/rules?rule=Armor", "target": "mechatron-rules"}


@pytest.mark.parametrize("name", ["Razorback", NPC])
def test_to_a_player_a_secret_stat_block_is_like_one_that_does_not_exist(campaign, name):
    article = RuleArticle(name, campaign.seat("rani"), spoilers=True)
    assert article.html.replace(name, "Nobody") == RuleArticle("Nobody", campaign.seat("rani")).html
    campaign.act(story.RevealStatBlock(name=name, revealed=True))
    article.follow()
    assert headings(article) == [name]
    assert not User(article).html.select("[data-do]")


def test_spoilers_show_a_player_nothing_more(campaign):
    seat = campaign.seat("rani")
    assert RuleBrowser(seat, spoilers=True).html == RuleBrowser(seat).html


def test_a_browsers_place_is_set_from_a_cell_and_by_its_links(campaign):
    browser, other = RuleBrowser(campaign, place=Place(rule="Falling")), RuleBrowser(campaign)
    User(browser).press("armor")
    assert (browser.place, other.place) == (Place(rule="Armor"), Place())
    with pytest.raises(TraitError):
        browser.place = "Falling"
    other.put_back(browser._picks)
    assert headings(other) == ["Armor"]


def test_a_browser_has_a_house_rules_tab_only_while_an_editor_fills_it(campaign):
    browser = RuleBrowser(campaign, place=Place(rule="Jetpack"))
    offered = ["House rules", "Make a homebrew copy"]
    assert [words for words in offered if words in browser.html] == []
    editor = HouseRulesEditor(campaign, browser=browser)
    assert ([words for words in offered if words in browser.html], editor.html) == (offered, "")
    User(browser).press("House rules")
    assert "Assumed figures" in editor.html
    editor.close()
    assert [tab.text for tab in User(browser).html.select(".tabs a")] == ["Index", "Tables", "Rulings"]


def test_an_editor_alone_makes_homebrew_and_stays_in_the_house_rules(campaign):
    user = User(HouseRulesEditor(campaign))
    user.press("Homebrew", "+ Module")
    user.type("Name", "Zap")
    user.press("Save")
    assert campaign.view().scene.rules.house_rules.entries == [("modules", "Zap")]
    assert user.html.find("a", string="Zap")["target"] == "mechatron-rules"


def test_a_player_is_sent_nothing_of_the_editor_and_can_change_nothing(campaign):
    campaign.act(house_rules.SaveHomebrew(catalogue="bestiary", name="Baron", entry={"attributes": {"servos": 5}}))
    editor = HouseRulesEditor(campaign.seat("rani"), place=Place(tab="house", part="homebrew"))
    assert editor.html == ""
    assert User(editor).send("remove", catalogue="bestiary", name="Baron") == "That is for the GM."


def test_a_reload_keeps_the_search_for_a_figure_and_folds_the_spoilers_away(campaign, monkeypatch):
    monkeypatch.setenv("QUERY_STRING", "tab=house&part=figures")
    before, after = User(RulesPage(campaign)), User(RulesPage(campaign))
    before.type("Find a figure", "aim bonus")
    before.type("Show the campaign’s NPCs", True)
    before.press("Index")  # the address says where the reader is, whatever was picked later
    for old, new in zip(before.panels, after.panels, strict=True):
        new.put_back(old._picks)
    assert after.control("Set Aim bonus")
    assert [panel.spoilers for panel in (*before.panels, *after.panels)] == [True, True, False, False]
