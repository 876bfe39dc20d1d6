format_version: 1

# pulumi-gcp 8 to 9. See docs/gcp.md.
recipes:
  - id: gcp/9/application
    types:
      - gcp:beyondcorp/application:Application
      - gcp:beyondcorp/applicationIamBinding:ApplicationIamBinding
      - gcp:beyondcorp/applicationIamMember:ApplicationIamMember
      - gcp:beyondcorp/applicationIamPolicy:ApplicationIamPolicy
    <<: &range {from: "<9.0.0", to: ">=9.0.0,<10.0.0"}
    reason: BeyondCorp's applications now belong to a security gateway
    steps:
      - &first Remove it from state, and only then from the program.
      - Declare a `beyondcorp.SecurityGatewayApplication`, or its IAM type, in its place.

  - id: gcp/9/location
    types: [gcp:notebooks/location:Location]
    <<: *range
    reason: the type never worked, and has no successor
    steps: [*first]

  - id: gcp/9/tpu-node
    types: [gcp:tpu/node:Node]
    <<: *range
    reason: TPU VMs have replaced TPU nodes
    steps: [*first, Move the work to a `tpu.V2Vm`.]

  - id: gcp/9/table-iam
    types:
      - gcp:bigtable/tableIamBinding:TableIamBinding
      - gcp:bigtable/tableIamMember:TableIamMember
      - gcp:bigtable/tableIamPolicy:TableIamPolicy
    <<: *range
    reason: "`instance` is now `instanceName`"
    edits: &instance [{op: move, path: instance, to: instanceName}]
    code: [Rename `instance` to `instanceName`.]

  - id: gcp/9/bucket
    types: [gcp:storage/bucket:Bucket]
    <<: *range
    reason: a retention period is now text
    edits: [{op: convert, path: retentionPolicy.retentionPeriod, value: string}]
    code: [Write `retentionPolicy.retentionPeriod` as text.]

  - id: gcp/9/worker-pool
    types: [gcp:cloudrunv2/workerPool:WorkerPool]
    # Terraform's 7.33.0 has it again, and where it exists a drop would hide its removal.
    from: "<9.0.0"
    to: ">=9.0.0,<9.1.0"
    reason: &worker-pool-reason worker pools do not support it
    edits:
      - {op: drop, path: "template.containers[*].dependsOns", reason: *worker-pool-reason}
    code: ["Remove `template.containers[*].dependsOns`."]

  - id: gcp/9/membership
    types: [gcp:gkehub/membership:Membership]
    <<: *range
    reason: &membership-reason the provider no longer manages it
    edits:
      - {op: drop, path: description, reason: *membership-reason}
    code: ["Remove `description`."]

  - id: gcp/9/runtime-template
    types: [gcp:colab/runtimeTemplate:RuntimeTemplate]
    <<: *range
    reason: &runtime-template-reason the provider no longer manages it
    edits:
      - {op: drop, path: softwareConfig.postStartupScriptConfig, reason: *runtime-template-reason}
    code: ["Remove `softwareConfig.postStartupScriptConfig`."]

  - id: gcp/9/zones
    types: [gcp:memorystore/instance:Instance, gcp:redis/cluster:Cluster]
    <<: *range
    reason: &zones-reason the provider no longer manages it
    edits:
      - {op: drop, path: allowFewerZonesDeployment, reason: *zones-reason}
    code: ["Remove `allowFewerZonesDeployment`."]

  - id: gcp/9/subnetwork
    types: [gcp:compute/subnetwork:Subnetwork]
    <<: *range
    reason: &flow-logs flow logs are now on wherever `logConfig` is set
    edits: [{op: drop-empty, path: enableFlowLogs}]
    code: [&log-config "To keep flow logs, set `logConfig`. Then remove `enableFlowLogs`."]

  - id: gcp/9/function
    types: [gcp:cloudfunctionsv2/function:Function]
    <<: *range
    reason: a trigger now needs its type
    code: [Give `eventTrigger` an `eventType`.]

  - id: gcp/9/traffic-extension
    types: [gcp:networkservices/lbTrafficExtension:LbTrafficExtension]
    <<: *range
    reason: "`loadBalancingScheme` is now required"
    code: [Set `loadBalancingScheme` to the value that it has.]

  - id: gcp/9/index
    types: [gcp:vertex/aiIndex:AiIndex]
    <<: *range
    reason: an index could never be made without these
    code: [Set `metadata` and its `config`.]

