"""Surveys Cloudflare's types on the real 5.49.1 and 6.17.0 plugins, and updates the docs.

python -m scripts.cloudflare_survey            every type
python -m scripts.cloudflare_survey Zone List  only these
python -m scripts.cloudflare_survey --table    only the docs, which needs no plugin
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import pytest

from scripts.cloudflare_survey import table
from scripts.cloudflare_survey.survey import survey
from tests.support.cloudflare import OLD, open_bench, type_name


def measure(wanted):
    with tempfile.TemporaryDirectory() as folder, open_bench(Path(folder)) as bench:
        names = [type_name(token) for token in bench.schema_of(OLD).tokens]
        if unknown := set(wanted) - set(names):
            sys.exit(f"{OLD} has no type {', '.join(sorted(unknown))}")
        rows = table.results() if wanted else {}
        failures = []
        for name in wanted or names:
            try:
                rows[name] = survey(bench, name)
            except ValueError as error:
                rows.pop(name, None)
                failures.append(f"{name} needs better values in samples.yaml: {error}")
                continue
            print(name, rows[name], file=sys.stderr)
    lines = (f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in sorted(rows.items()))
    table.RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("types", nargs="*")
    parser.add_argument("--table", action="store_true")
    arguments = parser.parse_args()
    try:
        if not arguments.table:
            measure(arguments.types)
    except pytest.skip.Exception as absent:
        sys.exit(absent.msg)
    table.PAGE.write_text(table.page())
