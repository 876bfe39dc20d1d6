name: estate
description: Common AWS types in two regions, as Terraform's aws 5.100.0 has them
runtime: yaml
config:
  # Every service in use is at moto: moto_server -p 5055
  aws:endpoints:
    value:
      - cloudwatch: http://127.0.0.1:5055
        dynamodb: http://127.0.0.1:5055
        ec2: http://127.0.0.1:5055
        ecr: http://127.0.0.1:5055
        ecs: http://127.0.0.1:5055
        events: http://127.0.0.1:5055
        iam: http://127.0.0.1:5055
        logs: http://127.0.0.1:5055
        rds: http://127.0.0.1:5055
        s3: http://127.0.0.1:5055
        s3control: http://127.0.0.1:5055
        secretsmanager: http://127.0.0.1:5055
        ses: http://127.0.0.1:5055
        sns: http://127.0.0.1:5055
        ssm: http://127.0.0.1:5055
        sts: http://127.0.0.1:5055
  aws:region: {value: us-east-1}
  aws:accessKey: {value: test}
  aws:secretKey: {value: test}
  aws:skipMetadataApiCheck: {value: "true"}
  aws:s3UsePathStyle: {value: true}
  aws:defaultTags: {value: [{tags: {team: platform}}]}
variables:
  trust:
    fn::toJSON:
      Version: "2012-10-17"
      Statement: [{Action: sts:AssumeRole, Effect: Allow, Principal: {Service: ec2.amazonaws.com}}]
  mayList:
    fn::toJSON:
      Version: "2012-10-17"
      Statement: [{Action: s3:ListAllMyBuckets, Effect: Allow, Resource: "*"}]
