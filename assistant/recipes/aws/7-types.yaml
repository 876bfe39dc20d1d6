format_version: 1

# Types that are gone or renamed. `BucketV2` and the other ten S3 types with `V2` stay in 7, so they
# stay in code and state too.
recipes:
  - &retired
    id: aws/7/retired
    types:
      - aws:opsworks/application:Application
      - aws:opsworks/customLayer:CustomLayer
      - aws:opsworks/ecsClusterLayer:EcsClusterLayer
      - aws:opsworks/gangliaLayer:GangliaLayer
      - aws:opsworks/haproxyLayer:HaproxyLayer
      - aws:opsworks/instance:Instance
      - aws:opsworks/javaAppLayer:JavaAppLayer
      - aws:opsworks/memcachedLayer:MemcachedLayer
      - aws:opsworks/mysqlLayer:MysqlLayer
      - aws:opsworks/nodejsAppLayer:NodejsAppLayer
      - aws:opsworks/permission:Permission
      - aws:opsworks/phpAppLayer:PhpAppLayer
      - aws:opsworks/railsAppLayer:RailsAppLayer
      - aws:opsworks/rdsDbInstance:RdsDbInstance
      - aws:opsworks/stack:Stack
      - aws:opsworks/staticWebLayer:StaticWebLayer
      - aws:opsworks/userProfile:UserProfile
      - aws:simpledb/domain:Domain
      - aws:worklink/fleet:Fleet
      - aws:worklink/websiteCertificateAuthorityAssociation:WebsiteCertificateAuthorityAssociation
    <<: &range {from: "<7.0.0", to: ">=7.0.0,<8.0.0"}
    reason: the provider no longer has this service
    steps: [&forget "It has no successor. Remove it from state, and only then from the program."]
  - id: aws/7/retired/terraform
    types:
      - aws:index/opsworksApplication:OpsworksApplication
      - aws:index/opsworksCustomLayer:OpsworksCustomLayer
      - aws:index/opsworksEcsClusterLayer:OpsworksEcsClusterLayer
      - aws:index/opsworksGangliaLayer:OpsworksGangliaLayer
      - aws:index/opsworksHaproxyLayer:OpsworksHaproxyLayer
      - aws:index/opsworksInstance:OpsworksInstance
      - aws:index/opsworksJavaAppLayer:OpsworksJavaAppLayer
      - aws:index/opsworksMemcachedLayer:OpsworksMemcachedLayer
      - aws:index/opsworksMysqlLayer:OpsworksMysqlLayer
      - aws:index/opsworksNodejsAppLayer:OpsworksNodejsAppLayer
      - aws:index/opsworksPermission:OpsworksPermission
      - aws:index/opsworksPhpAppLayer:OpsworksPhpAppLayer
      - aws:index/opsworksRailsAppLayer:OpsworksRailsAppLayer
      - aws:index/opsworksRdsDbInstance:OpsworksRdsDbInstance
      - aws:index/opsworksStack:OpsworksStack
      - aws:index/opsworksStaticWebLayer:OpsworksStaticWebLayer
      - aws:index/opsworksUserProfile:OpsworksUserProfile
      - aws:index/simpledbDomain:SimpledbDomain
      - aws:index/worklinkFleet:WorklinkFleet
      - aws:index/worklinkWebsiteCertificateAuthorityAssociation:WorklinkWebsiteCertificateAuthorityAssociation
    <<: [&terraform {numbering: terraform, from: "<6.0.0", to: ">=6.0.0,<7.0.0"}, *retired]

  - id: aws/7/matchmaking
    types:
      - aws:gamelift/matchmakingConfiguration:MatchmakingConfiguration
      - aws:gamelift/matchmakingRuleSet:MatchmakingRuleSet
    <<: *range
    reason: the provider no longer has GameLift's matchmaking
    steps: [*forget]

  - id: aws/7/voice-connector
    types: [aws:chime/voiceConnectorOrganization:VoiceConnectorOrganization]
    <<: *range
    reason: &renamed the type has another name
    successor: aws:chime/voiceConnectorOrigination:VoiceConnectorOrigination
    code: [Use `chime.VoiceConnectorOrigination`.]

  - id: aws/7/forwarder
    types: [aws:directoryservice/conditionalForwader:ConditionalForwader]
    <<: *range
    reason: *renamed
    successor: aws:directoryservice/conditionalForwarder:ConditionalForwarder
    code: [Use `directoryservice.ConditionalForwarder`.]

  - id: aws/7/log-subscription
    types: [aws:directoryservice/logService:LogService]
    <<: *range
    reason: *renamed
    successor: aws:directoryservice/logSubscription:LogSubscription
    code: [Use `directoryservice.LogSubscription`.]

  - id: aws/7/web-browser
    types: [aws:workspaces/webBrowserSettings:WebBrowserSettings]
    <<: *range
    reason: *renamed
    successor: aws:workspacesweb/browserSettings:BrowserSettings
    code: [Use `workspacesweb.BrowserSettings`.]

  - id: aws/7/web-network
    types: [aws:workspaces/webNetworkSettings:WebNetworkSettings]
    <<: *range
    reason: *renamed
    successor: aws:workspacesweb/networkSettings:NetworkSettings
    code: [Use `workspacesweb.NetworkSettings`.]

  - id: aws/7/web-user
    types: [aws:workspaces/webUserSettings:WebUserSettings]
    <<: *range
    reason: *renamed
    successor: aws:workspacesweb/userSettings:UserSettings
    code: [Use `workspacesweb.UserSettings`.]

  - id: aws/7/web-data-protection
    types: [aws:workspaces/webDataProtectionSettings:WebDataProtectionSettings]
    <<: *range
    reason: *renamed
    successor: aws:workspacesweb/dataProtectionSettings:DataProtectionSettings
    code: [Use `workspacesweb.DataProtectionSettings`.]

  - id: aws/7/web-ip-access
    types: [aws:workspaces/webIpAccessSettings:WebIpAccessSettings]
    <<: *range
    reason: *renamed
    successor: aws:workspacesweb/ipAccessSettings:IpAccessSettings
    code: [Use `workspacesweb.IpAccessSettings`.]

  - id: aws/7/web-user-access-logging
    types: [aws:workspaces/webUserAccessLoggingSettings:WebUserAccessLoggingSettings]
    <<: *range
    reason: *renamed
    successor: aws:workspacesweb/userAccessLoggingSettings:UserAccessLoggingSettings
    code: [Use `workspacesweb.UserAccessLoggingSettings`.]

code_recipes:
  - id: aws/7/code/aliased
    types:
      - aws:chime/voiceConnectorOrganization:VoiceConnectorOrganization
      - aws:directoryservice/conditionalForwader:ConditionalForwader
      - aws:directoryservice/logService:LogService
      - aws:workspaces/webBrowserSettings:WebBrowserSettings
      - aws:workspaces/webNetworkSettings:WebNetworkSettings
      - aws:workspaces/webUserSettings:WebUserSettings
    <<: *range
    reason: the successor declares an alias
    sdk_alias: true
