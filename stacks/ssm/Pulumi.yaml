name: ssm
description: aws 3.28.0 plans this document's rename as an update, and 3.29.0 replaces it
runtime: yaml
config:
  documentName: {type: string, default: patch-a}
  endpoint: {type: string, default: "http://127.0.0.1:5055"} # moto_server -p 5055
resources:
  local:
    type: pulumi:providers:aws
    properties:
      region: us-east-1
      accessKey: test
      secretKey: test
      skipCredentialsValidation: true
      skipGetEc2Platforms: true
      skipMetadataApiCheck: true
      skipRequestingAccountId: true
      endpoints:
        - {ec2: "${endpoint}", iam: "${endpoint}", ssm: "${endpoint}", sts: "${endpoint}"}
  doc:
    type: aws:SsmDocument
    properties:
      name: ${documentName}
      documentType: Command
      content: '{"schemaVersion":"2.2","mainSteps":[{"action":"aws:runShellScript","name":"hello","inputs":{"runCommand":["echo hi"]}}]}'
    options:
      provider: ${local}
  pointer:
    type: aws:SsmParameter
    properties:
      name: /runbook/name
      type: String
      overwrite: true
      value: ${doc.name}
    options:
      provider: ${local}
