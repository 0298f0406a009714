from playwright.sync_api import expect

from tests.browser.screens import PHONE, misfits, press


def link(page, name):
    return page.get_by_role("link", name=name).first


def test_a_gm_looks_up_a_rule_corrects_it_brews_a_weapon_and_moves_it_all_by_file(server, visit, tmp_path):
    page = visit(f"{server.url}/rules?rule=GM%E2%80%99s%20call", PHONE)
    title = page.locator("article h2").first
    expect(title).to_have_text("GM’s call")

    page.get_by_label("Search the rules").press_sequentially("faling")
    expect(page.locator(".results b").first).to_have_text("Falling")
    page.keyboard.press("Enter")
    expect(title).to_have_text("Falling")
    press(page, link(page, "armor"))
    expect(title).to_have_text("Armor")
    page.go_back()
    expect(title).to_have_text("Falling")

    page.get_by_text("Change its figures").click()
    height = page.get_by_role("textbox", name="Shortest fall")
    height.fill("999")
    height.press("Enter")
    expect(page.locator(".editor .refusal")).to_contain_text("the limit is 100")
    height.fill("5")
    height.press("Enter")
    expect(page.locator("span.changed")).to_have_text("5 yards✎")
    assert misfits(page) == []
    press(page, "Undo")
    expect(height).to_have_value("3")
    press(page, "Redo")

    press(page, link(page, "House rules"))
    press(page, link(page, "Homebrew"))
    press(page, link(page, "+ Weapon"))
    page.get_by_label("Name").fill("Arc <b>Lance</b>")
    page.get_by_label("Damage", exact=True).fill("4")
    page.get_by_role("combobox", name="Range", exact=True).select_option("Near")
    expect(page.locator(".preview .tiles")).to_contain_text("Damage4RangeNear")
    assert misfits(page) == []
    press(page, "Save to the campaign")
    expect(page).to_have_url(f"{server.url}/rules?rule=Arc+%3Cb%3ELance%3C%2Fb%3E")
    expect(title).to_have_text("Arc <b>Lance</b>")
    expect(title).to_be_in_viewport()

    press(page, link(page, "House rules"))
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    exported = file.read_text(encoding="utf-8")
    for pushes, shown in ("-1", "figures.sheet.pushes: the least is 0"), ("2", "2 figures and 1 piece of homebrew"):
        file.write_text(f"{exported}\n[figures.sheet]\npushes = {pushes}\n", encoding="utf-8-sig", newline="\r\n")
        page.get_by_label("Import a file").set_input_files(file)
        expect(page.locator("aside")).to_contain_text(shown)

    for tab in "House rules", "Rulings", "Tables", "Index":
        press(page, link(page, tab))
        expect(link(page, tab)).to_be_focused()
        assert misfits(page) == []
