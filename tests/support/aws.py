"""The example in stacks/aws, on Terraform's AWS provider and moto."""

from contextlib import contextmanager
from urllib.request import urlopen

from tests.support.bridge import BridgeSandbox, terraform_names
from tests.support.cases import up

OLD, NEW = "5.100.0", "6.7.0"
EXAMPLE_ENDPOINT = "http://127.0.0.1:5055"


@contextmanager
def moto_server():
    """The URL of AWS on loopback."""
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        yield "http://{}:{}".format(*server.get_host_and_port())
    finally:
        server.stop()


def reset(moto):
    """Delete every resource. moto keeps them in the process, so even a new server may have some."""
    urlopen(f"{moto}/moto-api/reset", b"").close()


def environment(folder, moto):
    return {
        # For a service that the program's own endpoints leave out.
        "AWS_ENDPOINT_URL": moto,
        "AWS_CONFIG_FILE": str(folder / "no-aws-config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(folder / "no-aws-config"),
        "AWS_PROFILE": "",
    }


class AwsSandbox(BridgeSandbox):
    """The example, or another YAML program, in a stack `dev` with nothing deployed."""

    def __init__(self, folder, moto, program=None):
        super().__init__(folder, "aws")
        self.env |= environment(folder, moto)
        self.program = self.project / "Pulumi.yaml"
        text = program or self.program.read_text()
        self.program.write_text(text.replace(EXAMPLE_ENDPOINT, moto))
        self._includes = terraform_names(text)
        self.use(OLD)
        self.create_stack("dev")

    def use(self, version):
        """This is the bump."""
        self.use_provider("aws", version, includes=self._includes)

    def edit(self, old, new):
        text = self.program.read_text()
        assert old in text
        self.program.write_text(text.replace(old, new, 1))


def deployed(folder, moto, program=None):
    """Names are fixed, so each deployment needs a moto that does not have them yet."""
    sandbox = AwsSandbox(folder, moto, program)
    up(sandbox)
    return sandbox
