"""TypeScript programs, on the real Node.js language host."""

import os

import pytest

from assistant.demo.sandbox import Sandbox
from assistant.system.launcher import write_launcher
from tests.support.dns import SECRET
from tests.support.node import TYPE_CHECK, use_typescript
from tests.support.running import assistant, files_holding, named, pulumi, state_of, steps
from tests.support.service import secret

STACK = "acme/dns/dev"
JSON = ("--stack", STACK, "--format", "json")
ESC_TOKEN = "e" * 20 + "sc-canary-0123456789"


def test_the_main_job_and_drift_in_a_service_with_credentials_from_esc(dns, service):
    use_typescript(dns)
    service.serve(dns)
    dns.deploy_3_6_0(SECRET, STACK, count=8)
    variables = {"CLOUDFLARE_API_TOKEN": secret(ESC_TOKEN)}
    service.environments["dns/cloudflare"] = {"values": {"environmentVariables": variables}}
    with (dns.project / "Pulumi.dev.yaml").open("a") as file:
        file.write("environment: [dns/cloudflare]\n")
    dns.env["CLOUDFLARE_API_TOKEN"] = "the-shells-token".ljust(40, "0")
    dns.set_config({"edits": {"host1": {"value": "198.51.100.7"}}}, STACK)
    original, outputs = state_of(dns, STACK).resources, []

    def run(*arguments, code):
        outputs.append(assistant(dns, *arguments, *JSON, code=code))
        return outputs[-1]

    found = run("check", code=3).findings
    assert {name: f["causes"] for name, f in found.items() if f["causes"] != ["churn"]} == {
        "host1": ["churn", "program"]
    }
    repair = run("repair", "--yes", code=0).stack["repair"]
    assert (repair["rehearsed"], len(repair["repairs"])) == (True, 8)
    assert steps(dns, STACK, **TYPE_CHECK) == {"host1": "update"}

    assert run("drift", code=0).stack["drift"]["read"] == 8
    dns.api.records[named(state_of(dns, STACK))["spf"].id]["content"] = "v=spf1 +all"
    assert list(run("drift", code=3).findings) == ["spf"]
    run("rollback", "--yes", code=0)
    assert state_of(dns, STACK).resources == original

    assert (dns.api.tokens, dns.api.writes) == ({ESC_TOKEN}, [])
    for text in (SECRET, ESC_TOKEN):
        assert files_holding(dns.folder, text) == []
        assert not any(text in ran.output for ran in outputs)


DYNAMIC = """import * as pulumi from "@pulumi/pulumi";

const greeting = "hello";
const token = new pulumi.Config().requireSecret("token");
const provider: pulumi.dynamic.ResourceProvider = {
    async create(inputs) {
        // Greets.
        const text = `${greeting}, ${inputs.name}`;
        return { id: inputs.name, outs: { text, size: token.get().length } };
    },
};
class Greeting extends pulumi.dynamic.Resource {}
new Greeting(provider, "alpha", { name: "alpha" });
"""


@pytest.mark.skipif(os.name == "nt", reason="it writes the provider's launcher for a POSIX shell")
def test_a_dynamic_provider(engine, tmp_path):
    sandbox = Sandbox(tmp_path)
    use_typescript(sandbox)
    # Pulumi's installer ships this launcher beside the language host.
    entry = sandbox.project / "node_modules/@pulumi/pulumi/cmd/dynamic-provider"
    write_launcher(tmp_path / "pulumi-resource-pulumi-nodejs", ["node", str(entry)])
    sandbox.env["PATH"] += os.pathsep + str(tmp_path)
    program = sandbox.project / "index.ts"
    program.write_text(DYNAMIC)
    sandbox.create_stack("dev")
    sandbox.set_secret("token", SECRET)
    pulumi(sandbox, "up", "--yes", "--skip-preview", "--stack", "dev")

    def causes(old, new, code):
        program.write_text(DYNAMIC.replace(old, new))
        found = assistant(sandbox, "check", "-s", "dev", "--format", "json", code=code).findings
        return found["alpha"]["causes"]

    assert causes('"hello"', '"goodbye"', 0) == ["program"]
    assert causes("// Greets.", "/* Says\n hello. */", 3) == ["churn"]
    assistant(sandbox, "repair", "-s", "dev", "--yes", "--sync-dynamic", code=0)
    assert (steps(sandbox), files_holding(tmp_path, SECRET)) == ({}, [])
