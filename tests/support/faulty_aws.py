"""An empty AWS on loopback whose answers can be made to fail."""

import io
import socket
import threading
from contextlib import contextmanager

from moto.moto_api._internal import moto_api_backend
from moto.moto_server.werkzeug_app import (
    DomainDispatcherApplication,
    MotoRequestHandler,
    create_backend_app,
)
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

_CODES = {404: "NoSuchBucket", 429: "Throttling", 500: "InternalError"}


class FaultyAws:
    def __init__(self):
        self.url = ""
        self.fault = lambda request: None
        """The status that a request fails with, if any. 0 drops the connection."""
        self._moto = DomainDispatcherApplication(create_backend_app)

    def __call__(self, environ, respond):
        request = Request(environ)
        body = request.get_data()
        environ["wsgi.input"] = io.BytesIO(body)
        target = request.headers.get("X-Amz-Target", "")
        status = self.fault(f"{request.method} {request.full_path} {target} {body!r}")
        if status == 404 and "/s3/" not in request.headers.get("Authorization", ""):
            # An empty account gives each service's own "not found". Buckets have no account.
            environ["HTTP_X_MOTO_ACCOUNT_ID"], status = "999999999999", None
        if status is None:
            return self._moto(environ, respond)
        if status == 0:
            environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
            return Response()(environ, respond)
        code = _CODES[status]
        text = f'{{"__type": "{code}"}}' if target else f"<Error><Code>{code}</Code></Error>"
        return Response(text, status)(environ, respond)


@contextmanager
def faulty_aws():
    class Quiet(MotoRequestHandler):
        def log(self, *arguments):
            pass

    moto_api_backend.reset()
    aws = FaultyAws()
    server = make_server("127.0.0.1", 0, aws, threaded=True, request_handler=Quiet)
    aws.url = f"http://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield aws
    finally:
        server.shutdown()
        moto_api_backend.reset()
