"""Times the codemod on many files, and on one large one: reading, planning, diff and writing."""

import gc
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.planning import StateEvidence, edited
from assistant.codemod.writing import apply_codemod
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.model.state import Resource
from assistant.program.project import Project
from assistant.recipes.loading import load_code_recipes, load_recipes
from benchmarks.timing import MOST_GROWTH, against

FILES, LINES, MOST_SECONDS = 1000, 200, 10
RECORDS = 2
"""In each file, each with a read."""
RECORD = "cloudflare:index/record:Record"
PYTHON = (
    "import pulumi\nimport pulumi_cloudflare as cloudflare\n",
    """
record_{n} = cloudflare.Record(
    "{name}",
    zone_id=zone_id,
    name="{name}",
    type="A",
    value="192.0.2.{n}",
)
pulumi.export("{name}", record_{n}.hostname)
""",
    """

def describe_{n}(items, limit={n}):
    # Other code, which the codemod reads too.
    found = []
    for item in items:
        if item.size > limit:
            found.append({{"name": item.name, "size": item.size}})
    return found
""",
)
TYPESCRIPT = (
    'import * as cloudflare from "@pulumi/cloudflare";\n',
    """
const record{n} = new cloudflare.Record("{name}", {{
    zoneId,
    name: "{name}",
    type: "A",
    value: "192.0.2.{n}",
}});
export const host{n} = record{n}.hostname;
""",
    """
export function describe{n}(items: Item[], limit = {n}) {{
    // Other code, which the codemod reads too.
    const found = [];
    for (const item of items) {{
        if (item.size > limit) {{
            found.push({{ name: item.name, size: item.size }});
        }}
    }}
    return found;
}}
""",
)
RUNTIMES = {"python": (".py", *PYTHON), "nodejs": (".ts", *TYPESCRIPT)}


def write_program(folder: Path, runtime: str, files: int, records: int) -> StateEvidence:
    ending, head, site, other = RUNTIMES[runtime]
    (folder / "Pulumi.yaml").write_text(f"name: site\nruntime: {runtime}\n")
    evidence = StateEvidence()
    for number in range(files):
        names = [f"host-{number}-{n}" for n in range(records)]
        text = head + "".join(site.format(n=n, name=name) for n, name in enumerate(names))
        while text.count("\n") < LINES:
            text += other.format(n=text.count("\n"))
        (folder / f"part{number}{ending}").write_text(text)
        for name in names:
            outputs = {"name": name, "hostname": f"{name}.example.com", "ttl": 1}
            urn = f"urn:pulumi:dev::site::{RECORD}::{name}"
            evidence.deployed.append(
                Deployed(Resource(urn, RECORD, {"name": name}, outputs), "dev")
            )
    return evidence


def measure(runtime: str, files: int, records: int) -> float:
    with tempfile.TemporaryDirectory() as program, tempfile.TemporaryDirectory() as backups:
        evidence = write_program(Path(program), runtime, files, records)
        started = time.perf_counter()
        catalogue = Catalogue(
            [Release("cloudflare", "5.49.1")],
            Release("cloudflare", "6.17.0"),
            load_recipes(["cloudflare"]).recipes,
            load_code_recipes(["cloudflare"]),
            PackageSchema({}),
            PackageSchema({}),
        )
        plan = edited(Project.find(Path(program)), catalogue, evidence)
        apply_codemod(plan, confirm=lambda _: True, backup_dir=backups)
        seconds = time.perf_counter() - started
    if len(plan.edited) != 2 * files * records or plan.left:
        sys.exit(f"{runtime}: {len(plan.edited)} sites were edited, and {len(plan.left)} left")
    return seconds


def codemod() -> None:
    gc.set_threshold(100_000)  # As the command does.
    print("\nThe codemod")
    for runtime in RUNTIMES:
        many = measure(runtime, FILES, RECORDS)
        print(f"  {runtime}, {FILES:,} files: {many:.1f} s{against(many, MOST_SECONDS)}")
        small, large = (median(measure(runtime, 1, size) for _ in range(3)) for size in (100, 1000))
        print(
            f"  {runtime}, one file: 100 records {small:.2f} s, 1,000 {large:.2f} s, "
            f"{large / small:.1f} times{against(large / small, MOST_GROWTH)}"
        )
