"""The names of a provider's SDK packages."""


def sdk_names(package: str) -> tuple[str, ...]:
    """What a program can import a provider's SDK as."""
    python = package.replace("-", "_")
    scoped = (f"@{scope}/{package}" for scope in ("pulumi", "pulumiverse"))
    return (f"pulumi_{python}", f"pulumiverse_{python}", *scoped)
