import * as pulumi from "@pulumi/pulumi";
import { Record } from "@pulumi/cloudflare";

export class Website extends pulumi.ComponentResource {
    readonly apex: Record;
    readonly www: Record;

    constructor(name: string, zoneId: pulumi.Input<string>, address: string) {
        super("example:index:Website", name);
        const common = { zoneId, type: "A", value: address };
        this.apex = new Record(`${name}-apex`, { ...common, name: "@" }, { parent: this });
        this.www = new Record(`${name}-www`, { ...common, name: "www" }, { parent: this });
    }
}
