"""Terraform's Vault provider on a real server, as a subject of the oracle."""

import re
from typing import ClassVar

from tests.support.vault import NEW, OLD, ROOT_TOKEN
from tests.twin.schema_kinds import Hints

_NAME = {"name": ["<name>"]}
_NAMES = {"name": ["<name>", "<name>-b"]}
_ROLE = {"roleName": _NAMES["name"]}
_CIDRS = [["192.0.2.0/24"], ["192.0.2.0/24", "198.51.100.0/24"]]
_VALUES = {
    ".*Cidrs|cidrLists": _CIDRS,
    "tokenTtl|defaultTtl|defaultLeaseTtlSeconds": [0, 600, 1200],
    "tokenMaxTtl|maxLeaseTtlSeconds|tokenExplicitMaxTtl": [7200, 86400],
    "tokenType": ["default", "service"],
    ".*NumUses|numUses": [0, 50],
    "defaultLeaseTtl": ["600s", "1h"],
    "maxLeaseTtl": ["7200s", "24h"],
    "listingVisibility": ["unauth", "hidden"],
    # Only the enterprise edition has this.
    "externalEntropyAccess": None,
}
_TTL_AS_TEXT = {"ttl": ["600", "3600"], "maxTtl": ["7200", "86400"]}


def _write(path, **body):
    return ("POST", path, body)


def _patch(path, **body):
    return ("PATCH", path, body)


def _delete(path):
    return ("DELETE", path, None)


def _mount(engine, options=None):
    tune = "sys/mounts/<name>/tune"
    return Hints(
        "Mount",
        {"path": ["<name>"], "type": [engine]} | ({"options": [options]} if options else {}),
        {"options": None},
        link="description",
        hand_edits=(
            _write(tune, description="by hand"),
            _write(tune, max_lease_ttl="100h"),
            _write(tune, listing_visibility="unauth"),
            _write(tune, allowed_response_headers=["X-By-Hand"]),
        ),
    )


def _login(method):
    tune = "sys/auth/<name>/tune"
    return Hints(
        "AuthBackend",
        {"path": ["<name>"], "type": [method]},
        {"tokenType": ["default-service", "service"]},
        link="description",
        hand_edits=(_write(tune, description="by hand"), _write(tune, max_lease_ttl="100h")),
    )


def _inside(parent):
    return ("backend", parent, "path")


def _secret(mount, path, body):
    return Hints(
        "GenericSecret",
        {"path": ["<read>/<name>"], "dataJson": ['{"key":"one"}', '{"key":"two","more":"x"}']},
        parent=("path", mount, "path"),
        hand_edits=(("POST", path, body), _delete(path)),
    )


def _policies(*texts):
    return _NAMES | {"policy": list(texts)}


