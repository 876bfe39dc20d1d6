// A zone on Cloudflare 5, as the codemod finds it.
import * as pulumi from "@pulumi/pulumi";
import * as cloudflare from "@pulumi/cloudflare";
import { mailRecords } from "./mail";
import { Website } from "./website";

const config = new pulumi.Config();
const zone = cloudflare.getZoneOutput({ name: "example.com" });
const zoneId = zone.id;

const website = new Website("site", zoneId, "192.0.2.10");
const servers = mailRecords(zoneId);

const record = new cloudflare.Record("api", {
    zoneId,
    name: "api.example.com", // The full name.
    type: "A",
    value: "192.0.2.20",
    ttl: 300,
    allowOverwrite: true,
});

for (const name of ["docs", "blog"]) {
    new cloudflare.Record(`alias-${name}`, { zoneId, name, type: "CNAME", value: website.www.hostname });
}

const value = config.requireSecret("token");
new cloudflare.Record("token", { zoneId, name: "_verify", type: "TXT", value });
new cloudflare.Record("sip", {
    zoneId,
    name: "_sip._tls",
    type: "SRV",
    data: {
        service: "_sip",
        proto: "_tls",
        name: "example.com",
        priority: 10,
        weight: 5,
        port: 443,
        target: "sip.example.com",
    },
});
new cloudflare.Record("caa", {
    zoneId,
    name: "example.com",
    type: "CAA",
    data: { flags: "0", tag: "issue", value: "letsencrypt.org" },
});

export const api = record.hostname;
export const address = record.value;
export const site = [website.apex.hostname, website.www.hostname];
export const mail = servers.map((server) => server.hostname);
export const zoneName = zone.name;
