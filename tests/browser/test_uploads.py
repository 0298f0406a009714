import nbformat
from playwright.sync_api import expect

from tests.campaign.test_pictures import noise
from tests.server import Server, patched

ALBUM = """from workbook.parts import markup, uploads
from workbook.parts.panel import control
from workbook.parts.seated import Seated

class Album(Seated):
    @control
    def add(self, value: str):
        uploads.picture_from(self.campaign, value)

    def _render(self):
        self._drawn = markup._templates.from_string('''{% import "parts/pictures.html" as pictures %}
            <section class="plate"><div class="buttons">{{ pictures.picture_field("Add a picture", do("add")) }}</div>
            {% for name in names %}{{ pictures.picture(name, "A scan") }}{% endfor %}</section>
        ''').render(names=self.campaign.pictures())

Album()"""


def test_a_picture_too_large_for_the_websocket_is_uploaded_and_shown(tmp_path, visit):
    def choose(content):
        page.get_by_label("Add a picture").set_input_files({"name": "a.png", "mimeType": "", "buffer": content})

    (folder := tmp_path / "notebooks").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(ALBUM)]), folder / "album.ipynb")
    with Server(tmp_path, patched(tmp_path, "app.PREHEATED = ()"), notebooks=folder) as server:
        page = visit(f"{server.url}/notebooks/album")
        choose(b"%PDF-1.7")
        expect(page.get_by_role("alert")).to_contain_text("This is a PDF")
        scan = noise(side=2100)
        assert len(scan) > 10 * 2**20
        choose(scan)
        expect(page.get_by_alt_text("A scan")).to_have_js_property("naturalWidth", 2000)
        expect(page.locator(".refusal, progress")).to_have_count(0)
    assert not server.errors