_PKI, _DATABASE = _mount("pki"), _mount("database")
_ENTITY = Hints(
    "IdentityEntity",
    _NAME,
    {"externalPolicies": [False]},
    link="metadata.link",
    hand_edits=(
        _write("identity/entity/name/<name>", policies=["by-hand"]),
        _write("identity/entity/name/<name>", disabled=True),
    ),
)
_READ = 'path "secret/*" { capabilities = ["read"] }'
_CHARSET = 'rule "charset" { charset = "abcdef" }'
_TYPES = (
    _mount("kv"),
    _login("userpass"),
    _secret(_mount("kv"), "<parent>/<name>", {"key": "by hand"}),
    _secret(_mount("kv", {"version": "2"}), "<parent>/data/<name>", {"data": {"key": "by hand"}}),
    Hints(
        "Policy",
        _policies(_READ, _READ.replace("read", "list")),
        hand_edits=(
            _write("sys/policies/acl/<name>", policy=_READ.replace("read", "deny")),
            _delete("sys/policies/acl/<name>"),
        ),
    ),
    Hints(
        "PasswordPolicy",
        _policies(f"length = 20\n{_CHARSET}", f"length = 24\n{_CHARSET}"),
        hand_edits=(_write("sys/policies/password/<name>", policy=f"length = 30\n{_CHARSET}"),),
    ),
    Hints(
        "ApproleAuthBackendRole",
        _ROLE,
        {"bindSecretId": [True], "roleId": ["<name>-id", "<name>-other-id"]},
        parent=_inside(_login("approle")),
        hand_edits=(
            _write("auth/<parent>/role/<name>", token_policies=["by-hand"]),
            _write("auth/<parent>/role/<name>", secret_id_ttl=99),
        ),
    ),
    Hints(
        "KubernetesAuthBackendRole",
        _ROLE
        | {
            "boundServiceAccountNames": [["web"], ["web", "jobs"]],
            "boundServiceAccountNamespaces": [["shop"], ["*"]],
        },
        parent=_inside(_login("kubernetes")),
        link="audience",
        hand_edits=(
            _write("auth/<parent>/role/<name>", alias_name_source="serviceaccount_name"),
            _write("auth/<parent>/role/<name>", token_policies=["by-hand"]),
        ),
    ),
    Hints(
        "TokenAuthBackendRole",
        _ROLE,
        {"tokenType": ["default-service", "service"], "tokenPolicies|token(Max)?Ttl": None},
        hand_edits=(
            _write("auth/token/roles/<name>", allowed_policies_glob=["team-*"]),
            _write("auth/token/roles/<name>", disallowed_policies=["by-hand"]),
            _delete("auth/token/roles/<name>"),
        ),
    ),
    Hints(
        "Token",
        {"displayName": ["<name>"], "policies": [["default", "a"], ["a"], ["a", "b"]]},
        {"ttl|period": ["24h", "48h"], "explicitMaxTtl": ["96h"], "roleName|wrappingTtl": None},
    ),
    _ENTITY,
    Hints(
        "IdentityGroup",
        _NAME,
        {"type": ["internal", "external"], "member.*Ids": None, "external.*": [False]},
        link="metadata.link",
        hand_edits=(_write("identity/group/name/<name>", policies=["by-hand"]),),
    ),
    Hints(
        "IdentityOidcKey",
        _NAME | {"algorithm": ["ES256", "ES384"]},
        {"rotationPeriod": [86400, 172800], "verificationTtl": [3600, 86400]},
        hand_edits=(_write("identity/oidc/key/<name>", allowed_client_ids=["*"]),),
    ),
    Hints(
        "PkiSecretBackendRootCert",
        {"type": ["internal"], "commonName": ["one", "two"], "keyType": ["ec"], "keyBits": [256]},
        _TTL_AS_TEXT
        | {"ipSans|otherSans|uriSans|format|privateKeyFormat": None, "maxPathLength": [1, 2]},
        parent=_inside(_PKI),
        renamed={"serial": "serialNumber"},
    ),
    Hints(
        "PkiSecretBackendRole",
        _NAMES | {"keyUsages": [["DigitalSignature"], ["DigitalSignature", "KeyAgreement"]]},
        _TTL_AS_TEXT
        | {
            "allowedOtherSans|keyType|keyBits|generateLease": None,
            "extKeyUsages": [["ServerAuth"], ["ServerAuth", "ClientAuth"]],
            "notBeforeDuration": ["45s", "1m0s"],
            "policyIdentifiers": [["1.2.3.4"], ["1.2.3.5"]],
        },
        parent=_inside(_PKI),
        hand_edits=(
            _patch("<parent>/roles/<name>", allow_wildcard_certificates=False),
            _patch("<parent>/roles/<name>", allowed_uri_sans_template=True),
            _patch("<parent>/roles/<name>", allowed_domains=["by-hand"]),
        ),
    ),
    Hints(
        "PkiSecretBackendCrlConfig",
        {"expiry": ["72h", "96h"]},
        parent=_inside(_PKI),
        hand_edits=(_write("<parent>/config/crl", ocsp_disable=True),),
    ),
    Hints(
        "TransitSecretBackendKey",
        _NAME | {"deletionAllowed": [True]},
        {
            "type": ["aes256-gcm96", "chacha20-poly1305"],
            "convergentEncryption": [False],
            "minDecryptionVersion": [1],
            # The old release ignores this when it creates the key, and never settles.
            "minEncryptionVersion": None,
        },
        parent=_inside(_mount("transit")),
        hand_edits=(
            _write("<parent>/keys/<name>/config", auto_rotate_period="720h"),
            _write("<parent>/keys/<name>/rotate"),
        ),
    ),
    Hints(
        "DatabaseSecretBackendConnection",
        _NAME
        | {
            "verifyConnection": [False],
            "data": [{"username": "vault", "password": word} for word in ("first", "second")],
            "postgresql": [
                {"connectionUrl": "postgres://{{username}}:{{password}}@<server>/db"} | more
                for more in ({}, {"maxOpenConnections": 5})
            ],
        },
        {"cassandra|elasticsearch|hana|mongodb.*|m.sql.*|oracle|snowflake": None},
        parent=_inside(_DATABASE),
    ),
    Hints(
        "DatabaseSecretBackendRole",
        _NAMES | {"dbName": ["orders", "billing"], "creationStatements": [["a"], ["a", "b"]]},
        {"maxTtl": [7200, 86400]},
        parent=_inside(_DATABASE),
        hand_edits=(_write("<parent>/roles/<name>", renew_statements=["by hand"]),),
    ),
    Hints(
        "SshSecretBackendRole",
        _NAMES | {"keyType": ["ca"], "allowUserCertificates": [True]},
        _TTL_AS_TEXT | {"algorithmSigner": ["rsa-sha2-256", "rsa-sha2-512"], "cidrList": None},
        parent=_inside(_mount("ssh")),
        link="defaultUser",
        hand_edits=(
            _patch("<parent>/roles/<name>", default_user_template=True),
            _patch("<parent>/roles/<name>", allowed_users="by-hand"),
        ),
    ),
    Hints(
        "QuotaRateLimit",
        _NAME | {"path": ["<read>/"], "rate": [500, 900]},
        parent=("path", _mount("kv"), "path"),
        hand_edits=(_patch("sys/quotas/rate-limit/<name>", block_interval=5),),
    ),
)
_SECOND_TOKEN = "second-loopback-root-token"


