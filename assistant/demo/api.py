"""A local imitation of Cloudflare's DNS records API, which logs every request."""

import ipaddress
import json
import re
import ssl
import uuid
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from assistant.demo.zone import ZONE, ZONE_ID, api_record
from assistant.system.loopback import LoopbackServer, Request

_ROUTE = re.compile(rf"/client/v4/zones/{ZONE_ID}(/dns_records(?:/(\w+))?)?")
_DATA_FIELDS = {
    "CAA": "flags tag value",
    "CERT": "algorithm certificate key_tag type",
    "DNSKEY": "algorithm flags protocol public_key",
    "DS": "algorithm digest digest_type key_tag",
    "HTTPS": "priority target value",
    "LOC": "altitude lat_degrees lat_direction lat_minutes lat_seconds long_degrees "
    "long_direction long_minutes long_seconds precision_horz precision_vert size",
    "NAPTR": "flags order preference regex replacement service",
    "SMIMEA": "certificate matching_type selector usage",
    "SRV": "port priority target weight",
    "SSHFP": "algorithm fingerprint type",
    "SVCB": "priority target value",
    "TLSA": "certificate matching_type selector usage",
    "URI": "target weight",
}


class LoopbackApi:
    """Serves the API on 127.0.0.1, over HTTPS because plugins before 6 accept nothing else."""

    def __init__(self, folder: Path) -> None:
        self.records: dict[str, dict[str, Any]] = {}
        self.requests: list[tuple[str, str]] = []
        self.tokens: set[str] = set()
        self.fault: Callable[[str], int | None] = lambda path: None
        """Given a GET's path, the HTTP status to fail it with, or None. 0 drops the connection."""
        self.certificate = folder / "loopback.pem"
        key = folder / "loopback.key"
        _write_certificate(self.certificate, key)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key)
        self._server = LoopbackServer(self._respond, context)

    @property
    def env(self) -> dict[str, str]:
        """The environment variables that point a Cloudflare plugin at this server."""
        host = self._server.host
        return {
            "CLOUDFLARE_API_TOKEN": "0" * 40,
            "CLOUDFLARE_API_HOSTNAME": host,
            "CLOUDFLARE_BASE_URL": f"https://{host}/client/v4/",
            "CLOUDFLARE_RPS": "1000",
            "SSL_CERT_FILE": str(self.certificate),
            # 3.6.0 has no setting for the API's host, so only a proxy keeps its calls local.
            "HTTPS_PROXY": f"https://{host}",
            "NO_PROXY": "127.0.0.1,localhost",
        }

    @property
    def writes(self) -> list[tuple[str, str]]:
        return [request for request in self.requests if request[0] != "GET"]

    def forget_unused_data(self) -> None:
        """Drop the fields of `data` that a record's type does not use, as the real API does.

        Plugins before 6 send every field, whatever the type.
        """
        for record in self.records.values():
            if data := record.get("data"):
                fields = _DATA_FIELDS[record["type"]].split()
                record["data"] = {key: data[key] for key in fields if key in data}
                if record["type"] == "DNSKEY":
                    record["data"]["flags"] = int(data["flags"])

    def close(self) -> None:
        self._server.close()

    def _respond(self, request: Request) -> None:
        body = json.loads(request.read_body() or "{}") or {}
        self.tokens.add(request.headers.get("Authorization", "").removeprefix("Bearer "))
        result = self.answer(request.command, request.path, body)
        fault = self.fault(request.path) if request.command == "GET" else None
        if fault == 0:
            request.close_connection = True
            return
        status = fault or (404 if result is None else 200)
        result = None if fault else result
        error = {"code": 81044, "message": "Record does not exist."}
        error = error if status == 404 else {"code": 10000, "message": HTTPStatus(status).phrase}
        errors = [error] if result is None else []
        envelope = {"success": not errors, "errors": errors, "messages": [], "result": result}
        if isinstance(result, list):
            counts = dict.fromkeys(("count", "total_count"), len(result))
            envelope["result_info"] = {"page": 1, "total_pages": 1, **counts}
        request.send_json(status, envelope)

    def answer(self, method: str, path: str, body: dict[str, Any]) -> Any:
        """Carry out one request. Returns its result, or None for a 404."""
        self.requests.append((method, path))
        url = urlsplit(path)
        if url.path == "/client/v4/zones":
            query = dict(parse_qsl(url.query))
            is_found = query.get("name") == ZONE and query.get("page", "1") == "1"
            return [{"id": ZONE_ID, "name": ZONE}] * is_found
        route = _ROUTE.fullmatch(url.path)
        if route is None:
            return None
        collection, record_id = route.groups()
        if collection is None:
            return {"id": ZONE_ID, "name": ZONE}
        if record_id is None and method == "GET":
            return list(self.records.values())
        if record_id is None:
            record_id = uuid.uuid4().hex
        elif record_id not in self.records:
            return None
        if method == "DELETE":
            return {"id": self.records.pop(record_id)["id"]}
        if method != "GET":
            kept = self.records[record_id] if method == "PATCH" else {}
            apex = {"name": ZONE} if body.get("name") == "@" else {}
            self.records[record_id] = api_record(record_id, kept | body | apex)
        return self.records[record_id]


def _write_certificate(certificate_file: Path, key_file: Path) -> None:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "loopback")])
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    public = x509.DNSName("api.cloudflare.com")  # 3.6.0 asks the proxy for this host.
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(hours=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([address, public]), critical=False)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    certificate_file.write_bytes(certificate.public_bytes(pem))
    key_file.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
