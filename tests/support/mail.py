"""A real SMTP server on this machine. Import the `mailbox` fixture, and give its settings to `overrides`:

@pytest.fixture
def overrides(mailbox):
    return mailbox.settings
"""

import asyncio
import re
import socket
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import SMTP


class Mailbox:
    """`mails` are EmailMessages, each with `recipients`, its envelope's. `options` go to aiosmtpd."""

    def __init__(self, *, tls=None, **options):
        self.mails = []
        # Replies that the next RCPT commands get instead of an acceptance.
        self.refusals = []
        self._tls, self._options = tls, options
        self._arrived = asyncio.Condition()
        self._server = None
        self._socket = self._bind(0)
        self.port = self._socket.getsockname()[1]

    @property
    def settings(self):
        return {
            "smtp_host": "127.0.0.1",
            "smtp_port": self.port,
            "smtp_from": "Relevo <relevo@example.com>",
            "notice_retry_seconds": 0.05,
        }

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        self.stop()
        self._socket.close()

    async def start(self):
        self._server = await asyncio.get_running_loop().create_server(
            lambda: SMTP(self, hostname="mailbox", **self._options), sock=self._socket, ssl=self._tls
        )

    def stop(self):
        """Connections are refused until `start`. The port stays ours."""
        if self._server:
            self._server.close()
            self._server, self._socket = None, self._bind(self.port)

    async def wait_for(self, count=1, timeout=60):
        async with asyncio.timeout(timeout), self._arrived:
            await self._arrived.wait_for(lambda: len(self.mails) >= count)
        return list(self.mails)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        mail.recipients = envelope.rcpt_tos
        async with self._arrived:
            self.mails.append(mail)
            self._arrived.notify_all()
        return "250 OK"

    @staticmethod
    def _bind(port):
        bound = socket.socket()
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind(("127.0.0.1", port))
        return bound


@pytest.fixture
async def mailbox():
    async with Mailbox() as mailbox:
        yield mailbox


def text_of(mail):
    return mail.get_content().replace("\r\n", "\n")


def links_in(mail, containing=""):
    return [link for link in re.findall(r"https?://\S+", text_of(mail)) if containing in link]
