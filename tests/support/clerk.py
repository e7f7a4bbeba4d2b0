"""A stand-in for a Clerk instance on loopback: its keys over TLS, and what it signs."""

import base64
import json
import ssl
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
import trustme
from cryptography.hazmat.primitives.asymmetric import rsa
from svix.webhooks import Webhook

SECRET = "whsec_" + base64.b64encode(b"a secret for tests only.").decode()

# All of Clerk's script that the sign-in screen uses.
_SCRIPT = """
const session = sessionStorage.clerk && { status: "active", getToken: async () => TOKEN };
window.Clerk = {
  session,
  load: async () => {},
  signOut: ({ redirectUrl }) => { delete sessionStorage.clerk; location.assign(redirectUrl); },
  mountSignIn(place, { forceRedirectUrl }) {
    const onclick = () => { sessionStorage.clerk = "in"; location.assign(forceRedirectUrl); };
    place.append(Object.assign(document.createElement("button"), { textContent: "Continue", onclick }));
  },
};
"""


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class _Keys(BaseHTTPRequestHandler):
    def do_GET(self):
        instance = self.server
        instance.fetches += 1
        keys = [
            jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)
            | {"kid": kid, "use": "sig"}
            for kid, key in instance.keys.items()
        ]
        status, body = instance.failure or (200, json.dumps({"keys": keys}))
        self.send_response(status if self.path == "/.well-known/jwks.json" else 404)
        if status == 429:
            self.send_header("Retry-After", "60")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class Instance(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Keys)
        self.keys, self.fetches, self.failure = {"first": new_key()}, 0, None
        self.issuer = f"https://127.0.0.1:{self.server_port}"
        key = base64.b64encode(f"127.0.0.1:{self.server_port}$".encode()).decode().rstrip("=")
        self.settings = {"PublishableKey": f"pk_test_{key}", "WebhookSecret": SECRET}

    def token(self, name="dev", *, kid="first", key=None, algorithm="RS256", **changes):
        now = time.time()
        claims = {
            "iss": self.issuer,
            "sub": f"user_{name}",
            "email": f"{name}@example.com",
            "iat": int(now),
            "exp": now + 60,
        }
        claims = {claim: value for claim, value in (claims | changes).items() if value is not None}
        return jwt.encode(
            claims, None if algorithm == "none" else key or self.keys[kid], algorithm, {"kid": kid}
        )

    def serve_script(self, page, token):
        """Give a Playwright page a Clerk whose Continue button signs in with a token."""
        script = _SCRIPT.replace("TOKEN", json.dumps(token))
        served = {
            "content_type": "text/javascript",
            "headers": {"Access-Control-Allow-Origin": "*"},
        }
        page.route(
            f"{self.issuer}/npm/**",
            lambda route: route.fulfill(body=script * ("clerk-js" in route.request.url), **served),
        )


@contextmanager
def instance(folder, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(folder / "clerk.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "clerk.pem"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Instance() as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def signed(body, message, *, secret=SECRET, age=0):
    at = datetime.fromtimestamp(int(time.time()) - age, UTC)
    return {
        "svix-id": message,
        "svix-timestamp": str(int(at.timestamp())),
        "svix-signature": Webhook(secret).sign(message, at, body),
    }
