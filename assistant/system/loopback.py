"""An HTTP server on 127.0.0.1 that answers in JSON, and prints nothing."""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLContext


class Request(BaseHTTPRequestHandler):
    """One request to a `LoopbackServer`."""

    server: "LoopbackServer"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def read_body(self) -> bytes:
        return self.rfile.read(int(self.headers.get("Content-Length") or 0))

    def send_json(self, status: int, document: object) -> None:
        payload = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def _respond(self) -> None:
        self.server.respond(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = _respond

    def log_message(self, format: str, *args: object) -> None:
        pass


class LoopbackServer(ThreadingHTTPServer):
    """Calls `respond` for each request, in background threads, until it is closed."""

    request_queue_size = 256
    allow_reuse_address = False  # On Windows it would let another process take the port.

    def __init__(self, respond: Callable[[Request], None], tls: SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Request)
        self.respond = respond
        self.host = f"127.0.0.1:{self.server_address[1]}"
        if tls:
            self.socket = tls.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """Print nothing, as a traceback could quote state. The client reports the failure."""
