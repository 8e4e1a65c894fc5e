"""The sign-in of docs/sharing.md, against a made-up OpenID Connect provider."""

import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey
from playwright.sync_api import expect

from tests.browser.driver import Server, free_port

KEY = RSAKey.generate_key(2048, {"kid": "only"})
SECRETS = """[auth]
redirect_uri = "http://127.0.0.1:{app}/oauth2callback"
cookie_secret = "made up for this test, and long enough for it"
client_id = "icu"
client_secret = "made up"
server_metadata_url = "http://127.0.0.1:{provider}/metadata"
"""


class Provider(BaseHTTPRequestHandler):
    """Accepts everyone. The code that it hands out is the request's nonce."""

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server.server_port}"

    def do_GET(self):
        address = urlsplit(self.path)
        if address.path == "/authorize":
            asked = dict(parse_qsl(address.query))
            back = urlencode({"code": asked["nonce"], "state": asked["state"]})
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{back}")
            self.end_headers()
        elif address.path == "/keys":
            self.answer(keys=[KEY.as_dict(private=False)])
        else:
            self.answer(
                issuer=self.url,
                authorization_endpoint=f"{self.url}/authorize",
                token_endpoint=f"{self.url}/token",
                jwks_uri=f"{self.url}/keys",
            )

    def do_POST(self):
        asked = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        now = int(time.time())
        claims = {"iss": self.url, "sub": "doctor", "aud": "icu", "nonce": asked["code"]}
        token = jwt.encode(
            {"alg": "RS256", "kid": "only"}, claims | {"iat": now, "exp": now + 600}, KEY
        )
        self.answer(access_token="made up", token_type="Bearer", id_token=token)

    def answer(self, **content):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@pytest.fixture(scope="module")
def guarded(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as provider:
        Thread(target=provider.serve_forever, daemon=True).start()
        port = free_port()
        addresses = {"app": port, "provider": provider.server_port}
        (folder / ".streamlit").mkdir()
        (folder / ".streamlit" / "secrets.toml").write_text(SECRETS.format(**addresses))
        with Server(folder, port=port, no_proxy="127.0.0.1") as server:
            yield server
        provider.shutdown()


def shows_only_sign_in(visitor):
    main = visitor.page.get_by_test_id("stMain")
    return main.inner_text().split() == ["Sign", "in"] * 2


def test_every_page_shows_only_sign_in_to_a_stranger(visit, guarded):
    visitor = visit("validate", server=guarded)
    assert shows_only_sign_in(visitor)
    for title in ("Mortality risk", "Compare scores", "Sepsis trajectory", "Evidence"):
        assert shows_only_sign_in(visitor.go_to(title))


def test_signing_in_opens_the_pages_to_that_visitor_until_they_sign_out(visit, guarded):
    visitor = visit(server=guarded)
    page = visitor.page
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_attached()
    visitor.go_to("Compare scores").click("Upload a table", role="radio")
    visitor.upload({"ward.csv": "patient_id,age,gcs\nAda,70,9\n"})
    assert b"Ada" in visitor.download("Download CSV")
    assert shows_only_sign_in(visit("compare", server=guarded))

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert shows_only_sign_in(visitor.open("compare"))
