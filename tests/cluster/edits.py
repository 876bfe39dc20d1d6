"""Writes to the deployed shop that Pulumi did not make, and what `drift` must say about them."""

import base64
import gzip
import json

from assistant.model.urn import name_of
from tests.support.cluster import PASSWORD, wait_for

CORE = "/api/v1/namespaces/shop"
APPS = "/apis/apps/v1/namespaces/shop/deployments"
BACKUPS = "/apis/shop.example.com/v1/namespaces/shop/backups"
ROLES = "/apis/rbac.authorization.k8s.io/v1/namespaces/shop/roles"
MERGE, STRATEGIC, JSON, APPLY = (
    "merge-patch+json",
    "strategic-merge-patch+json",
    "json-patch+json",
    "apply-patch+yaml",
)
NEW_SECRET = "canary-of-the-edit"
RESOURCES = 24
CHART_CHILD = "rendered:shop/rendered-banner"

# By resource name, the paths that must be reported. A deletion has none.
FOUND = {
    "settings": ["data.mode"],
    "flags": ["data.added", "metadata.labels"],
    "doomed": [],
    "recreated": ["id"],
    "robot": ["automountServiceAccountToken"],
    "database": ["data"],
    "api-keys": ["data"],
    "applied": ["metadata.labels"],
    "reader": ["rules"],
    "front": ["spec.selector.tier"],
    "web": ["spec.replicas"],
    "worker": ["spec.template.spec.securityContext.runAsUser"],
    "unready": ["spec.template.spec.containers[0].image"],
    "nightly": ["spec.keep", "spec.paused"],
    "shared": ["data.own"],
    CHART_CHILD: ["data.text"],
    "released": ["values.text"],
}


def found_in(stack):
    return {name_of(f.urn): sorted(item.path for item in f.properties) for f in stack.findings}


def forms_of_the_secrets():
    secrets = (PASSWORD, NEW_SECRET)
    return [*secrets, *(base64.b64encode(text.encode()).decode() for text in secrets)]


def named(api, kind, name, **body):
    return {"apiVersion": api, "kind": kind, "metadata": {"name": name}, **body}


def write_without_editing(cluster):
    """What an operator and an autoscaler do all day. The real controllers have written too."""
    status = {"status": {"lastRun": "ok"}}
    cluster.call("PATCH", f"{BACKUPS}/weekly/status", status, MERGE, "backup-operator")
    cluster.call("PATCH", f"{APPS}/scaled/scale", {"spec": {"replicas": 2}}, MERGE, "autoscaler")
    wait_for(lambda: cluster.call("GET", f"{APPS}/scaled")["status"].get("replicas") == 2, "pods")


def edit_by_hand(cluster):
    def patch(path, body, kind=MERGE, manager="kubectl-edit"):
        cluster.call("PATCH", path, body, kind, manager)

    def pod(spec):
        return {"spec": {"template": {"spec": spec}}}

    # A second field manager takes over a field that the program sets.
    settings = named("v1", "ConfigMap", "settings", data={"mode": "debug"})
    patch(f"{CORE}/configmaps/settings", settings, APPLY, "ops-tool")
    patch(f"{CORE}/configmaps/flags", {"data": {"added": "1"}, "metadata": {"labels": {"a": "b"}}})
    for name in ("doomed", "recreated"):
        cluster.call("DELETE", f"{CORE}/configmaps/{name}")
    again = named("v1", "ConfigMap", "recreated", data={"a": "b"})
    cluster.call("POST", f"{CORE}/configmaps", again)
    patch(f"{CORE}/serviceaccounts/robot", {"automountServiceAccountToken": False})

    patch(f"{CORE}/secrets/database", {"stringData": {"password": NEW_SECRET}})
    # The server records a manager for `stringData`, and none for the key that `data` gains.
    added = named("v1", "Secret", "api-keys", stringData={"extra": NEW_SECRET})
    patch(f"{CORE}/secrets/api-keys", added, APPLY, "ops-tool")
    # `kubectl apply` copies the whole Secret into an annotation.
    copy = json.dumps(named("v1", "Secret", "applied", stringData={"password": PASSWORD}))
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": copy}
    patch(
        f"{CORE}/secrets/applied", {"metadata": {"annotations": annotations, "labels": {"a": "b"}}}
    )

    rule = {"apiGroups": [""], "resources": ["secrets"], "verbs": ["*"]}
    patch(f"{ROLES}/reader", [{"op": "add", "path": "/rules/-", "value": rule}], JSON)
    patch(f"{CORE}/services/front", {"spec": {"selector": {"tier": "none"}}})
    # This makes a ready Deployment unready, so the plugin's read of it fails.
    patch(f"{APPS}/web", {"spec": {"replicas": 1}})
    patch(f"{APPS}/worker", pod({"securityContext": {"runAsUser": 0}}))
    patch(f"{APPS}/unready", pod({"containers": [{"name": "unready", "image": "x:2"}]}), STRATEGIC)
    patch(f"{BACKUPS}/nightly", {"spec": {"keep": 1, "paused": True}})
    patch(f"{CORE}/configmaps/shared", {"data": {"own": "2"}})
    patch(f"{CORE}/configmaps/rendered-banner", {"data": {"text": "closed"}})
    _change_release_values(cluster)

    def has_settled(name):
        deployment = cluster.call("GET", f"{APPS}/{name}")
        return deployment["status"]["observedGeneration"] == deployment["metadata"]["generation"]

    wait_for(lambda: all(map(has_settled, ("web", "worker", "unready"))), "the controllers")


def _change_release_values(cluster):
    """Changes the values in Helm's record of the release, as `helm upgrade --set` does."""
    path = f"{CORE}/secrets/sh.helm.release.v1.released.v1"
    packed = base64.b64decode(base64.b64decode(cluster.call("GET", path)["data"]["release"]))
    release = json.loads(gzip.decompress(packed))
    release["config"]["text"] = "closed"
    text = base64.b64encode(gzip.compress(json.dumps(release).encode())).decode()
    cluster.call("PATCH", path, {"stringData": {"release": text}}, MERGE, "helm")
