"""A test provider named aws, for the children of the real eks plugin. It calls no cloud.

Its release 6 gives each security group a new default, as a major release may.
"""

import sys

from assistant.demo import plugin_server


class EchoAws:
    def __init__(self, version):
        self.version = version

    def schema(self):
        return {"name": "aws"}

    def configure(self, config):
        pass

    def replaces_provider(self, old, new):
        return []

    def check(self, urn, news):
        if self.version.startswith("6.") and ":SecurityGroup::" in urn:
            return {**news, "strict": True, "__defaults": ["strict"]}
        return news

    def diff(self, urn, olds, news):
        changed = [key for key in news if key != "__defaults" and news[key] != olds.get(key)]
        return plugin_server.diff_response(dict.fromkeys(changed, "UPDATE"))

    def read(self, urn, id, olds):
        return olds

    def write(self, urn, id, news):
        return {**news, "id": id or f"id-{urn.rpartition('::')[2]}"}

    def delete(self, urn, id, olds):
        pass


if __name__ == "__main__":
    plugin_server.serve(EchoAws(sys.argv[1]))
