"""The Collective's page and the page of campaigns, in a real browser."""

from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions
from tests.browser.screens import PHONE, button, misfits, press, tab


def test_work_orders_are_compared_and_the_forecast_drawn_on_a_phone(server, visit):
    page = visit(f"{server.url}/collective", PHONE)
    press(page, "End the game session", tab(page, "Forecast"))
    expect(page.locator("figcaption")).to_contain_text("After game session 11, Energy")
    expect(page.locator(".chart .mark-area path")).to_have_count(2)
    assert not misfits(page)
    press(page, tab(page, "Work orders"), "Issue all")
    expect(page.locator(".chart .mark-rect.role-mark path")).to_have_count(8)
    assert not misfits(page)
    press(page, tab(page, "Records"))
    with page.expect_download() as download:
        press(page, "Download the recap")
    assert "game session 1" in download.value.path().read_text(encoding="utf-8")
    press(page, tab(page, "Session"), "Load the demo")
    expect(page.get_by_role("link", name="Go to the conflict")).to_be_visible()
    with Campaign(server.campaign) as campaign:
        campaign.act(actions.EndConflict())
    page.reload()
    expect(button(page, "Start the game session")).to_be_in_viewport(ratio=1)


def test_quick_presses_of_a_gauge_all_count_and_the_forecast_survives_a_reload(server, visit):
    page = visit(f"{server.url}/collective?tab=forecast")
    button(page, "Raise Defense").click(click_count=5)
    expect(page.get_by_role("group", name="Defense")).to_contain_text("55")
    press(page, page.locator(".outlooks button").filter(has_text="Defense"), "Lower the sessions ahead")
    page.reload()
    expect(page.locator("figcaption")).to_contain_text("After game session 9, Defense")


def test_an_open_page_follows_a_switch_and_an_export_comes_back_as_a_new_campaign(server, visit):
    watching, page = visit(f"{server.url}/collective"), visit(f"{server.url}/campaigns")
    press(watching, "End the game session")
    with page.expect_download() as download:
        button(page, "Export it").click()

    page.get_by_label("Name of the new one").fill("<i>Fredag</i>")
    button(page, "Create it").click()
    expect(page.get_by_role("heading", name="<i>Fredag</i>")).to_be_visible()
    expect(watching.get_by_role("heading", name="Game session 1", exact=True)).to_be_visible()

    page.get_by_label("The exported file").set_input_files({"name": "x.json", "mimeType": "text/plain", "buffer": b"{"})
    button(page, "Import it").click()
    expect(page.get_by_role("alert")).to_contain_text("not a whole campaign export")
    page.get_by_label("The exported file").set_input_files(download.value.path())
    button(page, "Import it").click()
    expect(page.get_by_text("Open now: game session 2")).to_be_visible()
    expect(page.get_by_role("button", name="Switch to")).to_have_count(2)
