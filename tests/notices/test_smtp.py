"""The mail client against real SMTP servers on this machine."""

import ssl
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from infra import mail as smtp
from infra.errors import Forbidden, Unavailable
from infra.mail import Mail, MailRefused, check_mail, security_of, send_mail
from infra.settings import Settings
from tests.sources.test_tls import AUTHORITY, STRANGER, certificate, pem
from tests.support.mail import Mailbox, text_of

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")


def letter(to="ana@example.com", subject="Hola", text="Texto"):
    return Mail(uuid4(), to, subject, text, datetime.now(UTC))


class Door:
    def __init__(self):
        self.tried = []

    def __call__(self, server, session, envelope, mechanism, given):
        self.tried.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=given.password == b"the right one", handled=False)


@pytest.fixture
def files(tmp_path):
    issued, key = certificate("localhost", AUTHORITY)
    (tmp_path / "server").write_bytes(
        issued.public_bytes(Encoding.PEM) + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    (tmp_path / "ours").write_text(pem(AUTHORITY))
    (tmp_path / "other").write_text(pem(STRANGER))
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbfthe right one\r\n")
    (tmp_path / "wrong").write_text("another")
    return tmp_path


@pytest.mark.parametrize("security", ["starttls", "tls"])
async def test_the_password_goes_only_to_a_server_whose_certificate_is_right(files, security):
    context, door = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Door()
    context.load_cert_chain(files / "server")
    options = {"tls": context, "auth_require_tls": False} if security == "tls" else {"tls_context": context}
    async with Mailbox(authenticator=door, auth_required=True, **options) as server:
        good = server.settings | {"smtp_host": "localhost", "smtp_security": security}
        good |= {"smtp_ca_file": files / "ours", "smtp_password_file": files / "password"}
        for change in ({"smtp_ca_file": files / "other"}, {"smtp_ca_file": None}, {"smtp_host": "127.0.0.1"}):
            with pytest.raises(Unavailable, match="certificate"):
                await send_mail(Settings(**good | change), letter())
        assert door.tried == []
        assert await check_mail(Settings(**good)) == f"localhost:{server.port}, {security}"
        await send_mail(Settings(**good), letter())
        assert (len(server.mails), door.tried[-1]) == (1, ("relevo@example.com", "the right one"))
        with pytest.raises(Forbidden, match="user and password"):
            await send_mail(Settings(**good | {"smtp_password_file": files / "wrong"}), letter())


async def test_settings_that_are_wrong_say_so_and_send_nothing(files, monkeypatch):
    door = Door()
    async with Mailbox(authenticator=door, auth_require_tls=False) as server:
        good = server.settings | {"smtp_password_file": files / "password"}
        for change, told in [
            ({"smtp_security": "starttls"}, "STARTTLS"),
            ({"smtp_from": None}, "RELEVO_SMTP_FROM"),
            ({"smtp_from": "Relevo"}, "RELEVO_SMTP_FROM"),
            ({"smtp_password_file": files / "absent"}, "RELEVO_SMTP_PASSWORD_FILE"),
            ({"smtp_security": "tls", "smtp_ca_file": files / "wrong"}, "RELEVO_SMTP_CA_FILE"),
        ]:
            with pytest.raises(Unavailable, match=told):
                await send_mail(Settings(**good | change), letter())
        monkeypatch.setattr(smtp, "is_loopback", lambda _: False)
        with pytest.raises(Unavailable, match="not sent without TLS"):
            await send_mail(Settings(**good | {"smtp_security": "none"}), letter())
        assert (door.tried, server.mails) == ([], [])


def test_only_this_machine_goes_without_tls_by_default():
    places = [("mail.example.com", 587), ("10.0.0.5", 25), ("mail.example.com", 465), ("localhost", 25), ("::1", 25)]
    found = [security_of(Settings(smtp_host=host, smtp_port=port)) for host, port in places]
    assert found == ["starttls", "starttls", "tls", "none", "none"]


async def test_what_people_write_stays_text(mailbox):
    settings, text = Settings(**mailbox.settings), f"Año\n.\nQUIT\n{'ñ' * 2_000}"
    for subject in ("Año\r\nBcc: eve@example.org", "=?utf-8?q?a=0D=0ABcc:_eve@example.org?=", "ñ " * 100):
        await send_mail(settings, letter("o'neil+(x)@müller.example", subject, text))
    for mail in mailbox.mails:
        assert (mail["bcc"], text_of(mail).rstrip()) == (None, text)
        assert mail.recipients == ['"o\'neil+(x)"@xn--mller-kva.example']
    assert mailbox.mails[0]["subject"] == "Año Bcc: eve@example.org"
    with pytest.raises(MailRefused):
        await send_mail(settings, letter("peña@example.com"))
