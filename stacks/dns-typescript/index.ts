// The records of ../dns. Config: `token` (secret), `count`, and `edits`, such as
// {"host1": {"value": "198.51.100.7"}}.
import * as cloudflare from "@pulumi/cloudflare";
import * as pulumi from "@pulumi/pulumi";

type Fields = Omit<cloudflare.RecordArgs, "zoneId">;

const zone = "example.com";
const zoneId = "023e105f4ecef8ad9ca31a8372d0c353";
const config = new pulumi.Config();
const edits = config.getObject<Record<string, Partial<Fields>>>("edits") ?? {};

function host(index: number): Fields {
    const [type, value] = [
        ["CNAME", `origin${index}.example.net`],
        ["A", `192.0.2.${(index % 250) + 1}`],
        ["AAAA", `2001:db8::${(index + 1).toString(16)}`],
    ][index % 3];
    return { name: `host${index}`, type, value, proxied: index % 2 === 0 };
}

const service = { service: "_sip", proto: "_tls", name: zone, target: "sip.example.net" };
const records: Record<string, Fields> = {
    apex: { name: zone, type: "A", value: "192.0.2.200", proxied: true },
    mail: { name: zone, type: "MX", value: "mx.example.net", priority: 10, ttl: 3600 },
    spf: { name: zone, type: "TXT", value: "v=spf1 -all", ttl: 300 },
    token: { name: "_verify", type: "TXT", value: config.requireSecret("token") },
    sip: { name: "_sip._tls", type: "SRV", data: { ...service, priority: 10, weight: 5, port: 443 } },
    caa: { name: zone, type: "CAA", data: { flags: "0", tag: "issue", value: "letsencrypt.org" } },
};
const hosts = (config.getNumber("count") ?? 50) - Object.keys(records).length;
for (let index = 0; index < hosts; index++) {
    records[`host${index}`] = host(index);
}

for (const [name, fields] of Object.entries(records)) {
    const protect = name.startsWith("host") && name.endsWith("0");
    new cloudflare.Record(name, { zoneId, ...fields, ...edits[name] }, { protect });
}
