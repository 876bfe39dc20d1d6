format_version: 1

# Inputs that pulumi-aws 7 moves or drops, in state and in code. Each recipe is followed by its twin
# for Terraform's AWS 6, whose types have other names. See docs/aws-7.md.
recipes:
  - &eip
    id: aws/7/eip
    types: [aws:ec2/eip:Eip]
    <<: &seven {from: "<7.0.0", to: ">=7.0.0,<8.0.0"}
    reason: "`vpc: true` is now `domain: vpc`"
    edits:
      - {op: translate, path: vpc, value: [[true, vpc], [false, null]]}
      - {op: move, path: vpc, to: domain}
    code: ["Write `domain: vpc` for `vpc: true`, and nothing for `vpc: false`."]
  - id: aws/7/eip/terraform
    types: [aws:index/eip:Eip]
    <<: [&terraform {numbering: terraform, from: "<6.0.0", to: ">=6.0.0,<7.0.0"}, *eip]

  - &cpu-options
    id: aws/7/cpu-options
    types: [aws:ec2/instance:Instance, aws:ec2/spotInstanceRequest:SpotInstanceRequest]
    <<: *seven
    reason: the CPU settings are now in `cpuOptions`
    edits:
      - {op: drop-empty, path: cpuCoreCount}
      - {op: drop-empty, path: cpuThreadsPerCore}
      - {op: move, path: cpuCoreCount, to: cpuOptions.coreCount}
      - {op: move, path: cpuThreadsPerCore, to: cpuOptions.threadsPerCore}
    code: [Move `cpuCoreCount` and `cpuThreadsPerCore` to `coreCount` and `threadsPerCore` of `cpuOptions`.]
  - id: aws/7/cpu-options/terraform
    types: [aws:index/instance:Instance, aws:index/spotInstanceRequest:SpotInstanceRequest]
    <<: [*terraform, *cpu-options]

  - &spot-block
    id: aws/7/spot-block
    types: [aws:ec2/spotInstanceRequest:SpotInstanceRequest]
    <<: *seven
    reason: AWS no longer offers Spot blocks
    edits: [{op: drop, path: blockDurationMinutes, reason: AWS no longer offers Spot blocks}]
    code: [Remove `blockDurationMinutes`.]
  - id: aws/7/spot-block/terraform
    types: [aws:index/spotInstanceRequest:SpotInstanceRequest]
    <<: [*terraform, *spot-block]

  - &launch-template
    id: aws/7/launch-template
    types: [aws:ec2/launchTemplate:LaunchTemplate]
    <<: *seven
    reason: &elastic AWS has retired Elastic Graphics and Elastic Inference
    edits:
      - {op: drop, path: elasticGpuSpecifications, reason: *elastic}
      - {op: drop, path: elasticInferenceAccelerator, reason: *elastic}
    code: [Remove `elasticGpuSpecifications` and `elasticInferenceAccelerator`.]
  - id: aws/7/launch-template/terraform
    types: [aws:index/launchTemplate:LaunchTemplate]
    <<: [*terraform, *launch-template]

  - &task-definition
    id: aws/7/task-definition
    types: [aws:ecs/taskDefinition:TaskDefinition]
    <<: *seven
    reason: *elastic
    edits: [{op: drop, path: inferenceAccelerators, reason: *elastic}]
    code: [Remove `inferenceAccelerators`.]
  - id: aws/7/task-definition/terraform
    types: [aws:index/ecsTaskDefinition:EcsTaskDefinition]
    <<: [*terraform, *task-definition]

  - &notebook
    id: aws/7/notebook
    types: [aws:sagemaker/notebookInstance:NotebookInstance]
    <<: *seven
    reason: *elastic
    edits: [{op: drop, path: acceleratorTypes, reason: *elastic}]
    code: [Remove `acceleratorTypes`.]
  - id: aws/7/notebook/terraform
    types: [aws:index/sagemakerNotebookInstance:SagemakerNotebookInstance]
    <<: [*terraform, *notebook]

  - id: aws/7/db-name
    types: [aws:rds/instance:Instance]
    <<: *seven
    reason: "`name` is now `dbName`"
    edits: [{op: move, path: name, to: dbName}]
    code: [Rename `name` to `dbName`.]

  - &gateway-account
    id: aws/7/gateway-account
    types: [aws:apigateway/account:Account]
    <<: *seven
    reason: &resets a delete now always resets the account's settings
    edits: [{op: drop, path: resetOnDelete, reason: *resets}]
    code: ["Remove `resetOnDelete`. To keep the settings after a delete, set the option `retainOnDelete`."]
  - id: aws/7/gateway-account/terraform
    types: [aws:index/apiGatewayAccount:ApiGatewayAccount]
    <<: [*terraform, *gateway-account]

  - &compute-environment
    id: aws/7/compute-environment
    types: [aws:batch/computeEnvironment:ComputeEnvironment]
    <<: *seven
    reason: its name is now `name`
    edits:
      - {op: move, path: computeEnvironmentName, to: name}
      - {op: move, path: computeEnvironmentNamePrefix, to: namePrefix}
    code: ["Rename `computeEnvironmentName` to `name`, and `computeEnvironmentNamePrefix` to `namePrefix`."]
  - id: aws/7/compute-environment/terraform
    types: [aws:index/batchComputeEnvironment:BatchComputeEnvironment]
    <<: [*terraform, *compute-environment]

  - &headers-policy
    id: aws/7/headers-policy
    types: [aws:cloudfront/responseHeadersPolicy:ResponseHeadersPolicy]
    <<: *seven
    reason: &output it is now only an output
    edits: [{op: drop, path: etag, in: inputs, reason: *output}]
    code: [Remove `etag`.]
  - id: aws/7/headers-policy/terraform
    types: [aws:index/cloudfrontResponseHeadersPolicy:CloudfrontResponseHeadersPolicy]
    <<: [*terraform, *headers-policy]

  - &report-definition
    id: aws/7/report-definition
    types: [aws:cur/reportDefinition:ReportDefinition]
    <<: *seven
    reason: "`s3Prefix` is now required"
    code: ['Set `s3Prefix`, to "" if the report has none.']
  - id: aws/7/report-definition/terraform
    types: [aws:index/curReportDefinition:CurReportDefinition]
    <<: [*terraform, *report-definition]

  - &gateway-association
    id: aws/7/gateway-association
    types: [aws:directconnect/gatewayAssociation:GatewayAssociation]
    <<: *seven
    reason: "`vpnGatewayId` is now `associatedGatewayId`"
    edits: [{op: move, path: vpnGatewayId, to: associatedGatewayId}]
    code: [Rename `vpnGatewayId` to `associatedGatewayId`.]
  - id: aws/7/gateway-association/terraform
    types: [aws:index/dxGatewayAssociation:DxGatewayAssociation]
    <<: [*terraform, *gateway-association]

  - &addon
    id: aws/7/addon
    types: [aws:eks/addon:Addon]
    <<: *seven
    reason: "`resolveConflicts` is now one setting for a create and one for an update"
    edits:
      # A create takes NONE by default, and treated PRESERVE as NONE.
      - &overwrite
        op: fill
        path: resolveConflictsOnCreate
        in: inputs
        value: OVERWRITE
        when: [{path: resolveConflicts, in: inputs, one_of: [OVERWRITE]}]
      - {<<: *overwrite, in: outputs}
      - {op: move, path: resolveConflicts, to: resolveConflictsOnUpdate}
    code:
      - Rename `resolveConflicts` to `resolveConflictsOnUpdate`. If it is `OVERWRITE`, set
        `resolveConflictsOnCreate` to that too.
  - id: aws/7/addon/terraform
    types: [aws:index/eksAddon:EksAddon]
    <<: [*terraform, *addon]

  - &guardduty
    id: aws/7/guardduty
    types: [aws:guardduty/organizationConfiguration:OrganizationConfiguration]
    <<: *seven
    reason: "`autoEnable` is now `autoEnableOrganizationMembers`"
    edits:
      - {op: translate, path: autoEnable, in: inputs, value: [[true, NEW], [false, NONE]]}
      - {op: move, path: autoEnable, to: autoEnableOrganizationMembers, in: inputs}
      - {op: drop, path: autoEnable, in: outputs, reason: "`autoEnableOrganizationMembers` says the same"}
    code: ["Set `autoEnableOrganizationMembers` to `NEW` where `autoEnable` was true, and else to `NONE`."]
  - id: aws/7/guardduty/terraform
    types: [aws:index/guarddutyOrganizationConfiguration:GuarddutyOrganizationConfiguration]
    <<: [*terraform, *guardduty]

  - id: aws/7/macie-export/terraform
    types:
      - aws:index/macie2ClassificationExportConfiguration:Macie2ClassificationExportConfiguration
    <<: *terraform
    reason: "`s3Destination` is now required"
    code: [Set `s3Destination`.]
  - &core-network
    id: aws/7/core-network
    types: [aws:networkmanager/coreNetwork:CoreNetwork]
    <<: *seven
    reason: "`basePolicyRegion` is now a list"
    edits:
      - {op: drop-empty, path: basePolicyRegion}
      - {op: wrap, path: basePolicyRegion}
      - {op: move, path: basePolicyRegion, to: basePolicyRegions}
    code: [Write `basePolicyRegion` as the list `basePolicyRegions`.]
  - id: aws/7/core-network/terraform
    types: [aws:index/networkmanagerCoreNetwork:NetworkmanagerCoreNetwork]
    <<: [*terraform, *core-network]

  - &payment-key
    id: aws/7/payment-key
    types: [aws:paymentcryptography/key:Key]
    <<: *seven
    reason: its attributes are now lists
    edits:
      - {op: wrap, path: keyAttributes}
      - {op: wrap, path: "keyAttributes[*].keyModesOfUse"}
      - {op: move, path: "keyAttributes[*].keyModesOfUse", to: "keyAttributes[*].keyModesOfUses"}
    code: ["Write `keyAttributes` as a list, and its `keyModesOfUse` as the list `keyModesOfUses`."]
  - id: aws/7/payment-key/terraform
    types: [aws:index/paymentcryptographyKey:PaymentcryptographyKey]
    <<: [*terraform, *payment-key]

  - &redshift
    id: aws/7/redshift
    types: [aws:redshift/cluster:Cluster]
    <<: *seven
    reason: "`encrypted` is now text, and true by default"
    edits:
      - {op: copy, path: encrypted, to: encrypted}
      - {op: convert, path: encrypted, value: string}
      - {op: drop, path: clusterPublicKey, in: inputs, reason: *output}
      - {op: drop, path: clusterRevisionNumber, in: inputs, reason: *output}
      - {op: drop, path: endpoint, in: inputs, reason: *output}
    code:
      - Set `encrypted`, as text, and `publiclyAccessible` to the values that the cluster has, since both
        defaults changed. Remove `clusterPublicKey`, `clusterRevisionNumber` and `endpoint`.
  - id: aws/7/redshift/terraform
    types: [aws:index/redshiftCluster:RedshiftCluster]
    <<: [*terraform, *redshift]