class VaultCloud:
    package, old, new = "vault", OLD, NEW
    types, values = _TYPES, _VALUES
    settings: ClassVar = {
        "maxRetries": [1, 3],
        "maxLeaseTtlSeconds": [1800, 3600],
        "tokenName": ["pipeline", "laptop"],
        "token": [ROOT_TOKEN, _SECOND_TOKEN],
    }

    def __init__(self, vault):
        self._vault = vault
        self.url = vault.url
        self.connection = {"address": vault.url, "token": ROOT_TOKEN}
        vault.call("POST", "auth/token/create-orphan", {"id": _SECOND_TOKEN})
        self._own_tokens = vault.names("auth/token/accessors")
        self._at_first = vault.snapshot()

    def environment(self, folder):
        return {"VAULT_ADDR": self.url, "VAULT_TOKEN": ROOT_TOKEN}

    def snapshot(self):
        """Issuers and certificates are listed without their IDs, so that a twin's compare."""
        found = {}
        for path, data in self._vault.snapshot().items():
            if listed := re.fullmatch(r"(.*/(issuers|certs))/[0-9a-f:-]+", path):
                found.setdefault(listed[1], {"all": []})["all"].append(str(data))
            else:
                found[path] = data
        return found

    def edit_by_hand(self, method, path, body):
        if method == "PATCH":
            method, body = "POST", self._vault.call("GET", path) | body
        self._vault.call(method, path, body)

    def clear(self):
        vault = self._vault
        for accessor in set(vault.names("auth/token/accessors")) - set(self._own_tokens):
            vault.call("POST", "auth/token/revoke-accessor", {"accessor": accessor})
        for path in vault.snapshot():
            if path not in self._at_first and path.startswith(("sys/", "identity/", "auth/token/")):
                vault.call("DELETE", path)
        assert vault.snapshot().keys() == self._at_first.keys()
