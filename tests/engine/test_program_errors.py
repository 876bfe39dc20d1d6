"""A compiler's errors are shown whole."""

import pytest

import assistant
from tests.support.building import error, save

TYPESCRIPT = """Running program '/site/index.ts' failed with an unhandled exception:
TSError: Unable to compile TypeScript:
index.ts(5,27): error TS2551: Property 'Recrod' does not exist on type 'Sdk'.
mail.ts(12,3): error TS2345: Argument of type '"sk_l1ve_canary9"' is not assignable.
  Property 'ttl' is missing.
    at createTSError (/site/node_modules/ts-node/src/index.ts:261:12)
"""
GO = "unhandled exception\n./main.go:9:2: undefined: Record\n./dns.go:4:8: unknown field Value\n"


@pytest.mark.parametrize(
    ("printed", "lines"),
    [
        (
            TYPESCRIPT,
            [
                "index.ts(5,27): error TS2551: Property 'Recrod' does not exist on type 'Sdk'.",
                "mail.ts(12,3): error TS2345: Argument of type '\"[hidden]\"' is not assignable.",
                "Property 'ttl' is missing.",
            ],
        ),
        (GO, ["./main.go:9:2: undefined: Record", "./dns.go:4:8: unknown field Value"]),
    ],
)
def test_each_error_has_its_line(tmp_path, printed, lines):
    report = assistant.check_events(*save(tmp_path, [error(printed)]))
    shown = [line.strip() for line in assistant.render(report).splitlines()]
    start = shown.index("The program does not compile:") + 1
    assert shown[start:-3] == lines
