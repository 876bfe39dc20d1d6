format_version: 1

known_issues:
  - &redis
    id: aws/redis-version-replace
    provider: aws
    types:
      - aws:elasticache/replicationGroup:ReplicationGroup
      - aws:elasticache/cluster:Cluster
    versions: ">=5.5.0,<6.7.0"
    symptom: needless-replace
    paths: [engineVersion]
    only_increase: true
    summary: this release takes some Redis upgrades for downgrades, and replaces the cache
    fixed: 6.7.0
    link: https://github.com/hashicorp/terraform-provider-aws/issues/28011

  - <<: *redis
    id: aws/redis-version-replace/terraform
    numbering: terraform
    types:
      - aws:index/elasticacheReplicationGroup:ElasticacheReplicationGroup
      - aws:index/elasticacheCluster:ElasticacheCluster
    versions: ">=4.12.0,<5.22.0"
    fixed: 5.22.0

  - &ssm
    id: aws/ssm-document-rename
    provider: aws
    types: [aws:ssm/document:Document]
    versions: "<3.30.0"
    symptom: missing-replace
    paths: [name]
    summary: this release plans a document's rename as an update, which does not rename it
    fixed: 3.30.0
    link: https://github.com/pulumi/pulumi-aws/pull/1361

  - <<: *ssm
    id: aws/ssm-document-rename/terraform
    numbering: terraform
    types: [aws:index/ssmDocument:SsmDocument]
    versions: "<3.29.0"
    fixed: 3.29.0
