// Reads that neither state nor the program settles.
import { Config } from "@pulumi/pulumi";
import { Provider, Record, Tunnel } from "@pulumi/cloudflare";

const zoneId = new Config().require("zone");
const provider = new Provider("own", { apiToken: "1".repeat(40) });

const records = ["www", "@", "api.example.com"].map(
    (name, n) => new Record(`r${n}`, { zoneId, name, type: "A", value: "192.0.2.1" }, { provider }),
);
const tunnel = new Tunnel("t", { accountId: zoneId, name: "t", secret: "c2VjcmV0" }, { provider });

export const hosts = records.map((record) => record.hostname);
export const token = tunnel.tunnelToken;
