"""Holds a forecast against plain `pulumi preview`."""

from assistant.model.urn import name_of
from tests.support.running import assistant, exported, import_state, pulumi, state_of, steps


def forecast_of(sandbox, release):
    """By resource name."""
    before = exported(sandbox)
    ran = assistant(sandbox, "forecast", release, "--stack", "dev", "--format", "json")
    assert ran.stack["complete"], ran.output
    assert exported(sandbox) == before
    return {name_of(item["urn"]): item for item in ran.stack["forecast"]["resources"]}


def ops(forecast, field="op"):
    return {name: item[field] for name, item in forecast.items() if item[field] != "same"}


def assert_agrees(sandbox, forecast):
    """A preview stops at its first error, so where one is forecast each resource gets its own."""
    if "error" not in ops(forecast).values():
        assert steps(sandbox, code=None) == ops(forecast)
        return
    whole = state_of(sandbox)
    for name, item in forecast.items():
        alone = [e for e in whole.resources if not e.is_managed or e.urn == item["urn"]]
        import_state(sandbox, whole.with_resources(alone))
        ran = pulumi(sandbox, "preview", "--json", "--stack", "dev", code=None)
        notes = ran.json.get("diagnostics", ())
        failed = [name_of(n.get("urn", "")) for n in notes if n["severity"] == "error"]
        planned = [s["op"] for s in ran.json.get("steps", ()) if name_of(s["urn"]) == name]
        real = "error" if name in failed else "replace" if "replace" in planned else None
        assert real or ran.code == 0, ran.output[-3000:]
        assert (name, real or next(iter(planned), "same")) == (name, item["op"])
    import_state(sandbox, whole)
