"""Resources as stored and as read, for the drift rules."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date

from assistant.drift.actions import Actions
from assistant.drift.check import built_in_guards
from assistant.drift.findings import judge
from assistant.drift.guards import with_severities
from assistant.drift.observation import Observation
from assistant.drift.surroundings import Surroundings
from assistant.model.evidence import Answer
from assistant.model.redaction import Redactor
from assistant.model.report import DriftSummary, StackReport
from assistant.model.state import Resource, State
from assistant.model.urn import name_of

TODAY = date(2030, 6, 1)


def stored(kind, name, inputs, outputs=None, **fields):
    token = f"cloud:index:{kind}"
    fields = {"id": f"id-{name}", "provider": "default", **fields}
    urn = f"urn:pulumi:prod::shop::{token}::{name}"
    return Resource(urn, token, inputs, {**inputs, **(outputs or {})}, fields)


def read(entry, shows=(), schema=None, **changes):
    """By a plugin that looks at every live value, and would act only on those that it `shows`."""
    live = replace(entry, outputs=entry.outputs | changes)
    seen = Observation(entry, Answer(), live, Answer({(key,): False for key in shows}), schema)
    return replace(seen, noticed=frozenset(seen.possible_respellings()))


def gone(entry):
    return Observation(entry, Answer())


def findings(*observations):
    around = Surroundings(observations, guards=built_in_guards())
    verdicts = (judge(seen, Redactor(), around)[0] for seen in observations)
    return {name_of(found.urn): found for found in verdicts if found}


def drift(*observations):
    """By name, each drifted path with its live value."""
    found = findings(*observations)
    return {name: {item.path: item.after for item in f.properties} for name, f in found.items()}


def causes(*observations):
    """By name, each reported path with its cause."""
    found = findings(*observations)
    return {name: {item.path: item.cause for item in f.properties} for name, f in found.items()}


def stack(
    *observations, name="prod", runtime="python", day=TODAY, folder="", lines=None, state=None
):
    """The report of a stack with these resources, with actions and severities."""
    state = state or State(tuple(seen.stored for seen in observations))
    lives = [seen.live.outputs for seen in observations if seen.live]
    redactor, around = Redactor(state, lives), Surroundings(observations, (), built_in_guards())
    actions = Actions(state, around, redactor, "shop", name, folder, runtime, day, lines or {})
    judged = ((judge(seen, redactor, around)[0], seen) for seen in observations)
    report = StackReport(
        stack=name,
        project="shop",
        complete=True,
        findings=tuple(actions.added_to(found, seen) for found, seen in judged if found),
        drift=DriftSummary(read=len(observations), checked_on=day),
    )
    return with_severities(report, built_in_guards())


def random_faults(seed, tally):
    """Fails 5% of requests, chosen by their text and attempt, so that threads change no run."""
    attempts = Counter()

    def fault(request):
        attempts[request] += 1
        chance = random.Random(f"{seed} {request} {attempts[request]}")
        status = chance.choice([404, 429, 500, 0]) if chance.random() < 0.05 else None
        tally[status] += 1
        return status

    return fault
