"""A cell's reply is not missed when it comes just as the server sends something."""

import asyncio

import zmq
import zmq.asyncio
from jupyter_client.session import Session

from workbook.server.client import Client


def test_a_reply_that_comes_just_before_a_send_is_read():
    async def exchange(kernel, ours):
        session = Session()
        channel = Client().shell_channel_class(ours, session)
        waiting = asyncio.ensure_future(channel.get_msg())
        await asyncio.sleep(0.05)
        session.send(kernel, "execute_reply")
        channel.send(session.msg("comm_msg"))
        return await asyncio.wait_for(waiting, 10)

    with (
        zmq.Context() as context,
        context.socket(zmq.PAIR) as kernel,
        zmq.asyncio.Context.shadow(context).socket(zmq.PAIR) as ours,
    ):
        kernel.linger = ours.linger = 0
        kernel.bind("inproc://kernel")
        ours.connect("inproc://kernel")
        assert asyncio.run(exchange(kernel, ours))["msg_type"] == "execute_reply"
