format_version: 1

# Names that the Node.js SDK 6.83.0 has and 7.2.0 lacks, with the values that they had.
code_recipes:
  - id: aws/7/code/constants
    types: ["pulumi:providers:aws"]
    from: "<7.0.0"
    to: ">=7.0.0,<8.0.0"
    reason: the SDK no longer has its deprecated constants
    names:
      - inside: [iam.ManagedPolicies, iam.ManagedPolicy]
        advice: Write the policy's ARN as text, or name the policy that AWS has in its place.
        gone: [
          AWSCloudTrailFullAccess, AWSCloudTrailReadOnlyAccess,
          AWSCloudWatchLambdaInsightsExecutionRolePolicy, AWSCodePipelineFullAccess,
          AWSCodePipelineReadOnlyAccess, AWSConfigRole, AWSDataPipelineRole,
          AWSElasticBeanstalkFullAccess, AWSElasticBeanstalkReadOnlyAccess,
          AWSElasticBeanstakWorkerTier, AWSGreengrassFullccess, AWSLambdaFullAccess,
          AWSLambdaReadOnlyAccess, AWSMobileHub_FullAccess, AWSMobileHub_ReadOnly,
          AWSMobileHub_ServiceUseOnly, AWSOpsWorksCMInstanceProfileRole, AWSOpsWorksCMServiceRole,
          AWSOpsWorksCloudWatchLogs, AWSOpsWorksFullAccess, AWSOpsWorksInstanceRegistration,
          AWSOpsWorksRegisterCLI, AWSOpsWorksRole, AWSQuickSightDescribeRD,
          AWSOpsWorksRegisterCLI_EC2, AWSOpsWorksRegisterCLI_OnPremises, OpsWorks_FullAccess,
          AmazonChimeFullAccess, AmazonChimeReadOnly, AmazonChimeSDK,
          AmazonChimeSDKMediaPipelinesServiceLinkedRolePolicy,
          AmazonChimeSDKMessagingServiceRolePolicy, AmazonChimeServiceRolePolicy,
          AmazonChimeTranscriptionServiceLinkedRolePolicy, AmazonChimeUserManagement,
          AmazonChimeVoiceConnectorServiceLinkedRolePolicy, AmazonEC2ContainerServiceFullAccess,
          AmazonEC2ReportsAccess, AmazonEC2SpotFleetRole, AmazonElasticTranscoderFullAccess,
          AmazonElasticTranscoderJobsSubmitter, AmazonElasticTranscoderReadOnlyAccess,
          AmazonLaunchWizard_Fullaccess, AmazonMachineLearningRoleforRedshiftDataSource,
          AmazonSumerianFullAccess, FusionDevInternalServiceRolePolicy,
          GameLiftGameServerGroupPolicy, ServerMigrationServiceRole,
          ServiceCatalogAdminFullAccess, ServiceCatalogAdminReadOnlyAccess,
          ServiceCatalogEndUserAccess, ServiceCatalogEndUserFullAccess, WorkLinkServiceRolePolicy]
      - inside: [ec2.InstanceTypes, ec2.InstanceType]
        advice: Write the instance type as text.
        gone: [
          U_12tb1Metal, U_6tb1Metal, U_9tb1Metal, Hs1_8XLarge, M5as_XLarge, C7a_Metal, M7a_Metal,
          Cc2_8XLarge, G2_2XLarge, G2_8XLarge]
      - {renamed: {ARN: string}}
      - {inside: [iam], gone: [Conditions, ConditionArguments], advice: Write the type out.}
      - {inside: [iam], renamed: {ManagedPolicies: ManagedPolicy}}
      - {inside: [ec2, rds], renamed: {InstanceTypes: InstanceType}}
      - {inside: [route53], renamed: {RecordTypes: RecordType}}
      - values: {
          AFSouth1Region: af-south-1, APEast1Region: ap-east-1,
          APNortheast1Region: ap-northeast-1, APNortheast2Region: ap-northeast-2,
          APSouth1Region: ap-south-1, APSouthEast2Region: ap-southeast-2,
          APSoutheast1Region: ap-southeast-1, CACentralRegion: ca-central-1,
          CNNorth1Region: cn-north-1, CNNorthWest1Region: cn-northwest-1,
          EUCentral1Region: eu-central-1, EUNorth1Region: eu-north-1, EUWest1Region: eu-west-1,
          EUWest2Region: eu-west-2, EUWest3Region: eu-west-3, EUSouth1Region: eu-south-1,
          MESouth1Region: me-south-1, SAEast1Region: sa-east-1, USGovEast1Region: us-gov-east-1,
          USGovWest1Region: us-gov-west-1, USEast1Region: us-east-1, USEast2Region: us-east-2,
          USWest1Region: us-west-1, USWest2Region: us-west-2}
      - inside: [alb, applicationloadbalancing]
        values: {
          Ipv4: ipv4, Dualstack: dualstack, ApplicationLoadBalancer: application,
          NetworkLoadBalancer: network}
      - inside: [autoscaling]
        values: {
          OneMinuteMetricsGranularity: "1Minute", GroupMinSizeMetric: GroupMinSize,
          GroupMaxSizeMetric: GroupMaxSize, GroupDesiredCapacityMetric: GroupDesiredCapacity,
          GroupInServiceInstancesMetric: GroupInServiceInstances,
          GroupPendingInstances: GroupPendingInstances,
          GroupStandbyInstances: GroupStandbyInstances,
          GroupTerminatingInstances: GroupTerminatingInstances,
          GroupTotalInstances: GroupTotalInstances,
          InstanceLaunchNotification: "autoscaling:EC2_INSTANCE_LAUNCH",
          InstanceTerminateNotification: "autoscaling:EC2_INSTANCE_TERMINATE",
          InstanceLaunchErrorNotification: "autoscaling:EC2_INSTANCE_LAUNCH_ERROR",
          InstanceTerminateErrorNotification: "autoscaling:EC2_INSTANCE_TERMINATE_ERROR",
          TestNotification: "autoscaling:TEST_NOTIFICATION"}
      - inside: [ec2.InstancePlatforms]
        values: {
          LinuxUnixPlatform: "Linux/UNIX",
          RedHatEnterpriseLinuxPlatform: "Red Hat Enterprise Linux",
          SuseLinuxPlatform: "SUSE Linux", WindowsPlatform: Windows,
          WindowsWithSqlServerPlatform: "Windows with SQL Server",
          WindowsWithSqlServerEnterprisePlatform: "Windows with SQL Server Enterprise",
          WindowsWithSqlServerStandardPlatform: "Windows with SQL Server Standard",
          WindowsWithSqlServerWebPlatform: "Windows with SQL Server Web"}
      - inside: [ec2]
        values: {
          LinuxUnixPlatform: "Linux/UNIX",
          RedHatEnterpriseLinuxPlatform: "Red Hat Enterprise Linux",
          SuseLinuxPlatform: "SUSE Linux", WindowsPlatform: Windows,
          WindowsWithSqlServerPlatform: "Windows with SQL Server",
          WindowsWithSqlServerEnterprisePlatform: "Windows with SQL Server Enterprise",
          WindowsWithSqlServerStandardPlatform: "Windows with SQL Server Standard",
          WindowsWithSqlServerWebPlatform: "Windows with SQL Server Web", SpreadStrategy: spread,
          ClusterStrategy: cluster, AllProtocols: all, TCPProtocol: tcp, UDPProtocol: udp,
          ICMPProtocol: icmp, DefaultTenancy: default, DedicatedTenancy: dedicated}
      - inside: [ec2.Tenancies]
        values: {
          DefaultTenancy: default, DedicatedTenancy: dedicated}
      - inside: [lambda]
        values: {
          DotnetCore2d1Runtime: dotnetcore2.1, DotnetCore3d1Runtime: dotnetcore3.1,
          Go1dxRuntime: go1.x, Java8Runtime: java8, Java11Runtime: java11,
          Ruby2d5Runtime: ruby2.5, Ruby2d7Runtime: ruby2.7, NodeJS10dXRuntime: nodejs10.x,
          NodeJS12dXRuntime: nodejs12.x, Python2d7Runtime: python2.7, Python3d6Runtime: python3.6,
          Python3d7Runtime: python3.7, Python3d8Runtime: python3.8, CustomRuntime: provided,
          NodeJSRuntime: nodejs, NodeJS4d3EdgeRuntime: nodejs4.3-edge,
          NodeJS4d3Runtime: nodejs4.3, NodeJS6d10Runtime: nodejs6.10,
          DotnetCore1d0Runtime: dotnetcore1.0, DotnetCore2d0Runtime: dotnetcore2.0,
          NodeJS8d10Runtime: nodejs8.10}
      - inside: [rds]
        values: {
          ProvisionedEngine: provisioned, ServerlessEngine: serverless,
          ParallelQueryEngine: parallelquery, GlobalEngine: global, AuroraEngine: aurora,
          AuroraMysqlEngine: aurora-mysql, AuroraPostgresqlEngine: aurora-postgresql}
      - inside: [rds.StorageTypes]
        values: {
          Standard: standard, GP2: gp2, Io1: io1}
      - inside: [s3]
        values: {
          PrivateAcl: private, PublicReadAcl: public-read, PublicReadWriteAcl: public-read-write,
          AwsExecReadAcl: aws-exec-read, AuthenticatedReadAcl: authenticated-read,
          BucketOwnerReadAcl: bucket-owner-read,
          BucketOwnerFullControlAcl: bucket-owner-full-control,
          LogDeliveryWriteAcl: log-delivery-write}
      - inside: [ssm]
        values: {
          StringParameter: String, StringListParameter: StringList,
          SecureStringParameter: SecureString}
