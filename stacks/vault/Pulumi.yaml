name: secrets-platform
description: One environment's secrets, logins and certificates, as Terraform's vault 3.0.1 has them
runtime: yaml
# The provider takes VAULT_ADDR and VAULT_TOKEN from the environment. Stacks share one server, so
# every path and name starts with the stack's name.
config:
  vaultHost: {type: string, default: "127.0.0.1:8200"}
  # Vault connects only when someone asks for credentials, so the example needs no database.
  databaseHost: {type: string, default: "127.0.0.1:8200"}
variables:
  env: ${pulumi.stack}
  databasePassword: {fn::secret: an-example-database-password}
resources:
  # Static secrets
  kv:
    type: vault:Mount
    properties:
      path: ${env}-kv
      type: kv
      description: Application secrets
      options: {version: "2"}
  legacy-kv:
    type: vault:Mount
    properties: {path: "${env}-legacy", type: kv, defaultLeaseTtlSeconds: 3600}
  web-settings:
    type: vault:GenericSecret
    properties:
      path: ${kv.path}/web/settings
      dataJson:
        fn::toJSON: {colour: green, sessionKey: an-example-session-key}
  billing-api:
    type: vault:GenericSecret
    properties:
      path: ${legacy-kv.path}/billing
      dataJson:
        fn::toJSON: {apiKey: an-example-api-key}

  # Policies
  web-policy:
    type: vault:Policy
    properties:
      name: ${env}-web
      policy: |
        path "${kv.path}/data/web/*" { capabilities = ["read"] }
        path "${transit.path}/encrypt/orders" { capabilities = ["update"] }
  ci-policy:
    type: vault:Policy
    properties:
      name: ${env}-ci
      policy: |
        path "${kv.path}/data/*" { capabilities = ["create", "update"] }
        path "${pki.path}/issue/services" { capabilities = ["update"] }
  operator-policy:
    type: vault:Policy
    properties:
      name: ${env}-operator
      policy: |
        path "${env}-*" { capabilities = ["create", "read", "update", "delete", "list"] }
  passwords:
    type: vault:PasswordPolicy
    properties:
      name: ${env}-passwords
      policy: |
        length = 24
        rule "charset" { charset = "abcdefghijklmnopqrstuvwxyz0123456789" }

  # Logins
  approle:
    type: vault:AuthBackend
    properties: {type: approle, path: "${env}-approle", description: Services and pipelines}
  userpass:
    type: vault:AuthBackend
    properties:
      type: userpass
      path: ${env}-userpass
      tunes: [{defaultLeaseTtl: 1h, maxLeaseTtl: 8h, listingVisibility: unauth}]
  kubernetes:
    type: vault:AuthBackend
    properties: {type: kubernetes, path: "${env}-kubernetes"}
  web-role:
    type: vault:ApproleAuthBackendRole
    properties:
      backend: ${approle.path}
      roleName: web
      tokenPolicies: ["${web-policy.name}"]
      tokenTtl: 1200
      tokenMaxTtl: 3600
  ci-role:
    type: vault:ApproleAuthBackendRole
    properties:
      backend: ${approle.path}
      roleName: ci
      tokenPolicies: ["${ci-policy.name}"]
      secretIdTtl: 86400
      tokenNumUses: 50
  web-secret-id:
    type: vault:ApproleAuthBackendRoleSecretId
    properties: {backend: "${approle.path}", roleName: "${web-role.roleName}"}
  web-pods:
    type: vault:KubernetesAuthBackendRole
    properties:
      backend: ${kubernetes.path}
      roleName: web
      boundServiceAccountNames: [web]
      boundServiceAccountNamespaces: ["${env}"]
      tokenPolicies: ["${web-policy.name}"]
      tokenTtl: 3600
  ada-login:
    type: vault:GenericEndpoint
    properties:
      path: auth/${userpass.path}/users/ada
      ignoreAbsentFields: true
      dataJson:
        fn::toJSON: {password: an-example-login-password, token_ttl: 1800}
  batch-jobs:
    type: vault:TokenAuthBackendRole
    properties:
      roleName: ${env}-batch-jobs
      allowedPolicies: ["${web-policy.name}", "${ci-policy.name}"]
      orphan: true
      renewable: true
      tokenPeriod: 86400
  monitoring-token:
    type: vault:Token
    properties:
      displayName: ${env}-monitoring
      policies: [default, "${web-policy.name}"]
      noParent: true
      renewable: true
      ttl: 720h

  # People
  ada:
    type: vault:IdentityEntity
    properties: {name: "${env}-ada", metadata: {team: platform}}
  grace:
    type: vault:IdentityEntity
    properties: {name: "${env}-grace", policies: ["${ci-policy.name}"]}
  ada-alias:
    type: vault:IdentityEntityAlias
    properties: {name: ada, canonicalId: "${ada.id}", mountAccessor: "${userpass.accessor}"}
  operators:
    type: vault:IdentityGroup
    properties:
      name: ${env}-operators
      type: internal
      policies: ["${operator-policy.name}"]
      memberEntityIds: ["${ada.id}", "${grace.id}"]
  auditors:
    type: vault:IdentityGroup
    properties: {name: "${env}-auditors", type: external, metadata: {source: directory}}

  # Certificates
  pki:
    type: vault:Mount
    properties:
      path: ${env}-pki
      type: pki
      defaultLeaseTtlSeconds: 86400
      maxLeaseTtlSeconds: 315360000
  root-ca:
    type: vault:PkiSecretBackendRootCert
    properties:
      backend: ${pki.path}
      type: internal
      commonName: ${env} root
      organization: Example
      ttl: "315360000"
      keyType: ec
      keyBits: 256
  pki-urls:
    type: vault:PkiSecretBackendConfigUrls
    properties:
      backend: ${pki.path}
      issuingCertificates: ["http://${vaultHost}/v1/${pki.path}/ca"]
      crlDistributionPoints: ["http://${vaultHost}/v1/${pki.path}/crl"]
  services-certs:
    type: vault:PkiSecretBackendRole
    properties:
      backend: ${pki.path}
      name: services
      allowedDomains: ["${env}.example.internal"]
      allowSubdomains: true
      keyUsages: [DigitalSignature, KeyAgreement, KeyEncipherment]
      ttl: "86400"
      maxTtl: "2592000"
  client-certs:
    type: vault:PkiSecretBackendRole
    properties:
      backend: ${pki.path}
      name: clients
      allowAnyName: true
      serverFlag: false
      keyUsages: [DigitalSignature]
      keyType: ec
      keyBits: 256

  # Encryption
  transit:
    type: vault:Mount
    properties: {path: "${env}-transit", type: transit}
  orders-key:
    type: vault:TransitSecretBackendKey
    properties: {backend: "${transit.path}", name: orders, deletionAllowed: true}
  signing-key:
    type: vault:TransitSecretBackendKey
    properties: {backend: "${transit.path}", name: releases, type: ed25519, deletionAllowed: true}

  # Database credentials
  databases:
    type: vault:Mount
    properties: {path: "${env}-database", type: database}
  orders-db:
    type: vault:DatabaseSecretBackendConnection
    properties:
      backend: ${databases.path}
      name: orders
      allowedRoles: [orders-read]
      verifyConnection: false
      data: {username: vault, password: "${databasePassword}"}
      postgresql:
        connectionUrl: postgres://{{username}}:{{password}}@${databaseHost}/orders
        maxOpenConnections: 5
  orders-read:
    type: vault:DatabaseSecretBackendRole
    properties:
      backend: ${databases.path}
      name: orders-read
      dbName: ${orders-db.name}
      creationStatements:
        - CREATE ROLE "{{name}}" LOGIN PASSWORD '{{password}}' IN ROLE readers;
      defaultTtl: 3600
      maxTtl: 86400

  # SSH
  ssh:
    type: vault:Mount
    properties: {path: "${env}-ssh", type: ssh}
  ssh-ca:
    type: vault:SshSecretBackendCa
    properties: {backend: "${ssh.path}", generateSigningKey: true}
  ssh-operators:
    type: vault:SshSecretBackendRole
    properties:
      backend: ${ssh.path}
      name: operators
      keyType: ca
      allowUserCertificates: true
      allowedUsers: ubuntu,deploy
      defaultUser: ubuntu
      defaultExtensions: {permit-pty: ""}
      ttl: "1800"

  # Limits
  kv-rate:
    type: vault:QuotaRateLimit
    properties: {name: "${env}-kv", path: "${kv.path}/", rate: 500}
outputs:
  secretsPath: ${kv.path}
  webRoleId: ${web-role.roleId}
  webSecretId: ${web-secret-id.secretId}
  monitoringToken: ${monitoring-token.clientToken}
  rootCertificate: ${root-ca.certificate}
  rootSerial: ${root-ca.serial}
  sshPublicKey: ${ssh-ca.publicKey}
  operatorsGroup: ${operators.id}