resources:
  # The default provider, in us-east-1.
  network: {type: aws:Vpc, properties: {cidrBlock: 10.0.0.0/16, tags: {Name: main}}}
  subnet-a:
    type: aws:Subnet
    properties: {vpcId: "${network.id}", cidrBlock: 10.0.1.0/24, availabilityZone: us-east-1a}
  subnet-b:
    type: aws:Subnet
    properties: {vpcId: "${network.id}", cidrBlock: 10.0.2.0/24, availabilityZone: us-east-1b}
  gateway: {type: aws:InternetGateway, properties: {vpcId: "${network.id}"}}
  routes: {type: aws:RouteTable, properties: {vpcId: "${network.id}"}}
  route-out:
    type: aws:Route
    properties:
      routeTableId: ${routes.id}
      destinationCidrBlock: 0.0.0.0/0
      gatewayId: ${gateway.id}
  routes-a:
    type: aws:RouteTableAssociation
    properties: {routeTableId: "${routes.id}", subnetId: "${subnet-a.id}"}
  acl: {type: aws:NetworkAcl, properties: {vpcId: "${network.id}"}}
  dhcp: {type: aws:VpcDhcpOptions, properties: {domainName: example.internal}}
  web: {type: aws:SecurityGroup, properties: {name: web, vpcId: "${network.id}"}}
  web-https:
    type: aws:SecurityGroupRule
    properties:
      securityGroupId: ${web.id}
      type: ingress
      protocol: tcp
      fromPort: 443
      toPort: 443
      cidrBlocks: [10.0.0.0/8]
  address: {type: aws:Eip, properties: {vpc: true}}
  template:
    type: aws:LaunchTemplate
    properties: {name: web, instanceType: t3.micro}
  role: {type: aws:IamRole, properties: {name: web, assumeRolePolicy: "${trust}"}}
  role-inline:
    type: aws:IamRolePolicy
    properties: {name: list, role: "${role.name}", policy: "${mayList}"}
  policy: {type: aws:IamPolicy, properties: {name: list, policy: "${mayList}"}}
  role-attached:
    type: aws:IamRolePolicyAttachment
    properties: {role: "${role.name}", policyArn: "${policy.arn}"}
  profile: {type: aws:IamInstanceProfile, properties: {name: web, role: "${role.name}"}}
  user: {type: aws:IamUser, properties: {name: deployer}}
  group: {type: aws:IamGroup, properties: {name: deployers}}
  assets: {type: aws:S3Bucket, properties: {bucket: estate-assets, tags: {use: assets}}}
  assets-private:
    type: aws:S3BucketPublicAccessBlock
    properties: {bucket: "${assets.id}", blockPublicAcls: true, blockPublicPolicy: true}
  assets-owner:
    type: aws:S3BucketOwnershipControls
    properties: {bucket: "${assets.id}", rule: {objectOwnership: BucketOwnerEnforced}}
  assets-encrypted:
    type: aws:S3BucketServerSideEncryptionConfiguration
    properties:
      bucket: ${assets.id}
      rules: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}}]
  index:
    type: aws:S3Object
    properties: {bucket: "${assets.id}", key: index.html, content: hello}
  alerts: {type: aws:SnsTopic, properties: {name: alerts}}
  alarm:
    type: aws:CloudwatchMetricAlarm
    properties:
      alarmName: busy
      namespace: AWS/EC2
      metricName: CPUUtilization
      statistic: Average
      comparisonOperator: GreaterThanThreshold
      threshold: 90
      period: 300
      evaluationPeriods: 2
      alarmActions: ["${alerts.arn}"]
  dashboard:
    type: aws:CloudwatchDashboard
    properties: {dashboardName: main, dashboardBody: '{"widgets":[]}'}
  logs: {type: aws:CloudwatchLogGroup, properties: {name: web, retentionInDays: 7}}
  stream: {type: aws:CloudwatchLogStream, properties: {name: main, logGroupName: "${logs.name}"}}
  nightly:
    type: aws:CloudwatchEventRule
    properties: {name: nightly, scheduleExpression: rate(1 day)}
  nightly-alert:
    type: aws:CloudwatchEventTarget
    properties: {rule: "${nightly.name}", targetId: alert, arn: "${alerts.arn}"}
  setting: {type: aws:SsmParameter, properties: {name: /web/colour, type: String, value: green}}
  credentials: {type: aws:SecretsmanagerSecret, properties: {name: web, recoveryWindowInDays: 0}}
  credentials-1:
    type: aws:SecretsmanagerSecretVersion
    properties: {secretId: "${credentials.id}", secretString: an-example-password}
  images: {type: aws:EcrRepository, properties: {name: web}}
  task:
    type: aws:EcsTaskDefinition
    properties:
      family: web
      containerDefinitions: '[{"essential":true,"image":"web","memory":128,"name":"web"}]'
  databases:
    type: aws:DbSubnetGroup
    properties: {name: main, subnetIds: ["${subnet-a.id}", "${subnet-b.id}"]}

  # An explicit provider, in eu-west-1.
  europe:
    type: pulumi:providers:aws
    properties:
      region: eu-west-1
      accessKey: test
      secretKey: test
      skipMetadataApiCheck: "true"
      s3UsePathStyle: true
      defaultTags: [{tags: {team: platform, site: europe}}]
      endpoints:
        - dynamodb: http://127.0.0.1:5055
          ec2: http://127.0.0.1:5055
          ecr: http://127.0.0.1:5055
          events: http://127.0.0.1:5055
          iam: http://127.0.0.1:5055
          logs: http://127.0.0.1:5055
          s3: http://127.0.0.1:5055
          s3control: http://127.0.0.1:5055
          ses: http://127.0.0.1:5055
          sns: http://127.0.0.1:5055
          ssm: http://127.0.0.1:5055
          sts: http://127.0.0.1:5055
  eu-network:
    type: aws:Vpc
    properties: {cidrBlock: 10.1.0.0/16}
    options: {provider: "${europe}"}
  eu-backups:
    type: aws:S3Bucket
    properties: {bucket: estate-backups}
    options: {provider: "${europe}"}
  eu-orders:
    type: aws:DynamodbTable
    properties:
      name: orders
      billingMode: PAY_PER_REQUEST
      hashKey: id
      attributes: [{name: id, type: S}]
    options: {provider: "${europe}"}
  eu-alerts:
    type: aws:SnsTopic
    properties: {name: alerts, tags: {use: alerts}}
    options: {provider: "${europe}"}
  eu-logs:
    type: aws:CloudwatchLogGroup
    properties: {name: orders}
    options: {provider: "${europe}"}
  eu-errors:
    type: aws:CloudwatchLogMetricFilter
    properties:
      name: errors
      logGroupName: ${eu-logs.name}
      pattern: ERROR
      metricTransformation: {name: errors, namespace: orders, value: "1"}
    options: {provider: "${europe}"}
  eu-bus:
    type: aws:CloudwatchEventBus
    properties: {name: orders}
    options: {provider: "${europe}"}
  eu-images:
    type: aws:EcrRepository
    properties: {name: orders}
    options: {provider: "${europe}"}
  eu-images-expire:
    type: aws:EcrLifecyclePolicy
    properties:
      repository: ${eu-images.name}
      policy: '{"rules":[{"action":{"type":"expire"},"rulePriority":1,"selection":{"countNumber":9,"countType":"imageCountMoreThan","tagStatus":"any"}}]}'
    options: {provider: "${europe}"}
  eu-sender:
    type: aws:SesEmailIdentity
    properties: {email: orders@example.com}
    options: {provider: "${europe}"}
  eu-runbook:
    type: aws:SsmDocument
    properties:
      name: restart
      documentType: Command
      content: '{"schemaVersion":"2.2","mainSteps":[{"action":"aws:runShellScript","name":"hello","inputs":{"runCommand":["echo hi"]}}]}'
    options: {provider: "${europe}"}
  eu-setting:
    type: aws:SsmParameter
    properties: {name: /orders/topic, type: String, value: "${eu-alerts.arn}"}
    options: {provider: "${europe}"}
outputs:
  topic: ${alerts.arn}