code_recipes:
  - id: gcp/9/code/subnetwork
    types: [gcp:compute/subnetwork:Subnetwork]
    <<: *range
    reason: *flow-logs
    gone: {enableFlowLogs: *log-config}

  - id: gcp/9/code/feature-membership
    types: [gcp:gkehub/featureMembership:FeatureMembership]
    <<: *range
    reason: Config Management no longer has Binary Authorization
    gone: {configmanagement.binauthz: "Remove it, and set `binaryAuthorization` on the cluster."}

  - id: gcp/9/code/key-cert-file
    types: [gcp:apigee/keystoresAliasesKeyCertFile:KeystoresAliasesKeyCertFile]
    <<: *range
    reason: "`certsInfo` is now only an output, and a list"
    gone: {certsInfo: Remove it. It is only a result.}
    outputs: [{path: certsInfo, advice: Read the list `certsInfos`.}]

  - id: gcp/9/code/service
    types: [gcp:projects/service:Service]
    <<: *range
    reason: a delete no longer disables the service by default
    inputs: [{path: disableOnDestroy, default: true}]

  - id: gcp/9/code/view
    types: [gcp:bigquery/table:Table]
    <<: *range
    reason: "`view.useLegacySql` is no longer true by default"
    inputs: [{path: view.useLegacySql, default: true}]

  - id: gcp/9/code/notification
    types: [gcp:storage/notification:Notification]
    <<: *range
    reason: the topic must now be given in full
    expects:
      - path: topic
        matches: projects/[^/]+/topics/.+
        advice: Write `topic` as `projects/PROJECT/topics/NAME`, which is a topic's `id`.

  - id: gcp/9/code/provider
    types: [pulumi:providers:gcp]
    <<: *range
    reason: &no-service the provider no longer has this service
    edits: [{op: drop, path: tpuCustomEndpoint, reason: *no-service}]
    outputs: [{path: tpuCustomEndpoint, advice: &none The new release has nothing in its place.}]

  - id: gcp/9/code/get-table-iam
    functions: [gcp:bigtable/getTableIamPolicy:getTableIamPolicy]
    <<: *range
    reason: Rename `instance` to `instanceName`
    edits: *instance
    outputs: [{path: instance, to: instanceName}]

  - id: gcp/9/code/get-account-key
    functions: [gcp:serviceaccount/getAccountKey:getAccountKey]
    <<: *range
    reason: &unused the key's name says which project it is in
    edits: [{op: drop, path: project, reason: *unused}]
    outputs: [{path: project, advice: *none}]

  - id: gcp/9/code/get-membership
    functions: [gcp:gkehub/getMembership:getMembership]
    <<: *range
    reason: &fewer it has fewer outputs
    outputs: [{path: description, advice: *none}]

  - id: gcp/9/code/get-zones
    functions: [gcp:memorystore/getInstance:getInstance, gcp:redis/getCluster:getCluster]
    <<: *range
    reason: *fewer
    outputs: [{path: allowFewerZonesDeployment, advice: *none}]

  - id: gcp/9/code/get-application
    functions: [gcp:beyondcorp/getApplicationIamPolicy:getApplicationIamPolicy]
    <<: *range
    reason: &gone the new release has no such function
    steps: [Call `beyondcorp.getSecurityGatewayApplicationIamPolicy`.]

  - id: gcp/9/code/get-tensorflow
    functions: [gcp:tpu/getTensorflowVersions:getTensorflowVersions]
    <<: *range
    reason: *gone
    steps: [Call `tpu.getV2RuntimeVersions`.]
