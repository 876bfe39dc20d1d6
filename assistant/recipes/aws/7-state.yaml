format_version: 1

# What pulumi-aws 7, and the Terraform AWS 6 inside it, need of state alone. See docs/aws-7.md.
recipes:
  - id: aws/region
    types: ["aws:*"]
    # Here `region` has always meant something else.
    except:
      - aws:cfg/aggregateAuthorization:AggregateAuthorization
      - aws:cloudformation/stackSetInstance:StackSetInstance
      - aws:directconnect/hostedConnection:HostedConnection
      - aws:servicequotas/template:Template
      - aws:ssmincidents/replicationSet:ReplicationSet
    having: [region]
    from: "<7.0.0"
    to: ">=7.0.0"
    state_only: true
    reason: each resource now records its region, which is that of its provider and its ARN
    edits:
      - &region
        op: fill
        path: region
        from: [{provider: region}, {output: arn, separator: ":", field: 4}]
      - op: fill
        path: region
        in: inputs
        from: [{provider: region}]
        optional: true
        reason: the new release copies its configured region into the inputs

  - id: aws/region/terraform
    numbering: terraform
    types: ["aws:*"]
    except:
      - aws:index/cloudformationStackSetInstance:CloudformationStackSetInstance
      - aws:index/configAggregateAuthorization:ConfigAggregateAuthorization
      - aws:index/dxHostedConnection:DxHostedConnection
      - aws:index/servicequotasTemplate:ServicequotasTemplate
      - aws:index/ssmincidentsReplicationSet:SsmincidentsReplicationSet
    having: [region]
    from: "<6.0.0"
    to: ">=6.0.0"
    state_only: true
    reason: each resource now records its region, which is that of its provider and its ARN
    edits: [*region]

  - &bucket-region
    id: aws/bucket-region
    types: [aws:s3/bucket:Bucket, aws:s3/bucketV2:BucketV2]
    having: [bucketRegion]
    from: "<7.0.0"
    to: ">=7.0.0"
    state_only: true
    reason: where a bucket is, which `region` used to say, is now `bucketRegion`
    edits: [{op: copy, path: bucketRegion, to: region, in: outputs}]

  - <<: *bucket-region
    id: aws/bucket-region/terraform
    numbering: terraform
    types: [aws:index/s3Bucket:S3Bucket]
    from: "<6.0.0"
    to: ">=6.0.0"

  - id: aws/default-tags
    types: ["aws:*"]
    having: [tags, tagsAll]
    from: ">=6.0.0,<7.0.0"
    to: ">=7.0.0"
    state_only: true
    reason: 6 merged the provider's default tags into `tags`, and 7 has them in `tagsAll` alone
    edits:
      - op: drop
        path: tags.*
        from: [{provider: defaultTags.tags.*}]
        when: [{path: tagsAll.*, in: outputs, empty: false}]
        reason: it is a default tag, and stays in `tagsAll`
      - {op: drop-empty, path: tags, in: inputs, when: [{path: tagsAll, in: outputs, empty: false}]}

  - id: aws/assume-roles
    types: [pulumi:providers:aws]
    from: "<7.0.0"
    to: ">=7.0.0"
    reason: the provider now takes a chain of roles
    edits:
      - {op: move, path: assumeRole, to: assumeRoles}
      - {op: wrap, path: assumeRoles}

  - &endpoints
    id: aws/retired-endpoints
    types: [pulumi:providers:aws]
    from: "<7.0.0"
    to: ">=7.0.0"
    reason: the provider no longer has these services
    edits:
      - {op: drop, under: ["endpoints[*]"], path: opsworks, reason: OpsWorks is gone}
      - {op: drop, under: ["endpoints[*]"], path: sdb, reason: SimpleDB is gone}
      - {op: drop, under: ["endpoints[*]"], path: simpledb, reason: SimpleDB is gone}
      - {op: drop, under: ["endpoints[*]"], path: worklink, reason: WorkLink is gone}

  - <<: *endpoints
    id: aws/retired-endpoints/terraform
    numbering: terraform
    from: "<6.0.0"
    to: ">=6.0.0"
