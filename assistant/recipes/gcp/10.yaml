format_version: 1

# pulumi-gcp 9 to 10. See docs/gcp.md.
recipes:
  - id: gcp/10/notebooks
    types:
      - gcp:notebooks/environment:Environment
      - gcp:notebooks/instance:Instance
      - gcp:notebooks/instanceIamBinding:InstanceIamBinding
      - gcp:notebooks/instanceIamMember:InstanceIamMember
      - gcp:notebooks/instanceIamPolicy:InstanceIamPolicy
      - gcp:notebooks/runtime:Runtime
      - gcp:notebooks/runtimeIamBinding:RuntimeIamBinding
      - gcp:notebooks/runtimeIamMember:RuntimeIamMember
      - gcp:notebooks/runtimeIamPolicy:RuntimeIamPolicy
    <<: &range {from: "<10.0.0", to: ">=10.0.0,<11.0.0"}
    reason: Workbench has replaced the Notebooks API
    steps:
      - &first Remove it from state, and only then from the program.
      - Move the work to a `workbench.Instance`, which has IAM types too, and import that.

  - id: gcp/10/app-connectors
    types:
      - gcp:beyondcorp/appConnection:AppConnection
      - gcp:beyondcorp/appConnector:AppConnector
      - gcp:beyondcorp/appGateway:AppGateway
    <<: *range
    reason: security gateways have replaced BeyondCorp's connectors
    steps: [*first, Move to a BeyondCorp security gateway.]

  - id: gcp/10/schedule
    types: [gcp:vertex/aiSchedule:AiSchedule]
    <<: *range
    reason: the type is gone
    steps: [*first, "Declare a `colab.Schedule` in its place, and import it."]

  - id: gcp/10/retired
    types: [gcp:iap/brand:Brand, gcp:iap/client:Client, gcp:ml/engineModel:EngineModel]
    <<: *range
    reason: the provider no longer has this API, and the type has no successor
    steps: [*first]

  - id: gcp/10/secret-version
    types: [gcp:secretmanager/secretVersion:SecretVersion]
    <<: *range
    reason: "`secretDataWoVersion` is now text"
    edits:
      # 0 was the default, and "0" would be a change that replaces the version.
      - {op: drop-empty, path: secretDataWoVersion, when: [{path: secretDataWo, in: inputs, empty:
        true}, {path: secretDataWoVersion, one_of: [0]}]}
      - {op: convert, path: secretDataWoVersion, value: string}
    code: ["Write `secretDataWoVersion` as text with the same digits. Another value replaces the
      version."]

  - id: gcp/10/transfer-config
    types: [gcp:bigquery/dataTransferConfig:DataTransferConfig]
    <<: *range
    reason: the version of a write-only key is now text
    edits: [{op: convert, path: sensitiveParams.secretAccessKeyWoVersion, value: string}]
    code: [Write `sensitiveParams.secretAccessKeyWoVersion` as text.]

  - id: gcp/10/worker-pool
    types: [gcp:cloudrunv2/workerPool:WorkerPool]
    <<: *range
    reason: a probe may now have several headers
    edits:
      - {op: drop, path: customAudiences, reason: worker pools do not support it}
      - op: wrap
        path: httpGet.httpHeaders
        under: ["template.containers[*].livenessProbe", "template.containers[*].startupProbe"]
    code: ["Remove `customAudiences`, and write each probe's `httpHeaders` as a list."]

  - id: gcp/10/reference-list
    types: [gcp:chronicle/referenceList:ReferenceList]
    <<: *range
    reason: a list has one scope
    edits:
      - {op: unwrap, path: scopeInfos}
      - {op: move, path: scopeInfos, to: scopeInfo}
    code: [Write `scopeInfos` as the one object `scopeInfo`.]

  - id: gcp/10/scim-tenant
    types: [gcp:iam/workforcePoolProviderScimTenant:WorkforcePoolProviderScimTenant]
    <<: *range
    reason: "`claimMapping` is now required"
    code: [Set `claimMapping` to the value that it has.]

  - id: gcp/10/workflow
    types: [gcp:workflows/workflow:Workflow]
    <<: *range
    reason: a workflow could never be made without its source
    code: [Set `sourceContents`.]

code_recipes:
  - id: gcp/10/code/integration-client
    types: [gcp:applicationintegration/client:Client]
    <<: *range
    reason: the client no longer runs as an account
    gone: {runAsServiceAccount: "Remove it, and name the account in each integration."}
    outputs: [{path: runAsServiceAccount, advice: &none The new release has nothing in its place.}]

  - id: gcp/10/code/job-trigger
    types: [gcp:dataloss/preventionJobTrigger:PreventionJobTrigger]
    <<: *range
    reason: Data Catalog is gone
    gone:
      "inspectJob.actions[*].publishFindingsToCloudDataCatalog": Use
        `publishFindingsToDataplexCatalog`, or remove the action.

  - id: gcp/10/code/storage-pool
    types: [gcp:netapp/storagePool:StoragePool]
    <<: *range
    reason: "`scaleType` has replaced `scaleTier`"
    gone: {scaleTier: "Set `scaleType` to the value that state has for it, and remove `scaleTier`."}
    outputs: [{path: scaleTier, advice: Read `scaleType`.}]

  - id: gcp/10/code/scheme
    types:
      - gcp:compute/backendService:BackendService
      - gcp:compute/globalForwardingRule:GlobalForwardingRule
    <<: *range
    reason: the default scheme is now `EXTERNAL_MANAGED`, and that change is hard to undo
    inputs: [{path: loadBalancingScheme, default: EXTERNAL}]

  - id: gcp/10/code/collation
    types: [gcp:bigquery/dataset:Dataset]
    <<: *range
    reason: an unset `defaultCollation` is now cleared
    edits:
      - op: copy
        path: defaultCollation
        to: defaultCollation
        when: [{path: defaultCollation, in: outputs, empty: false}]

  - id: gcp/10/code/reservation
    types: [gcp:compute/reservation:Reservation]
    <<: *range
    reason: &fewer it has fewer outputs
    outputs: &blocks [{path: reservationBlockCount, advice: Read it from `resourceStatuses`.}]

  - id: gcp/10/code/get-reservation
    functions: [gcp:compute/getReservation:getReservation]
    <<: *range
    reason: *fewer
    outputs: *blocks

  - id: gcp/10/code/provider
    types: [pulumi:providers:gcp]
    <<: *range
    reason: &no-service the provider no longer has this service
    edits:
      - {op: drop, path: mlEngineCustomEndpoint, reason: *no-service}
      - {op: drop, path: notebooksCustomEndpoint, reason: *no-service}
    outputs:
      - {path: mlEngineCustomEndpoint, advice: *none}
      - {path: notebooksCustomEndpoint, advice: *none}

  - id: gcp/10/code/get-worker-pool
    functions: [gcp:cloudrunv2/getWorkerPool:getWorkerPool]
    <<: *range
    reason: *fewer
    outputs: [{path: customAudiences, advice: *none}]

  - id: gcp/10/code/get-backups
    functions:
      - gcp:backupdisasterrecovery/getBackupPlanAssociations:getBackupPlanAssociations
      - gcp:backupdisasterrecovery/getDataSourceReferences:getDataSourceReferences
    <<: *range
    reason: these no longer select by type
    gone: {resourceType: "Remove it, and filter the results in the program."}
    outputs: [{path: resourceType, advice: *none}]

  - id: gcp/10/code/get-gone
    functions:
      - gcp:beyondcorp/getAppConnection:getAppConnection
      - gcp:beyondcorp/getAppConnector:getAppConnector
      - gcp:beyondcorp/getAppGateway:getAppGateway
      - gcp:iap/getClient:getClient
      - gcp:notebooks/getInstanceIamPolicy:getInstanceIamPolicy
      - gcp:notebooks/getRuntimeIamPolicy:getRuntimeIamPolicy
    <<: *range
    reason: the new release has no such function
    steps: ["Its type is gone too. Call the function of the successor, if there is one."]
