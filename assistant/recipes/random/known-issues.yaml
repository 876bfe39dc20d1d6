format_version: 1

# No pulumi-random release wraps 3.4.2: 4.8.2 has 3.3.2, and 4.9.0 has 3.4.3.
known_issues:
  - id: random/override-special/terraform
    provider: random
    numbering: terraform
    types: [random:index/password:Password, random:index/string:String]
    versions: "==3.4.2"
    symptom: churn
    paths: [overrideSpecial]
    summary: this release alone turns an unset `overrideSpecial` into an empty string
    fixed: 3.4.3
    repair_warning: The repair suits 3.4.2 alone, and the same resources churn again under 3.4.3.
    link: https://github.com/hashicorp/terraform-provider-random/blob/HEAD/CHANGELOG.md#343-september-08-2022
  - id: random/min-upper/terraform
    provider: random
    numbering: terraform
    types: [random:index/password:Password, random:index/string:String]
    versions: ">=3.4.0,<3.4.2"
    symptom: churn
    paths: [minUpper]
    summary: this release loses `minUpper` when it upgrades older state
    fixed: 3.4.2
    link: https://github.com/hashicorp/terraform-provider-random/pull/304
