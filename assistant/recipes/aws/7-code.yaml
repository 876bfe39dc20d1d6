format_version: 1

# What a program needs beyond the edits to state: old defaults, outputs and functions.
code_recipes:
  - &endpoints-code
    id: aws/7/code/endpoints
    types: [pulumi:providers:aws]
    <<: &range {from: "<7.0.0", to: ">=7.0.0,<8.0.0"}
    reason: the provider no longer has these services
    gone:
      "endpoints[*].iotanalytics": &endpoint Remove it. This release has no such endpoint.
      "endpoints[*].iotevents": *endpoint
  - id: aws/7/code/endpoints/terraform
    types: [pulumi:providers:aws]
    <<: [&terraform {numbering: terraform, from: "<6.0.0", to: ">=6.0.0,<7.0.0"}, *endpoints-code]

  # Only Pulumi's own plugin merged them, so Terraform's provider has no such recipe.
  - id: aws/7/code/tags
    types: ["aws:*"]
    <<: *range
    reason: "`tags` now holds only the resource's own"
    outputs:
      - path: tags
        to: tagsAll
        warning: "`tags` no longer has the provider's default tags. For those too, read `tagsAll`."

  - &redshift-code
    id: aws/7/code/redshift
    types: [aws:redshift/cluster:Cluster]
    <<: *range
    reason: a cluster is no longer public by default
    inputs: [{path: publiclyAccessible, default: true}]
  - id: aws/7/code/redshift/terraform
    types: [aws:index/redshiftCluster:RedshiftCluster]
    <<: [*terraform, *redshift-code]

  - &auth-token-code
    id: aws/7/code/auth-token
    types: [aws:elasticache/replicationGroup:ReplicationGroup]
    <<: *range
    reason: "`authTokenUpdateStrategy` no longer has a default"
    edits:
      - {op: fill, path: authTokenUpdateStrategy, in: inputs, value: ROTATE, when: [{path:
        authToken, empty: false}]}
  - id: aws/7/code/auth-token/terraform
    types: [aws:index/elasticacheReplicationGroup:ElasticacheReplicationGroup]
    <<: [*terraform, *auth-token-code]

  - &addon-code
    id: aws/7/code/addon
    types: [aws:eks/addon:Addon]
    <<: *range
    reason: the edit depends on the value
    expects:
      - path: resolveConflicts
        matches: NONE|OVERWRITE|PRESERVE
        blocks: true
        advice: Write `resolveConflictsOnCreate` and `resolveConflictsOnUpdate`. Only the second
          takes `PRESERVE`.
  - id: aws/7/code/addon/terraform
    types: [aws:index/eksAddon:EksAddon]
    <<: [*terraform, *addon-code]

  - &bot-control-code
    id: aws/7/code/bot-control
    types: [aws:wafv2/webAcl:WebAcl]
    <<: *range
    reason: bot control no longer uses machine learning by default
    inputs:
      - path:
          rules[*].statement.managedRuleGroupStatement.managedRuleGroupConfigs[*].awsManagedRulesBotControlRuleSet.enableMachineLearning
        default: true
  - id: aws/7/code/bot-control/terraform
    types: [aws:index/wafv2WebAcl:Wafv2WebAcl]
    <<: [*terraform, *bot-control-code]

  - id: aws/7/code/cluster
    types: [aws:eks/cluster:Cluster]
    <<: *range
    reason: a cluster has one authority
    outputs: [{path: certificateAuthorities, advice: Read the one object `certificateAuthority`.}]

  - &domain-code
    id: aws/7/code/domain
    types: [aws:opensearch/domain:Domain]
    <<: *range
    reason: &kibana Kibana is now OpenSearch Dashboards
    outputs: &dashboard [{path: kibanaEndpoint, advice: "Read `dashboardEndpoint`, which is another
      address."}]
  - id: aws/7/code/domain/terraform
    types: [aws:index/opensearchDomain:OpensearchDomain]
    <<: [*terraform, *domain-code]

  - &get-domain-code
    id: aws/7/code/get-domain
    functions: [aws:opensearch/getDomain:getDomain]
    <<: *range
    reason: *kibana
    outputs: *dashboard
  - id: aws/7/code/get-domain/terraform
    functions: [aws:index/getOpensearchDomain:getOpensearchDomain]
    <<: [*terraform, *get-domain-code]

  - &get-compute-environment-code
    id: aws/7/code/get-compute-environment
    functions: [aws:batch/getComputeEnvironment:getComputeEnvironment]
    <<: *range
    reason: Rename `computeEnvironmentName` to `name`
    edits: [{op: move, path: computeEnvironmentName, to: name}]
    outputs: [{path: computeEnvironmentName, to: name}]
  - id: aws/7/code/get-compute-environment/terraform
    functions: [aws:index/getBatchComputeEnvironment:getBatchComputeEnvironment]
    <<: [*terraform, *get-compute-environment-code]

  - &get-peering-code
    id: aws/7/code/get-peering
    functions: [aws:ec2/getVpcPeeringConnection:getVpcPeeringConnection]
    <<: *range
    reason: "`region` no longer means the requester's"
    gone:
      region: Remove it. The function looks in its provider's region.
      peerRegion: Remove it, and select by a filter or by the VPCs.
    outputs: [{path: region, to: requesterRegion}]
  - id: aws/7/code/get-peering/terraform
    functions: [aws:index/getVpcPeeringConnection:getVpcPeeringConnection]
    <<: [*terraform, *get-peering-code]

  - id: aws/7/code/get-file-system
    functions: [aws:efs/getFileSystem:getFileSystem]
    <<: *range
    reason: a file system has several policies
    outputs: [{path: lifecyclePolicy, advice: Read the list `lifecyclePolicies`.}]

  - &get-accelerators-code
    id: aws/7/code/get-accelerators
    functions:
      - aws:ec2/getLaunchTemplate:getLaunchTemplate
      - aws:ecs/getTaskDefinition:getTaskDefinition
      - aws:ecs/getTaskExecution:getTaskExecution
    <<: *range
    reason: AWS has retired Elastic Graphics and Elastic Inference
    gone: {overrides.inferenceAcceleratorOverrides: &retired Remove it. AWS has retired the
      service.}
    outputs:
      - {path: elasticGpuSpecifications, advice: *retired}
      - {path: elasticInferenceAccelerators, advice: *retired}
      - {path: inferenceAccelerators, advice: *retired}
  - id: aws/7/code/get-accelerators/terraform
    functions:
      - aws:index/getLaunchTemplate:getLaunchTemplate
      - aws:index/getEcsTaskDefinition:getEcsTaskDefinition
      - aws:index/getEcsTaskExecution:getEcsTaskExecution
    <<: [*terraform, *get-accelerators-code]

  - &get-identity-code
    id: aws/7/code/get-identity
    functions: [aws:identitystore/getGroup:getGroup, aws:identitystore/getUser:getUser]
    <<: *range
    reason: these have no `filter`
    gone: {filter: &identifier "Use `alternateIdentifier`, with a `uniqueAttribute`."}
    outputs: [{path: filter, advice: *identifier}]
  - id: aws/7/code/get-identity/terraform
    functions:
      - aws:index/getIdentitystoreGroup:getIdentitystoreGroup
      - aws:index/getIdentitystoreUser:getIdentitystoreUser
    <<: [*terraform, *get-identity-code]

  - &get-security-config-code
    id: aws/7/code/get-security-config
    functions: [aws:opensearch/getServerlessSecurityConfig:getServerlessSecurityConfig]
    <<: *range
    reason: "`samlOptions` is now a list"
    gone: {samlOptions: &result Remove it. It is only a result.}
    outputs: [{path: samlOptions, advice: It is now a list. Read its first item.}]
  - id: aws/7/code/get-security-config/terraform
    functions:
      - aws:index/getOpensearchserverlessSecurityConfig:getOpensearchserverlessSecurityConfig
    <<: [*terraform, *get-security-config-code]

  - &get-tags-all-code
    id: aws/7/code/get-tags-all
    functions: [aws:quicksight/getDataSet:getDataSet, aws:servicediscovery/getService:getService]
    <<: *range
    reason: these have no `tagsAll`
    gone: {tagsAll: *result}
    outputs: [{path: tagsAll, advice: Read `tags`.}]
  - id: aws/7/code/get-tags-all/terraform
    functions:
      - aws:index/getQuicksightDataSet:getQuicksightDataSet
      - aws:index/getServiceDiscoveryService:getServiceDiscoveryService
    <<: [*terraform, *get-tags-all-code]

  - &get-accelerator-code
    id: aws/7/code/get-accelerator
    functions: [aws:globalaccelerator/getAccelerator:getAccelerator]
    <<: *range
    reason: &results these arguments were only results
    gone: {id: *result}
  - id: aws/7/code/get-accelerator/terraform
    functions: [aws:index/getGlobalacceleratorAccelerator:getGlobalacceleratorAccelerator]
    <<: [*terraform, *get-accelerator-code]

  - &get-collection-code
    id: aws/7/code/get-collection
    functions: [aws:devopsguru/getResourceCollection:getResourceCollection]
    <<: *range
    reason: *results
    gone: {cloudformations: *result, tags: *result}
  - id: aws/7/code/get-collection/terraform
    functions: [aws:index/getDevopsguruResourceCollection:getDevopsguruResourceCollection]
    <<: [*terraform, *get-collection-code]

  - &get-listener-rule-code
    id: aws/7/code/get-listener-rule
    functions: [aws:lb/getListenerRule:getListenerRule]
    <<: *range
    reason: *results
    gone: {actions: *result, conditions: *result}
  - id: aws/7/code/get-listener-rule/terraform
    functions: [aws:index/getLbListenerRule:getLbListenerRule]
    <<: [*terraform, *get-listener-rule-code]

  - &get-lists-code
    id: aws/7/code/get-lists
    functions:
      - aws:auditmanager/getControl:getControl
      - aws:auditmanager/getFramework:getFramework
      - aws:emr/getSupportedInstanceTypes:getSupportedInstanceTypes
      - aws:redshift/getDataShares:getDataShares
      - aws:redshift/getProducerDataShares:getProducerDataShares
      - aws:servicequotas/getTemplates:getTemplates
      - aws:ssoadmin/getApplication:getApplication
      - aws:ssoadmin/getApplicationAssignments:getApplicationAssignments
      - aws:ssoadmin/getApplicationProviders:getApplicationProviders
      - aws:synthetics/getRuntimeVersions:getRuntimeVersions
    <<: *range
    reason: *results
    gone:
      applicationAssignments: *result
      applicationProviders: *result
      controlMappingSources: *result
      controlSets: *result
      dataShares: *result
      portalOptions: *result
      runtimeVersions: *result
      supportedInstanceTypes: *result
      templates: *result
  - id: aws/7/code/get-lists/terraform
    functions:
      - aws:index/getAuditmanagerControl:getAuditmanagerControl
      - aws:index/getAuditmanagerFramework:getAuditmanagerFramework
      - aws:index/getEmrSupportedInstanceTypes:getEmrSupportedInstanceTypes
      - aws:index/getRedshiftDataShares:getRedshiftDataShares
      - aws:index/getRedshiftProducerDataShares:getRedshiftProducerDataShares
      - aws:index/getServicequotasTemplates:getServicequotasTemplates
      - aws:index/getSsoadminApplication:getSsoadminApplication
      - aws:index/getSsoadminApplicationAssignments:getSsoadminApplicationAssignments
      - aws:index/getSsoadminApplicationProviders:getSsoadminApplicationProviders
      - aws:index/getSyntheticsRuntimeVersions:getSyntheticsRuntimeVersions
    <<: [*terraform, *get-lists-code]

  - &get-service-account-code
    id: aws/7/code/get-service-account
    functions: [aws:redshift/getServiceAccount:getServiceAccount]
    <<: *range
    reason: &gone the new release has no such function
    steps: [Name the service principal `redshift.amazonaws.com` in the policy.]
  - id: aws/7/code/get-service-account/terraform
    functions: [aws:index/getRedshiftServiceAccount:getRedshiftServiceAccount]
    <<: [*terraform, *get-service-account-code]

  - id: aws/7/code/get-ipam
    functions:
      - aws:ec2/getVpcIamPool:getVpcIamPool
      - aws:ec2/getVpcIamPoolCidrs:getVpcIamPoolCidrs
      - aws:ec2/getVpcIamPools:getVpcIamPools
    <<: *range
    reason: *gone
    steps: [Write `Ipam` for `Iam` in its name.]

  - id: aws/7/code/get-analysis
    functions: [aws:quicksight/getAnalysis:getAnalysis]
    <<: *range
    reason: *gone
    steps: [Call `quicksight.getQuicksightAnalysis`.]

  - id: aws/7/code/get-endpoint-associations
    functions: [aws:vpc/getVpcEndpointAssociations:getVpcEndpointAssociations]
    <<: *range
    reason: *gone
    steps: [Call `vpc.getEndpointAssociations`.]

  - id: aws/7/code/get-credentials
    functions: [aws:ecr/getCredentials:getCredentials]
    from: "<7.0.0"
    to: ">=7.0.0,<7.41.0"
    reason: *gone
    steps: ["Call `ecr.getAuthorizationToken`, or upgrade to 7.41.0 or later, which has it again."]
