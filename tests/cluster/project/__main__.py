"""A small shop on Kubernetes. It registers its resources as the SDK would."""

from importlib import metadata as installed

import pulumi

config = pulumi.Config()
VERSION = installed.version("pulumi_kubernetes")


def options(*after, **others):
    return pulumi.ResourceOptions(version=VERSION, depends_on=list(after), **others)


def declare(api, kind, name, body, *after, metadata=None, suffix="", **others):
    inputs = {"apiVersion": api, "kind": kind, "metadata": metadata or inside(name), **body}
    token = f"kubernetes:{'core/v1' if api == 'v1' else api}:{kind}{suffix}"
    return pulumi.CustomResource(token, name, inputs, options(*after, **others))


def inside(name, **others):
    return {"name": name, "namespace": namespace.id, **others}


def deployment(name, spec, annotations=None, **others):
    labels = {"app": name}
    container = {
        "name": name,
        "image": config.get("image") or "shop:1",
        "env": [{"name": "PASSWORD", "value": config.require_secret("password")}],
        "resources": {"limits": {"cpu": "500m"}},
    }
    if name != "worker":
        del container["env"]
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    body = {"spec": {"selector": {"matchLabels": labels}, "template": template, **spec}}
    metadata = inside(name, annotations=annotations)
    return declare("apps/v1", "Deployment", name, body, metadata=metadata, **others)


namespace = declare("v1", "Namespace", "shop", {}, metadata={"name": "shop"})
declare("v1", "ConfigMap", "settings", {"data": {"mode": config.get("mode") or "live"}})
declare("v1", "ConfigMap", "flags", {"data": {"beta": "off"}})
declare("v1", "ConfigMap", "doomed", {"data": {"a": "b"}})
declare("v1", "ConfigMap", "recreated", {"data": {"a": "b"}})
declare("v1", "ConfigMap", "autonamed", {"data": {"a": "b"}}, metadata={"namespace": namespace.id})
declare("v1", "ServiceAccount", "robot", {})
for secret in ("database", "api-keys", "applied"):
    declare("v1", "Secret", secret, {"stringData": {"password": config.require_secret("password")}})

rules = [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get"]}]
declare("rbac.authorization.k8s.io/v1", "Role", "reader", {"rules": rules})

NO_WAIT = {"pulumi.com/skipAwait": "true"}
service = {"spec": {"selector": {"app": "web"}, "ports": [{"port": 80}]}}
declare("v1", "Service", "front", service, metadata=inside("front", annotations=NO_WAIT))
# The server answers each request for this kind with a warning that it is deprecated.
declare("v1", "Endpoints", "legacy", {})

# With no node, a Deployment is ready only while it has no replicas.
deployment("web", {"replicas": 0})
deployment("worker", {"replicas": 0})
deployment("unready", {"replicas": 1}, {"pulumi.com/timeoutSeconds": "1"})
deployment("scaled", {"replicas": 0}, NO_WAIT, ignore_changes=["spec.replicas"])

schema = {
    "type": "object",
    "properties": {
        "spec": {"type": "object", "x_kubernetes_preserve_unknown_fields": True},
        "status": {"type": "object", "x_kubernetes_preserve_unknown_fields": True},
    },
}
version = {"name": "v1", "served": True, "storage": True, "subresources": {"status": {}}}
definition = {
    "group": "shop.example.com",
    "scope": "Namespaced",
    "names": {"kind": "Backup", "plural": "backups"},
    "versions": [{**version, "schema": {"openAPIV3Schema": schema}}],
}
backups = declare(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "backups",
    {"spec": definition},
    metadata={"name": "backups.shop.example.com"},
)
for backup in ("nightly", "weekly"):
    declare("shop.example.com/v1", "Backup", backup, {"spec": {"keep": 7}}, backups)

# Two resources of this stack write to one object, each as its own field manager.
shared = declare("v1", "ConfigMap", "shared", {"data": {"own": "1"}})
patch = {"data": {"patched": "1"}}
declare("v1", "ConfigMap", "addition", patch, shared, metadata=inside("shared"), suffix="Patch")

chart = {"chart": "./chart", "namespace": namespace.id, "values": {"text": "sale"}}
pulumi.ComponentResource("kubernetes:helm.sh/v4:Chart", "rendered", chart, options(), remote=True)
values = {"text": "sale", "token": config.require_secret("password")}
release = {**chart, "name": "released", "values": values}
pulumi.CustomResource("kubernetes:helm.sh/v3:Release", "released", release, options())
