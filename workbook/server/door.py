"""Who a visitor is, and whether they have come to our own address."""

import ipaddress
import socket
from dataclasses import dataclass

import psutil
from tornado.httputil import HTTPServerRequest

from workbook.server.keys import Keys
from workbook.visit import GM

LOOPBACK = "127.0.0.1"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def network_addresses() -> list[str]:
    """This machine's, with the kind that a home router gives out first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    listed = (address for name, addresses in psutil.net_if_addrs().items() if name in up for address in addresses)
    own = [address.address for address in listed if address.family == socket.AF_INET]
    usable = (address for address in own if not is_loopback(address) and not address.startswith("169.254."))
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))


@dataclass(frozen=True)
class Door:
    port: int
    host: str = LOOPBACK  # that the server listens on; empty for all of the machine's addresses
    keys: Keys | None = None  # with none, the table is not shared and every visitor is the GM

    @property
    def cookie_name(self) -> str:
        """A browser sends a host's cookies to all of its ports."""
        return f"mechatron-{self.port}"

    @property
    def addresses(self) -> list[str]:
        """Where the players can reach the server."""
        return [self.url(host) for host in ([self.host] if self.host else network_addresses() or [LOOPBACK])]

    def url(self, host: str = "") -> str:
        host = host or self.host or LOOPBACK
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def seat(self, request: HTTPServerRequest) -> str | None:
        if not self.keys:
            return GM
        cookie = request.cookies.get(self.cookie_name)
        return self.keys.seat_of_cookie(cookie.value) if cookie else None

    def admits(self, request: HTTPServerRequest, seat: str) -> bool:
        """Return whether a request's cookie opens this one seat, which is quicker than finding its seat."""
        cookie = request.cookies.get(self.cookie_name)
        return not self.keys or bool(cookie and self.keys.opens(seat, cookie.value))

    def is_own(self, request: HTTPServerRequest) -> bool:
        """Another site's page must not reach this one, by its own name for our address or from its own origin."""
        name, headers = request.host_name.strip("[]"), request.headers
        known = name in (LOOPBACK, "localhost", self.host.lower() or LOOPBACK)
        if not known and not self.host:
            machine = socket.gethostname().lower()
            known = name in (*network_addresses(), machine, f"{machine}.local")
        embedded = (
            headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and headers.get("Sec-Fetch-Dest") != "document"
        )
        return known and not embedded and headers.get("Origin", f"http://{request.host}") == f"http://{request.host}"
