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
