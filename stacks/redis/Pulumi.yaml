name: redis
description: aws 4.40.0 replaces this group to go from Redis 2.8.24 to 6.2, and 5.22.0 updates it
runtime: yaml
config:
  engineVersion: {type: string, default: 2.8.24}
  endpoint: {type: string, default: "http://127.0.0.1:5055"} # moto_server -p 5055
resources:
  local:
    type: pulumi:providers:aws
    properties:
      region: us-east-1
      accessKey: test
      secretKey: test
      skipCredentialsValidation: true
      skipMetadataApiCheck: true
      skipRequestingAccountId: true
      endpoints:
        - {ec2: "${endpoint}", elasticache: "${endpoint}", iam: "${endpoint}", sts: "${endpoint}"}
  sessions:
    type: aws:ElasticacheReplicationGroup
    properties:
      replicationGroupId: sessions
      description: sessions
      nodeType: cache.t2.micro
      numCacheClusters: 1
      port: 6379
      engine: redis
      engineVersion: ${engineVersion}
    options:
      provider: ${local}
