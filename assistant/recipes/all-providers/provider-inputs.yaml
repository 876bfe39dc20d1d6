format_version: 1

# Inputs that a provider writes itself, and does not list in `__defaults`.
provider_inputs:
  - types: ["azure-native:*"]
    paths: [azureApiVersion]
  - types: ["kubernetes:helm.sh/v3:Release"]
    paths: [checksum, resourceNames]
  - types: ["kubernetes:*"]
    paths:
      - metadata.labels["app.kubernetes.io/managed-by"]
      - metadata.annotations["pulumi.com/autonamed"]
