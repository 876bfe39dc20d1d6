"""Which files are source code, and where state says that a resource is declared."""

import re
from typing import Final
from urllib.parse import unquote

from assistant.model.state import IN_A_PACKAGE, Resource

SOURCE_EXTENSIONS: Final = {
    "python": (".py",),
    "nodejs": (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"),
    "go": (".go",),
    "dotnet": (".cs", ".fs", ".vb"),
    "java": (".java", ".kt"),
}
"""By runtime. A YAML program has no files but Pulumi's own."""

_POSITION = re.compile(r"project:///([^#]+)#(\d+)(?:,\d+)?")


def source_of(resource: Resource) -> str | None:
    """Return the `file:line` at which the user's own code declares a resource, from state."""
    trace = resource.fields.get("stackTrace")
    for frame in (resource.fields, *(trace if isinstance(trace, list) else ())):
        position = frame.get("sourcePosition") if hasattr(frame, "get") else None
        if match := _POSITION.fullmatch(str(position)):
            file = unquote(match[1])
            if not IN_A_PACKAGE.search(file) and not file.startswith("../../../"):
                return f"{file}:{match[2]}"
    return None


def file_and_line(source: str | None) -> tuple[str | None, int | None]:
    """Splits the `file:line` that `source_of` returns."""
    file, _, line = (source or "").rpartition(":")
    return file or None, int(line) if line else None
