"""What the server answers, and to whom."""

import logging
import mimetypes
import re
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from tornado import httputil, web
from voila.app import Voila
from voila.shutdown_kernel_handler import VoilaShutdownKernelHandler
from voila.tornado.handler import TornadoVoilaHandler

from mechatron import Refusal
from mechatron.campaign import Campaign
from workbook import vega, visit
from workbook.server import plain
from workbook.server.campaigns import Campaigns, Import, Requests
from workbook.server.door import PAGES, Door, pages_for
from workbook.server.kernels import LAST_WORDS_SECONDS, Kernels, Lender

ASSETS = Path(__file__).parent / "assets"
PING_MILLISECONDS = 10_000
_OF_A_KERNEL = ("/api/kernels/", "/voila/api/shutdown/")
# Of Voilà's own routes, those that a page needs. The others list, run or fetch any file.
_KEPT = ("/api/kernels/", "/voila/static", "/voila/templates", "/voila/labextensions", "/voila/api/themes")


class Site(web.Application):
    def __init__(self, voila: Voila, campaign: Campaign, door: Door) -> None:
        notebooks = {
            "template_paths": voila.template_paths,
            "config": voila.config,
            "voila_configuration": voila.voila_configuration,
        }
        settings = voila.init_settings()
        self.door, self.kernels = door, Kernels(voila.kernel_manager)
        settings |= {
            "campaign": campaign,
            "door": door,
            "kernels": self.kernels,
            "compress_response": True,
            "headers": plain.HEADERS,
            "allow_remote_access": True,  # `Door` checks the Host
            "default_handler_class": plain.Refused,
            "default_handler_args": {"status": 404, "why": "There is no such page."},
            "ws_ping_interval": PING_MILLISECONDS,
            "ws_ping_timeout": 3.5 * PING_MILLISECONDS,  # counted from the last pong, so it must span several pings
            "log_function": lambda handler: None,
        }
        # Tornado reads those two as well, as seconds, and warns of a timeout that only Jupyter's own pings use.
        logging.getLogger("tornado.general").addFilter(lambda record: "websocket_ping_timeout" not in str(record.msg))
        # On Windows these come from the registry, where a script is often plain text, which a browser will not run.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        shelf = {"requests": Requests()}
        routes: list[Any] = [
            ("/", plain.Home),
            ("/join/(.*)", plain.Join),
            ("/campaigns", Campaigns, shelf),
            ("/campaigns/import", Import, shelf),
            ("/waking", plain.Waking),
            (f"/({'|'.join(PAGES)})/?", Notebook, notebooks),
            ("/voila/api/shutdown/([^/]*)", Leaving),
            ("/assets/workbook.css", plain.Stylesheet),
            ("/assets/vega.js()", web.StaticFileHandler, {"path": vega.bundle()}),
            ("/assets/(.*)", web.StaticFileHandler, {"path": ASSETS}),
            *(route for route in voila.init_handlers() if route[0].startswith(_KEPT)),
        ]
        super().__init__(routes, **settings)

    async def open(self, campaign: Campaign, door: Door) -> None:
        """Serve another campaign. Each open page loses its kernel, and so reloads."""
        self.door = door
        self.settings |= {"campaign": campaign, "door": door}
        await self.kernels.stop_the_barred()

    def find_handler(self, request: httputil.HTTPServerRequest, **options: Any) -> Any:
        if refusal := self._refusal(request):
            return self.get_handler_delegate(request, plain.Refused, dict(zip(("status", "why"), refusal, strict=True)))
        return super().find_handler(request, **options)

    def _refusal(self, request: httputil.HTTPServerRequest) -> tuple[int, str] | None:
        """Every request passes here, websockets too."""
        if not self.door.is_own(request):
            return 403, "The workbook only answers at its own address."
        if request.path.startswith("/join/"):
            return None
        if not (seat := self.door.seat(request)):
            return 403, plain.NO_KEY
        if (
            (page := request.path.strip("/").partition("/")[0]) in (*PAGES, "campaigns")
            and seat != visit.GM
            and page not in pages_for(seat)
        ):
            return 403, "That page is not for this key."
        kernel = re.match(f"(?:{'|'.join(_OF_A_KERNEL)})([^/]*)", request.path)
        if kernel and not self.kernels.belongs(unquote(kernel[1]), seat):
            return 404, "There is no such page."
        request.headers[visit.SEAT_HEADER] = quote(seat)  # in place of any that the visitor sent
        request.headers[visit.CAMPAIGN_HEADER] = _header(self.settings["campaign"])
        return None


def _header(campaign: Campaign) -> str:
    return quote(bytes(campaign.path.absolute()))


class Notebook(TornadoVoilaHandler):
    _lender: Lender | None = None

    @property
    def kernel_manager(self) -> Any:
        return self._lender or super().kernel_manager

    @property
    def _seat(self) -> str:
        return unquote(self.request.headers[visit.SEAT_HEADER])

    def _is_admitted(self) -> bool:
        """Return whether the same request would still be let in to the same campaign."""
        door: Door = self.settings["door"]
        same = self.request.headers[visit.CAMPAIGN_HEADER] == _header(self.settings["campaign"])
        return same and door.admits(self.request, self._seat)

    async def get(self, name: str) -> None:
        self.xsrf_token  # noqa: B018 - sets the cookie without which a closing page cannot stop its kernel
        try:
            self.settings["campaign"].check_in_place()  # or the page would start an empty one there
            with self.settings["kernels"].opening(self._seat, self._is_admitted) as self._lender:
                await super().get(f"{name}.ipynb")
        except Refusal as refusal:
            plain.refuse(self, 503, str(refusal))

    async def get_generator(self, path: str) -> AsyncIterator[str]:
        """Voilà would send heartbeats for ever to a page whose kernel has died on the way."""
        async for html in super().get_generator(path):
            yield html
            if self._lender and await self._lender.has_lost_its_kernel():
                yield "<script>location.reload()</script>"
                return

    def write_error(self, status_code: int, **details: Any) -> None:
        plain.refuse(self, status_code, "This page could not be started. Reload to try again.")


class Leaving(VoilaShutdownKernelHandler):
    """Where a page says that it is closing."""

    async def post(self, id: str) -> None:
        await self.settings["kernels"].stop(id, after=LAST_WORDS_SECONDS)
        self.set_status(204)
