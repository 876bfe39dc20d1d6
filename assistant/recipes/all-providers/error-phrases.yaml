format_version: 1

# Where several phrases match one error, the first says what it is about.
error_phrases:
  - about: config
    texts:
      - "`{key}` is a required provider property"
      - "{key} is a required provider property"
      - 'missing required configuration key "{key}"'
      - "missing a required configuration key, try `pulumi config set {key}"
      - "config * is required, * `pulumi config set {key}"
      - Invalid provider configuration
      - No valid credential sources found
      - failed to configure provider
      - could not validate provider configuration

  - about: state
    texts:
      - is greater than schema version
      - cannot be downgraded from resource schema
      - by a newer provider version
      - by newer provider version
      - unmarshaling * instance state
      - failed to upgrade resource state
      - missing expected [
      - missing expected {
      - in state has unexpected type
      - unexpected type * for schema_version
      - state from attributes
      - special property to be a JSON-marshalled string
      - 'schema_version"] to be an integer'
      - Unable to Read Previously Saved State
      - Unable to Upgrade Resource State
      - expecting an implementation for version
      - Missing Upgraded Resource State
      - error calling UpgradeResourceState
      - PreStateUpgradeHook failed
      - failed to unmarshal state
      - failed to unmarshal * state
      - Data integrity error
      - does not apply cleanly
      - Failed to recover raw state
      - Failed to parse raw state
      - "Missing required field * on '*Outputs'"
      - "Missing required field * on '*State'"

  # The bridge raises these for stored state and for a program's inputs alike.
  - {about: type, expects: number, texts: [Expected a Number, a number is required]}
  - {about: type, expects: string, texts: [Expected a string, string required]}
  - {about: type, expects: boolean, texts: [Expected a Boolean, a bool is required]}
  - {about: type, expects: object, texts: [Expected an Object PropertyValue]}
  - {about: type, expects: list, texts: [Expected an Array PropertyValue]}
  - about: type
    texts:
      - 'objectEncoder failed on property "{path}"'
      - 'Inappropriate value for attribute "{path}"'

  - about: unknown-input
    texts:
      - Invalid or unknown key
      - 'An argument named "{path}" is not expected here'
      - "unknown property '{path}'"
      - Value for unconfigurable attribute
      - Invalid Configuration for Read-Only Attribute
      - Cannot set value for this attribute as the provider has marked it as read-only

  - about: missing-input
    texts:
      - 'The argument "{path}" is required'
      - "missing required property '{path}'"
      - '"{path}": required field is not set'
      - Must set a configuration value for the {path} attribute

  - about: conflicting-inputs
    texts:
      - '"{path}": conflicts with'
      - '"{path}": only one of'
      - 'Attribute "{path}" cannot be specified when'

  - about: value
    texts:
      - "expected length of {path} to be *, got {value}"
      - "expected {path} to be *, got {value}"
      - 'expected "{path}" to *, got {value}'
      - "Attribute {path} value must *, got: {value}"
      - "Attribute {path} string length must *, got: {value}"
      - "property {path} value {{value}} has a problem"
      - "invalid value for {path} ("
      - "Examine values at '{resource}.{path}'"
      - has a problem
      - invalid value
      - is invalid
      - is not valid
      - is not a valid
      - must be one of
      - is not supported
      - no longer supported
