"""The answer from a preview's text must be the one from its events, or `unexplained`.

A case is one resource that is not quiet in one real run. Each case is read in every text form,
with state and without, and each of those readings is compared with the events and state.
Run with `-s` to see the counts.
"""

from collections import Counter

import pytest

import assistant
from assistant.model.paths import may_overlap, parse_path
from assistant.model.urn import name_of
from tests.saved.oracle.cases import generate
from tests.saved.oracle.plugin import DETAILED, NEW, OLD
from tests.saved.oracle.printing import KitStack, Printer
from tests.support.places import RECORDINGS


def disagreement(truth, read):
    """How one resource's finding from text contradicts that from events, if it does."""
    if read is None:
        return "it is missing"
    if truth is None:
        return None if read.causes == ("unexplained",) else "it is quiet in the events"
    if read.op != truth.op:
        return f"its step is {read.op}, not {truth.op}"
    for item in read.properties:
        causes = {
            p.cause for p in truth.properties if may_overlap(*map(parse_path, (p.path, item.path)))
        }
        if item.cause not in {"unexplained", *(causes or truth.causes)}:
            return f"{item.path} is {item.cause}, not {causes or truth.causes}"
    if "unexplained" in read.causes:
        return None
    if read.causes != truth.causes:
        return f"it is {read.causes}, not {truth.causes}"
    return (
        f"it lacks {truth.hazards}" if {*truth.hazards} - {*read.hazards} and read.is_own else None
    )


def compare(events, forms, state, tally):
    """The disagreements in one run."""
    whole = assistant.check_events(events, state)
    truth = {name_of(finding.urn): finding for finding in whole.findings}
    tally["cases"] += len(truth)
    tally["cases unexplained in events"] += sum("unexplained" in f.causes for f in truth.values())
    wrong = []
    for number, (form, text) in enumerate(forms.items()):
        file = state.with_name(f"{events.stem}-{number}.txt")
        file.write_text(text, newline="")
        for stored in (None, state):
            how = f"{form}, {'with' if stored else 'without'} state"
            report = assistant.check_events(file, stored)
            read = {name_of(finding.urn): finding for finding in report.findings}
            if report.complete != whole.complete:
                wrong.append((file.name, how, "completeness", report.stacks[0].errors))
            for name in truth.keys() | read.keys():
                if why := disagreement(truth.get(name), read.get(name)):
                    wrong.append((file.name, how, name, why))
            tally[f"{how}: readings"] += len(read)
            tally[f"{how}: unexplained"] += sum("unexplained" in f.causes for f in read.values())
    return wrong


def check_generated(folder, count, seed, runs):
    deployed, edited = generate(count, seed)
    stack, tally, wrong = KitStack(folder, deployed), Counter(), []
    for run in runs:
        stack.use(edited, NEW if run == "upgrade" else OLD, link="a.example")
        printed = stack.refresh() if run == "refresh" else stack.preview(run)
        wrong += compare(*printed, stack.state, tally)
    print(*(f"{name}: {number}" for name, number in tally.items()), sep="\n")
    assert not wrong, "\n".join(map(str, wrong[:40]))
    # A reader that explained nothing would never disagree.
    assert tally["diff, with state: unexplained"] < tally["diff, with state: readings"]
    return tally["cases"]


@pytest.mark.slow
def test_a_sample_of_generated_resources(engine, tmp_path):
    assert check_generated(tmp_path, 44, 0, ["upgrade"]) >= 35


@pytest.mark.exhaustive
@pytest.mark.slow
def test_two_hundred_generated_cases(engine, tmp_path):
    assert check_generated(tmp_path, 132, 1, ["edit", "upgrade", "refresh"]) >= 200


@pytest.mark.exhaustive
@pytest.mark.slow
@pytest.mark.parametrize("quirk", ["fails-on-state", "rejects-input"])
def test_a_preview_that_fails(engine, tmp_path, quirk):
    entry = {"type": DETAILED, "child": False, "inputs": {"quirk": quirk, "label": "old-kind"}}
    stack = KitStack(tmp_path, {"my db": entry})
    stack.use({"my db": entry}, NEW, url="a.example")
    events, forms = stack.preview("fails", with_details=False)
    forms["table"] = stack.in_a_terminal("preview")
    forms["diagnostics alone"] = "".join(forms["log"].partition("Diagnostics:")[1:])
    wrong = compare(events, forms, stack.state, Counter())
    # With `--diff` the CLI does not say which resource an error is about. State can.
    assert [item for item in wrong if not item[1].startswith("diff") or "with " in item[1]] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("events", "state"),
    [
        ("dns/3.6.0-to-4.15.0-edited", "dns/3.6.0"),
        ("dns/3.6.0-to-5.49.1", "dns/3.6.0"),
        ("passwords/3.1.0-to-3.4.2", "passwords/3.1.0"),
        ("redis/edit-on-4.40.0", "redis/4.40.0"),
        ("redis/edit-on-5.22.0", "redis/4.40.0"),
        ("ssm/rename-on-3.28.0", "ssm/3.28.0"),
        ("ssm/rename-on-3.29.0", "ssm/3.28.0"),
    ],
)
def test_previews_of_real_providers(engine, tmp_path, events, state):
    log, stored, tally = RECORDINGS / f"{events}.events.jsonl", tmp_path / "state.json", Counter()
    stored.write_bytes((RECORDINGS / f"{state}.state.json").read_bytes())
    wrong = compare(log, Printer(tmp_path).replayed(log), stored, tally)
    print(events, dict(tally))
    assert not wrong, "\n".join(map(str, wrong[:40]))
