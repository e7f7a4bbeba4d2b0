"""A plan's pictures, as files for a browser."""

from base64 import b64decode

from flask import Flask, Response

from consensus_web.request_checks import caller

# An SVG that is opened in a tab is a document. Under these it runs nothing and fetches nothing.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
}


def install(app: Flask) -> None:
    """Serve pictures to those who may read their plans."""

    @app.get("/api/plans/<plan>/pictures/<digest>/file")
    def picture_file(plan: str, digest: str) -> Response:
        found = caller().read_picture(id=plan, digest=digest)
        return Response(b64decode(found.data), content_type=found.media_type, headers=_HEADERS)
