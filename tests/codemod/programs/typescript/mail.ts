import * as pulumi from "@pulumi/pulumi";
import * as cloudflare from "@pulumi/cloudflare";

const priorities: Record<string, number> = { "mx1.example.net": 10, "mx2.example.net": 20 };

export function mailRecords(zoneId: pulumi.Input<string>): cloudflare.Record[] {
    return Object.entries(priorities).map(
        ([value, priority], index) =>
            new cloudflare.Record(`mx-${index}`, { zoneId, name: "mail", type: "MX", value, priority }),
    );
}
