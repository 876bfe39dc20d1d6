"""The schemas that a forecast compares."""

from assistant.model.errors import PluginError
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.plugins.pool import PluginPool
from assistant.upgrade.sdks import sdk_schema


class Schemas:
    """Each release's schema from its plugin or, if that cannot be run, from its Python SDK."""

    def __init__(self, pool: PluginPool) -> None:
        self._pool = pool
        self._found: dict[Release, PackageSchema] = {}
        self.errors: list[PluginError] = []
        """Of the plugins for which no SDK was found either. Their schemas are empty."""

    def of(self, release: Release) -> PackageSchema:
        if release not in self._found:
            self._found[release] = self._load(release)
        return self._found[release]

    def _load(self, release: Release) -> PackageSchema:
        try:
            return self._pool.schema(release)
        except PluginError as error:
            if schema := sdk_schema(release, self._pool.host.work_dir):
                return schema
            self.errors.append(error)
            return PackageSchema({})
