"""The server's connection to a kernel while it runs a notebook's cells."""

from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from traitlets import Type


class Channel(AsyncZMQSocketChannel):
    def send(self, msg: dict[str, Any]) -> None:
        """Send a message, and then look for any that has come.

        Jupyter sends behind asyncio's back, which uses up ZeroMQ's one signal that there is something to read.
        An `Output` widget makes the server send while it waits for a cell's reply, so a page with `interact` could
        load for ever.
        """
        super().send(msg)
        self.socket.get(zmq.EVENTS)


class Client(AsyncKernelClient):
    shell_channel_class = Type(Channel)
