name: passwords
description: Written by random 3.1.0, these update under 3.4.2 and are quiet under 3.4.3
runtime: yaml
resources:
  api:
    type: random:Password
    properties: {length: 32, number: false, special: false}
  db:
    type: random:Password
    properties: {length: 24}
  suffix:
    type: random:String
    properties: {length: 6, special: false, upper: false}
  port:
    type: random:Integer
    properties: {min: 1024, max: 60000}
  pet:
    type: random:Pet
    properties:
      keepers: {suffix: "${suffix.result}"}
