format_version: 1

known_issues:
  - &access-list
    id: mongodbatlas/access-list-timeouts
    provider: mongodbatlas
    types: [mongodbatlas:index/projectIpAccessList:ProjectIpAccessList]
    versions: ">=3.11.0"
    symptom: churn
    summary: any difference, such as an empty `timeouts`, makes computed fields force replacement
    link: https://github.com/mongodb/terraform-provider-mongodbatlas/issues/1495

  - <<: *access-list
    id: mongodbatlas/access-list-timeouts/terraform
    numbering: terraform
    versions: ">=1.12.0"
