format_version: 1

# Inputs that no edit can carry over. Resources that do not set them are repaired as usual.
recipes:
  - &deployment-stage
    id: aws/7/deployment-stage
    types: [aws:apigateway/deployment:Deployment]
    <<: &seven {from: "<7.0.0", to: ">=7.0.0,<8.0.0"}
    when: [{path: stageName, in: inputs, empty: false}]
    reason: a deployment no longer makes a stage
    steps:
      - Remove `stageName`, `stageDescription` and `canarySettings` together with the bump,
        since the old release would replace the deployment. Declare a `Stage`, and import it
        with the ID `REST-API-ID/STAGE-NAME`. It has `invokeUrl` and `executionArn`.
  - id: aws/7/deployment-stage/terraform
    types: [aws:index/apiGatewayDeployment:ApiGatewayDeployment]
    <<: [&terraform {numbering: terraform, from: "<6.0.0", to: ">=6.0.0,<7.0.0"}, *deployment-stage]

  - &job-queue
    id: aws/7/job-queue
    types: [aws:batch/jobQueue:JobQueue]
    <<: *seven
    when: [{path: computeEnvironments, in: inputs, empty: false}]
    reason: "`computeEnvironments` is gone"
    steps:
      - Before the bump, give `computeEnvironmentOrders` an `order` and a `computeEnvironment`
        for each, remove `computeEnvironments`, and run `pulumi up`.
  - id: aws/7/job-queue/terraform
    types: [aws:index/batchJobQueue:BatchJobQueue]
    <<: [*terraform, *job-queue]

  - &dms-s3
    id: aws/7/dms-s3
    types: [aws:dms/endpoint:Endpoint]
    <<: *seven
    when: [{path: s3Settings, in: inputs, empty: false}]
    reason: an endpoint on S3 is now a type of its own
    steps:
      - Declare an `S3Endpoint` in its place. Remove the old entry with `pulumi state delete`,
        and import the new one by its `endpointId`.
  - id: aws/7/dms-s3/terraform
    types: [aws:index/dmsEndpoint:DmsEndpoint]
    <<: [*terraform, *dms-s3]

  - &flow-log
    id: aws/7/flow-log
    types: [aws:ec2/flowLog:FlowLog]
    <<: *seven
    when: [{path: logGroupName, in: inputs, empty: false}]
    reason: "`logGroupName` is gone"
    steps:
      - Set `logDestination` to the log group's ARN, and remove `logGroupName`. The preview may
        replace the flow log, which leaves the group and its events.
  - id: aws/7/flow-log/terraform
    types: [aws:index/flowLog:FlowLog]
    <<: [*terraform, *flow-log]

  - &redshift-logging
    id: aws/7/redshift-logging
    types: [aws:redshift/cluster:Cluster]
    <<: *seven
    when: [{path: logging, in: inputs, empty: false}]
    reason: a cluster's logging is now a resource
    steps:
      - Remove `logging` together with the bump. Declare Redshift's `Logging`, and import it by
        the cluster's identifier.
  - id: aws/7/redshift-logging/terraform
    types: [aws:index/redshiftCluster:RedshiftCluster]
    <<: [*terraform, *redshift-logging]

  - &redshift-snapshot-copy
    id: aws/7/redshift-snapshot-copy
    types: [aws:redshift/cluster:Cluster]
    <<: *seven
    when: [{path: snapshotCopy, in: inputs, empty: false}]
    reason: a cluster's snapshot copy is now a resource
    steps:
      - Remove `snapshotCopy` together with the bump. Declare Redshift's `SnapshotCopy`, and
        import it by the cluster's identifier.
  - id: aws/7/redshift-snapshot-copy/terraform
    types: [aws:index/redshiftCluster:RedshiftCluster]
    <<: [*terraform, *redshift-snapshot-copy]

  - &association
    id: aws/7/association
    types: [aws:ssm/association:Association]
    <<: *seven
    when: [{path: instanceId, in: inputs, empty: false}]
    reason: "`instanceId` is gone"
    steps:
      - Remove `instanceId`, and give `targets` an item with the `key` `InstanceIds` and the ID
        in `values`. The preview may replace the association.
  - id: aws/7/association/terraform
    types: [aws:index/ssmAssociation:SsmAssociation]
    <<: [*terraform, *association]
