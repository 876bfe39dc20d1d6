format_version: 1

# Inputs that no edit can carry over. The recipe tells `check` and `forecast`, and the code recipe
# tells `codemod`. Resources that do not set them are repaired as usual.
recipes:
  - &deployment
    id: aws/7/deployment
    types: [aws:apigateway/deployment:Deployment]
    <<: &range {from: "<7.0.0", to: ">=7.0.0,<8.0.0"}
    when: [{path: stageName, in: inputs, empty: false}]
    reason: &deployment-reason a deployment no longer makes a stage
    code:
      - &deployment-advice Remove `stageName`, `stageDescription` and `canarySettings` together with
        the bump, since the old release would replace the deployment. Declare a `Stage`, and import
        it with the ID `REST-API-ID/STAGE-NAME`.
  - id: aws/7/deployment/terraform
    types: [aws:index/apiGatewayDeployment:ApiGatewayDeployment]
    <<: [&terraform {numbering: terraform, from: "<6.0.0", to: ">=6.0.0,<7.0.0"}, *deployment]

  - &job-queue
    id: aws/7/job-queue
    types: [aws:batch/jobQueue:JobQueue]
    <<: *range
    when: [{path: computeEnvironments, in: inputs, empty: false}]
    reason: &job-queue-reason its environments are now numbered
    code:
      - &job-queue-advice Give `computeEnvironmentOrders` an `order` and a `computeEnvironment` for
        each, and remove `computeEnvironments`. The old release takes this too, so deploy it before
        the bump.
  - id: aws/7/job-queue/terraform
    types: [aws:index/batchJobQueue:BatchJobQueue]
    <<: [*terraform, *job-queue]

  - &flow-log
    id: aws/7/flow-log
    types: [aws:ec2/flowLog:FlowLog]
    <<: *range
    when: [{path: logGroupName, in: inputs, empty: false}]
    reason: &flow-log-reason its log group is now named by ARN
    code:
      - &flow-log-advice Set `logDestination` to the log group's ARN, and remove `logGroupName`. The
        preview may replace the flow log, which leaves the group and its events.
  - id: aws/7/flow-log/terraform
    types: [aws:index/flowLog:FlowLog]
    <<: [*terraform, *flow-log]

  - &redshift-logging
    id: aws/7/redshift-logging
    types: [aws:redshift/cluster:Cluster]
    <<: *range
    when: [{path: logging, in: inputs, empty: false}]
    reason: &redshift-logging-reason a cluster's logging is now a resource
    code:
      - &redshift-logging-advice Remove `logging` together with the bump. Declare Redshift's
        `Logging`, and import it by the cluster's identifier.
  - id: aws/7/redshift-logging/terraform
    types: [aws:index/redshiftCluster:RedshiftCluster]
    <<: [*terraform, *redshift-logging]

  - &redshift-copy
    id: aws/7/redshift-copy
    types: [aws:redshift/cluster:Cluster]
    <<: *range
    when: [{path: snapshotCopy, in: inputs, empty: false}]
    reason: &redshift-copy-reason a cluster's snapshot copy is now a resource
    code:
      - &redshift-copy-advice Remove `snapshotCopy` together with the bump. Declare Redshift's
        `SnapshotCopy`, and import it by the cluster's identifier.
  - id: aws/7/redshift-copy/terraform
    types: [aws:index/redshiftCluster:RedshiftCluster]
    <<: [*terraform, *redshift-copy]

  - &association
    id: aws/7/association
    types: [aws:ssm/association:Association]
    <<: *range
    when: [{path: instanceId, in: inputs, empty: false}]
    reason: &association-reason its instance is now one of its targets
    code:
      - &association-advice Remove `instanceId`, and give `targets` an item with the `key`
        `InstanceIds` and the ID in `values`. The preview may replace the association.
  - id: aws/7/association/terraform
    types: [aws:index/ssmAssociation:SsmAssociation]
    <<: [*terraform, *association]

  - id: aws/7/default-addons
    types: [aws:eks/cluster:Cluster]
    from: "<7.0.0"
    to: ">=7.0.0,<7.3.1"
    when: [{path: defaultAddonsToRemoves, in: inputs, empty: false}]
    reason: &default-addons-reason releases before 7.3.1 lack `defaultAddonsToRemoves`
    code:
      - &default-addons-advice Upgrade to 7.3.1 or later, which has `defaultAddonsToRemoves` again.

  - &dms-s3
    id: aws/7/dms-s3
    types: [aws:dms/endpoint:Endpoint]
    <<: *range
    when: [{path: s3Settings, in: inputs, empty: false}]
    reason: an endpoint on S3 is now a type of its own
    steps: ["Replace it with an `S3Endpoint`, which takes the members of `s3Settings` as its
      inputs."]
    imports: [{type: "aws:dms/s3Endpoint:S3Endpoint", id: "{endpointId}"}]
  - id: aws/7/dms-s3/terraform
    types: [aws:index/dmsEndpoint:DmsEndpoint]
    <<: [*terraform, *dms-s3]
    imports: [{type: "aws:index/dmsS3Endpoint:DmsS3Endpoint", id: "{endpointId}"}]

code_recipes:
  - &deployment-code
    id: aws/7/code/deployment
    types: [aws:apigateway/deployment:Deployment]
    <<: *range
    reason: *deployment-reason
    edits: [{op: drop-empty, path: stageName}]
    gone:
      stageName: *deployment-advice
      stageDescription: *deployment-advice
      canarySettings: *deployment-advice
    outputs:
      - path: invokeUrl
        advice: &stage Read it from the `Stage`. The stage's URL and ARN already end in its name,
          so remove any code that adds the name.
      - {path: executionArn, advice: *stage}
  - id: aws/7/code/deployment/terraform
    types: [aws:index/apiGatewayDeployment:ApiGatewayDeployment]
    <<: [*terraform, *deployment-code]

  - &job-queue-code
    id: aws/7/code/job-queue
    types: [aws:batch/jobQueue:JobQueue]
    <<: *range
    reason: *job-queue-reason
    gone:
      computeEnvironments: *job-queue-advice
  - id: aws/7/code/job-queue/terraform
    types: [aws:index/batchJobQueue:BatchJobQueue]
    <<: [*terraform, *job-queue-code]

  - &flow-log-code
    id: aws/7/code/flow-log
    types: [aws:ec2/flowLog:FlowLog]
    <<: *range
    reason: *flow-log-reason
    gone:
      logGroupName: *flow-log-advice
  - id: aws/7/code/flow-log/terraform
    types: [aws:index/flowLog:FlowLog]
    <<: [*terraform, *flow-log-code]

  - &redshift-logging-code
    id: aws/7/code/redshift-logging
    types: [aws:redshift/cluster:Cluster]
    <<: *range
    reason: *redshift-logging-reason
    gone:
      logging: *redshift-logging-advice
  - id: aws/7/code/redshift-logging/terraform
    types: [aws:index/redshiftCluster:RedshiftCluster]
    <<: [*terraform, *redshift-logging-code]

  - &redshift-copy-code
    id: aws/7/code/redshift-copy
    types: [aws:redshift/cluster:Cluster]
    <<: *range
    reason: *redshift-copy-reason
    gone:
      snapshotCopy: *redshift-copy-advice
  - id: aws/7/code/redshift-copy/terraform
    types: [aws:index/redshiftCluster:RedshiftCluster]
    <<: [*terraform, *redshift-copy-code]

  - &association-code
    id: aws/7/code/association
    types: [aws:ssm/association:Association]
    <<: *range
    reason: *association-reason
    gone:
      instanceId: *association-advice
  - id: aws/7/code/association/terraform
    types: [aws:index/ssmAssociation:SsmAssociation]
    <<: [*terraform, *association-code]

  - id: aws/7/code/default-addons
    types: [aws:eks/cluster:Cluster]
    from: "<7.0.0"
    to: ">=7.0.0,<7.3.1"
    reason: *default-addons-reason
    gone:
      defaultAddonsToRemoves: *default-addons-advice

  - &dms-s3-code
    id: aws/7/code/dms-s3
    types: [aws:dms/endpoint:Endpoint]
    <<: *range
    reason: an endpoint on S3 is now a type of its own
    outputs: [{path: s3Settings, advice: Read the outputs of an `S3Endpoint`.}]
  - id: aws/7/code/dms-s3/terraform
    types: [aws:index/dmsEndpoint:DmsEndpoint]
    <<: [*terraform, *dms-s3-code]
