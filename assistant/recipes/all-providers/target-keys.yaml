format_version: 1

# Provider config that says where resources live. See docs/recipes.md.
target_keys:
  - names: [region]
  - names: [zone]
  - names: [location]
  - names: [project]
  - names: [projectId]
  - names: [account]
  - names: [accountId]
  - names: [subscriptionId]
  - names: [tenantId]
  - names: [environment]
  - names: [organization]
  - names: [owner]
  - names: [profile]
  - names: [context]
  - names: [cluster]
  - names: [clusterIdentifier]
  - names: [namespace]
  - names: [host]
  - names: [address]
  - names: [url]
  - names: [endpoint]
  - names: [endpoints]
  - names: [apiUrl]
  - names: [apiHostname]
  - names: [baseUrl]
  - {names: [assumeRole, assumeRoles], identity: [roleArn], absence_counts: true, private: true}
  - {names: [assumeRoleWithWebIdentity], identity: [roleArn], absence_counts: true, private: true}
  - {names: [impersonateServiceAccount], absence_counts: true}
  - names: [kubeconfig]
    private: true
    identity:
      - current-context
      - contexts[*].name
      - contexts[*].context.cluster
      - contexts[*].context.namespace
      - clusters[*].name
      - clusters[*].cluster.server
      - clusters[*].cluster.certificate-authority
      - clusters[*].cluster.certificate-authority-data
