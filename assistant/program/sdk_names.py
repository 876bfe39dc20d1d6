"""The names of a provider's SDK packages."""


def sdk_names(package: str) -> tuple[str, ...]:
    """Return the names by which Python and Node.js programs may import a provider's SDK."""
    python = package.replace("-", "_")
    scoped = (f"@{scope}/{package}" for scope in ("pulumi", "pulumiverse"))
    return (f"pulumi_{python}", f"pulumiverse_{python}", *scoped)
