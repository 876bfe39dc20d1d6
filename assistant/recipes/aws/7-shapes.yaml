format_version: 1

# Inputs that become a list, or stop being one.
recipes:
  - id: aws/7/bucket
    types: [aws:s3/bucket:Bucket]
    <<: &range {from: "<7.0.0", to: ">=7.0.0,<8.0.0"}
    reason: "`Bucket` is now the same as `BucketV2`, with single objects for its lists of one"
    edits:
      - {op: unwrap, path: loggings}
      - {op: move, path: loggings, to: logging}
      - {op: to-json, path: website.routingRules}
      - {op: drop, path: arn, in: inputs, reason: &output it is now only an output}
      - {op: drop, path: hostedZoneId, in: inputs, reason: *output}
      - {op: drop, path: websiteDomain, in: inputs, reason: *output}
      - {op: drop, path: websiteEndpoint, in: inputs, reason: *output}
    code:
      - Write `loggings` as the one object `logging`, and `website.routingRules` as JSON text.
        Remove `arn`, `hostedZoneId`, `websiteDomain` and `websiteEndpoint`.

  - id: aws/7/job-definition
    types: [aws:batch/jobDefinition:JobDefinition]
    <<: *range
    reason: a pod may now have several containers
    edits:
      - {op: wrap, path: eksProperties.podProperties.containers}
    code: [Write `eksProperties.podProperties.containers` as a list.]

  - id: aws/7/slot
    types: [aws:lex/v2modelsSlot:V2modelsSlot]
    <<: *range
    reason: a message has one custom payload
    edits:
      - op: unwrap
        path: customPayloads
        under: &messages
          - valueElicitationSetting.promptSpecification.messageGroups[*].message
          - valueElicitationSetting.promptSpecification.messageGroups[*].variations[*]
          -
            valueElicitationSetting.waitAndContinueSpecifications[*].continueResponses[*].messageGroups[*].message
          -
            valueElicitationSetting.waitAndContinueSpecifications[*].stillWaitingResponses[*].messageGroups[*].message
          -
            valueElicitationSetting.waitAndContinueSpecifications[*].waitingResponses[*].messageGroups[*].message
      - {op: move, path: customPayloads, to: customPayload, under: *messages}
    code: [Write each `customPayloads` as the one object `customPayload`.]

  - id: aws/7/slot-type
    types: [aws:lex/v2modelsSlotType:V2modelsSlotType]
    <<: *range
    reason: its settings and values are now lists
    edits:
      - {op: wrap, path: compositeSlotTypeSetting}
      - {op: move, path: compositeSlotTypeSetting, to: compositeSlotTypeSettings}
      - {op: wrap, path: externalSourceSetting}
      - {op: move, path: externalSourceSetting, to: externalSourceSettings}
      - {op: wrap, path: slotTypeValues}
    code:
      - Write `slotTypeValues` as a list, and `compositeSlotTypeSetting` and `externalSourceSetting`
        as lists with plural names.

  - id: aws/7/image-config
    types: [aws:sagemaker/appImageConfig:AppImageConfig]
    <<: *range
    reason: an image may now have several kernels
    edits:
      - {op: wrap, path: kernelSpec, under: [kernelGatewayImageConfig]}
      - {op: move, path: kernelSpec, to: kernelSpecs, under: [kernelGatewayImageConfig]}
    code: [Write `kernelGatewayImageConfig.kernelSpec` as the list `kernelSpecs`.]

  - id: aws/7/subscriber
    types: [aws:securitylake/subscriber:Subscriber]
    <<: *range
    reason: a subscriber may now have several sources
    edits:
      - {op: wrap, path: source}
      - {op: move, path: source, to: sources}
    code: [Write `source` as the list `sources`.]

  - id: aws/7/web-acl
    types: [aws:wafv2/webAcl:WebAcl]
    <<: *range
    reason: a request body has one limit for each service
    edits:
      - {op: unwrap, path: apiGateways, under: &bodies ["associationConfig.requestBodies[*]"]}
      - {op: move, path: apiGateways, to: apiGateway, under: *bodies}
      - {op: unwrap, path: appRunnerServices, under: *bodies}
      - {op: move, path: appRunnerServices, to: appRunnerService, under: *bodies}
      - {op: unwrap, path: cloudfronts, under: *bodies}
      - {op: move, path: cloudfronts, to: cloudfront, under: *bodies}
      - {op: unwrap, path: cognitoUserPools, under: *bodies}
      - {op: move, path: cognitoUserPools, to: cognitoUserPool, under: *bodies}
      - {op: unwrap, path: verifiedAccessInstances, under: *bodies}
      - {op: move, path: verifiedAccessInstances, to: verifiedAccessInstance, under: *bodies}
    code: ["In `associationConfig.requestBodies`, write each service's list as one object, with a
      singular name."]

  - id: aws/7/blueprint
    types: [aws:datazone/environmentBlueprintConfiguration:EnvironmentBlueprintConfiguration]
    <<: *range
    reason: the SDK now types each region's parameters as text
    code: [The SDK types the values of `regionalParameters` as text. Keep the maps and cast them.]

  - id: aws/7/assessment/terraform
    types: [aws:index/auditmanagerAssessment:AuditmanagerAssessment]
    <<: &terraform {numbering: terraform, from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: a role now needs both its members
    code:
      - Give each of `roles` a `roleArn` and a `roleType`.

  - id: aws/7/invocation-logging/terraform
    types:
      - aws:index/bedrockModelInvocationLoggingConfiguration:BedrockModelInvocationLoggingConfiguration
    <<: *terraform
    reason: &blocks its nested objects are now lists, whose edits come from the schemas
    code:
      - Write `loggingConfig`, and each object in it, as a list with a plural name.

  - id: aws/7/security-config/terraform
    types: [aws:index/opensearchserverlessSecurityConfig:OpensearchserverlessSecurityConfig]
    <<: *terraform
    reason: *blocks
    code:
      - Write `samlOptions` as a list.

  - id: aws/7/stream-processor/terraform
    types: [aws:index/rekognitionStreamProcessor:RekognitionStreamProcessor]
    <<: *terraform
    reason: *blocks
    code:
      - Write each `boundingBox` as the list `boundingBoxes`.

  - id: aws/7/resiliency-policy/terraform
    types: [aws:index/resiliencehubResiliencyPolicy:ResiliencehubResiliencyPolicy]
    <<: *terraform
    reason: *blocks
    code:
      - Write `policy`, and each object in it, as a list with a plural name.

  - id: aws/7/permissions-schema/terraform
    types: [aws:index/verifiedpermissionsSchema:VerifiedpermissionsSchema]
    <<: *terraform
    reason: *blocks
    code:
      - Write `definition` as the list `definitions`.
