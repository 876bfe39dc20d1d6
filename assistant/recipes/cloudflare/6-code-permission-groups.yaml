format_version: 1

# 5.x sorted each group into a map by its first scope. 6.x gives the API's list as it is, and cuts
# it at `maxItems`. Where this cannot be written, cloudflare/6/code/get-permission-groups names the call.
code_recipes:
  - id: cloudflare/6/code/permission-groups-by-name
    functions: [cloudflare:index/getApiTokenPermissionGroups:getApiTokenPermissionGroups]
    # The list of earlier releases has not been checked.
    to: ">=6.17.0,<7.0.0"
    reason: 6.x has one list in place of the maps by name
    outputs: [{path: id, advice: It was a checksum of the groups. 6.x has nothing in its place.}]
    replacement:
      plain:
        name: permissionGroupsByName
        warning: &warning A function in this file now makes the maps by name from the list that 6.x gives.
        python: |
          def $name(opts=None):
              """The IDs of the permission groups by name, as Cloudflare 5 gave them."""
              from types import SimpleNamespace

              def by_name(found):
                  def ids(scope=None):
                      groups = (g for g in found.results if scope is None or g.scopes[0] == scope)
                      return {group.name: group.id for group in groups}

                  return SimpleNamespace(
                      account=ids("com.cloudflare.api.account"),
                      permissions=ids(),
                      r2=ids("com.cloudflare.edge.r2.bucket"),
                      user=ids("com.cloudflare.api.user"),
                      zone=ids("com.cloudflare.api.account.zone"),
                  )

              return by_name($sdk.get_api_token_permission_groups_list(max_items=10000, opts=opts))
        typescript: |
          /** The IDs of the permission groups by name, as Cloudflare 5 gave them. */
          function $name(opts?: $pulumi.InvokeOptions) {
              return $sdk.getApiTokenPermissionGroupsList({ maxItems: 10000 }, opts).then((found) => {
                  const ids = (scope?: string) => {
                      const byName: { [name: string]: string } = {};
                      for (const group of found.results) {
                          if (scope === undefined || group.scopes[0] === scope) byName[group.name] = group.id;
                      }
                      return byName;
                  };
                  return {
                      account: ids("com.cloudflare.api.account"),
                      permissions: ids(),
                      r2: ids("com.cloudflare.edge.r2.bucket"),
                      user: ids("com.cloudflare.api.user"),
                      zone: ids("com.cloudflare.api.account.zone"),
                  };
              });
          }
      output:
        name: permissionGroupsByNameOutput
        warning: *warning
        python: |
          def $name(opts=None):
              """The IDs of the permission groups by name, as Cloudflare 5 gave them."""
              from types import SimpleNamespace

              def by_name(found):
                  def ids(scope=None):
                      groups = (g for g in found.results if scope is None or g.scopes[0] == scope)
                      return {group.name: group.id for group in groups}

                  return SimpleNamespace(
                      account=ids("com.cloudflare.api.account"),
                      permissions=ids(),
                      r2=ids("com.cloudflare.edge.r2.bucket"),
                      user=ids("com.cloudflare.api.user"),
                      zone=ids("com.cloudflare.api.account.zone"),
                  )

              found = $sdk.get_api_token_permission_groups_list_output(max_items=10000, opts=opts)
              return found.apply(by_name)
        typescript: |
          /** The IDs of the permission groups by name, as Cloudflare 5 gave them. */
          function $name(opts?: $pulumi.InvokeOutputOptions) {
              return $sdk.getApiTokenPermissionGroupsListOutput({ maxItems: 10000 }, opts).apply((found) => {
                  const ids = (scope?: string) => {
                      const byName: { [name: string]: string } = {};
                      for (const group of found.results) {
                          if (scope === undefined || group.scopes[0] === scope) byName[group.name] = group.id;
                      }
                      return byName;
                  };
                  return {
                      account: ids("com.cloudflare.api.account"),
                      permissions: ids(),
                      r2: ids("com.cloudflare.edge.r2.bucket"),
                      user: ids("com.cloudflare.api.user"),
                      zone: ids("com.cloudflare.api.account.zone"),
                  };
              });
          }

  # Each function leaves a value that already has the new form as it is.
  - id: cloudflare/6/code/computed-token-policies
    types: [cloudflare:index/apiToken:ApiToken]
    to: ">=6.0.0,<7.0.0"
    reason: 6.x has a policy's groups as objects in a list, and its resources as JSON
    computed:
      policies[*].permissionGroups:
        name: permissionGroupList
        warning: A function in this file now gives the permission groups the form that 6.x takes.
        python: |
          def $name(ids):
              """A policy's permission groups as Cloudflare 6 takes them, in the order of state."""

              def as_objects(groups):
                  if not all(isinstance(group, str) for group in groups):
                      return groups
                  return [{"id": group} for group in sorted(set(groups))]

              return $pulumi.Output.from_input(ids).apply(as_objects)
        typescript: |
          /** A policy's permission groups as Cloudflare 6 takes them, in the order of state. */
          function $name(ids: $pulumi.Input<$pulumi.Input<string | { id: string }>[]>) {
              return $pulumi.output(ids).apply((groups) => {
                  const all = groups.map((group) => (typeof group === "string" ? group : group.id));
                  return all.filter((id, at) => all.indexOf(id) === at).sort().map((id) => ({ id }));
              });
          }
      policies[*].resources:
        name: resourcesAsJson
        warning: A function in this file now writes a policy's resources as JSON.
        python: |
          def $name(resources):
              """A policy's resources as Cloudflare 6 takes them: compact JSON with sorted keys."""
              import json

              def as_json(value):
                  if isinstance(value, str):
                      return value
                  return json.dumps(value, separators=(",", ":"), sort_keys=True)

              return $pulumi.Output.from_input(resources).apply(as_json)
        typescript: |
          /** A policy's resources as Cloudflare 6 takes them: compact JSON with sorted keys. */
          function $name(resources: $pulumi.Input<string | { [key: string]: $pulumi.Input<string> }>) {
              return $pulumi.output(resources).apply((value) =>
                  typeof value === "string" ? value : JSON.stringify(value, Object.keys(value).sort()));
          }
