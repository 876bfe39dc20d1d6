format_version: 1

known_issues:
  - id: gcp/retention-period
    provider: gcp
    types: [gcp:storage/bucket:Bucket]
    versions: ">=9.0.0,<10.0.0"
    symptom: failure
    paths: [retentionPolicy]
    error: retention_period in state has unexpected type
    summary: a bucket with a retention policy may fail with `retention_period in state has unexpected type`
    link: https://github.com/pulumi/pulumi-gcp/issues/3432

  - id: gcp/security-policy-panic
    provider: gcp
    types: [gcp:compute/securityPolicy:SecurityPolicy]
    versions: ">=9.0.0,<9.5.0"
    symptom: failure
    summary: this release may panic as it compares a security policy
    fixed: 9.5.0
    link: https://github.com/pulumi/pulumi-terraform-bridge/issues/3225
