import pulumi
from pulumi_cloudflare import Record


class Website(pulumi.ComponentResource):
    def __init__(self, name: str, zone_id: pulumi.Input[str], address: str) -> None:
        super().__init__("example:index:Website", name)
        options = pulumi.ResourceOptions(parent=self)
        common = {"zone_id": zone_id, "type": "A", "value": address}
        self.apex: Record = Record(f"{name}-apex", name="@", opts=options, **common)
        self.www: Record = Record(f"{name}-www", name="www", opts=options, **common)
