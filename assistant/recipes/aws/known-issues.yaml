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

  - id: aws/region-shows-as-added
    provider: aws
    types: ["aws:*"]
    versions: ">=7.0.0,<8.0.0"
    symptom: churn
    paths: [region]
    summary: on state from 6, this release shows `region` as added, until a refresh or a repair
    link: https://github.com/pulumi/pulumi-aws/issues/5521

  - id: aws/default-tags-show-as-removed
    provider: aws
    types: ["aws:*"]
    versions: ">=7.0.0,<8.0.0"
    symptom: churn
    paths: [tags]
    summary: on state from 6, this release shows default tags as removed, though they stay in AWS
    link: https://github.com/pulumi/pulumi-aws/issues/5740

  - id: aws/sqs-empty-update
    provider: aws
    types: [aws:sqs/queue:Queue]
    versions: ">=7.0.0,<8.0.0"
    symptom: failure
    summary: an update of a queue that changes nothing in AWS fails with `MissingParameter`
    link: https://github.com/pulumi/pulumi-aws/issues/5677

  - id: aws/eks-default-addons
    provider: aws
    types: [aws:eks/cluster:Cluster]
    versions: ">=7.0.0,<7.3.1"
    symptom: failure
    summary: this release lacks a cluster's `defaultAddonsToRemoves`
    fixed: 7.3.1
    link: https://github.com/pulumi/pulumi-aws/issues/5715

  - id: aws/stale-bucket
    provider: aws
    types: [aws:s3/bucket:Bucket]
    versions: ">=7.0.0,<8.0.0"
    symptom: churn
    summary: a bucket's state from 6 may stay stale until a `pulumi refresh` without the program
    link: https://github.com/pulumi/pulumi-aws/issues/5921
