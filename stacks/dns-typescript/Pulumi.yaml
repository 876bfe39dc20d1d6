name: dns
runtime: nodejs
description: The DNS example in TypeScript
