"""The workbook's addresses under JupyterLab, so that links between pages work there as they do when published."""

from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.filemanager import AsyncFileContentsManager
from jupyter_server.utils import url_path_join
from nbformat import NotebookNode
from tornado import web
from voila.configuration import VoilaConfiguration
from voila.paths import collect_template_paths
from voila.server_extension import load_jupyter_server_extension
from voila.tornado.handler import TornadoVoilaHandler

from workbook.lab.copies import NOTEBOOKS
from workbook.server.menu import PAGES

SHARE = Path(__file__).with_name("share")  # must be on Jupyter's path, for the template
TEMPLATE = "offline"
_ENDING = r"(?:\.ipynb)?/?"  # a notebook links to another by its file name


def add_to(server: ServerApp) -> None:
    """Answer `/rules` and its fellows with our pages, and `/notebooks/NAME` with the user's notebook of that name."""
    if "voila_jinja2_env" not in server.web_app.settings:  # Jupyter's configuration may not have switched Voilà on
        load_jupyter_server_extension(server)
    server.web_app.settings["mathjax_url"] = ""  # as under `voila`: the bundled one is used, and not a CDN's
    voila = {
        "config": server.config,
        "template_paths": collect_template_paths(["voila", "nbconvert"], TEMPLATE),
        "voila_configuration": VoilaConfiguration(parent=server),
    }
    pages = {
        "folder": AsyncFileContentsManager(root_dir=str(NOTEBOOKS), log=server.log),
        "voila_configuration": VoilaConfiguration(parent=server, prelaunch_hook=_only_the_title),
    }
    routes = [
        (f"/({'|'.join(PAGES)}){_ENDING}", Rendered, voila | pages),
        (f"/notebooks{_ENDING}", web.RedirectHandler, {"url": server.default_url, "permanent": False}),
        (f"/campaigns{_ENDING}", OnlyWhenServed, {}),
        (f"/notebooks/([^/]+?){_ENDING}", Rendered, voila | {"folder": server.contents_manager}),
    ]
    server.web_app.add_handlers(".*$", [(url_path_join(server.base_url, path), *rest) for path, *rest in routes])


def _only_the_title(handler: object, notebook: NotebookNode, cwd: str) -> None:
    """Leave out the prose between a page's cells, which is about their code."""
    notebook.cells[1:] = [cell for cell in notebook.cells[1:] if cell.cell_type == "code"]


class Rendered(TornadoVoilaHandler):
    """A notebook run by Voilà with its code hidden, for whoever has JupyterLab's token."""

    def initialize(self, folder: object, **options: Any) -> None:
        super().initialize(**options)
        self._folder = folder

    @property
    def contents_manager(self) -> object:
        return self._folder

    @web.authenticated
    async def get(self, name: str) -> None:
        self.xsrf_token  # noqa: B018 - sets the cookie without which a closing page cannot stop its kernel
        await super().get(f"{name}.ipynb")

    def write_error(self, status_code: int, **details: Any) -> None:
        """Voilà's own error page would link to a CDN."""
        missing = "There is no notebook of that name in your folder."
        _say(self, missing if status_code == 404 else "This notebook could not be run. Open it in JupyterLab.")


class OnlyWhenServed(JupyterHandler):
    """The page that switches campaigns, which is no notebook."""

    @web.authenticated
    def get(self) -> None:
        _say(
            self,
            "Campaigns are listed, switched and imported in the web app, which `mechatron serve` starts.\n"
            "To use another one in JupyterLab, start it again with `mechatron lab --campaign FILE`.",
        )


def _say(handler: web.RequestHandler, text: str) -> None:
    handler.set_header("Content-Type", "text/plain; charset=utf-8")
    handler.finish(text)
