format_version: 1

recipes:
  - id: cloudflare/6/workers-script
    types:
      - cloudflare:index/workerScript:WorkerScript
      - cloudflare:index/workersScript:WorkersScript
    <<: &six {from: "<6.0.0", to: ">=6.0.0,<7.0.0"}
    reason: 6.x calls the name `scriptName`, and has one list for bindings of all kinds
    edits:
      - {op: move, path: name, to: scriptName}
      - {op: translate, path: module, value: [[true, worker.mjs], [false, null]]}
      - {op: move, path: module, to: mainModule, reason: 5.x uploaded a module under this name}
      - {op: unwrap, path: placements}
      - {op: move, path: placements, to: placement}
      - {op: move, path: databaseId, to: id, under: ["d1DatabaseBindings[*]"]}
      - {op: move, path: binding, to: name, under: ["hyperdriveConfigBindings[*]", "queueBindings[*]"]}
      - {op: move, path: queue, to: queueName, under: ["queueBindings[*]"]}
      - {op: append, path: analyticsEngineBindings, to: bindings, value: {type: analytics_engine}}
      - {op: append, path: d1DatabaseBindings, to: bindings, value: {type: d1}}
      - {op: append, path: hyperdriveConfigBindings, to: bindings, value: {type: hyperdrive}}
      - {op: append, path: kvNamespaceBindings, to: bindings, value: {type: kv_namespace}}
      - {op: append, path: plainTextBindings, to: bindings, value: {type: plain_text}}
      - {op: append, path: queueBindings, to: bindings, value: {type: queue}}
      - {op: append, path: r2BucketBindings, to: bindings, value: {type: r2_bucket}}
      - {op: append, path: secretTextBindings, to: bindings, value: {type: secret_text}}
      - {op: append, path: serviceBindings, to: bindings, value: {type: service}}
      - {op: sort, path: bindings, value: name}
      - {op: fill, path: usageModel, value: standard, reason: &default "state has no value, and this is the default in 6.x"}
      - {op: fill, path: compatibilityDate, value: "", reason: *default}
      - {op: fill, path: logpush, value: false, reason: *default}
    code:
      - "Rename `name` to `scriptName`, and write `module: true` as `mainModule: worker.mjs`."
      - Put all bindings in `bindings`, in order of `name`, each with its `type`, such as
        `kv_namespace`, `plain_text` or `secret_text`.
      - Write `placements` as the one object `placement`.

  - id: cloudflare/6/workers-route
    types: [cloudflare:index/workerRoute:WorkerRoute, cloudflare:index/workersRoute:WorkersRoute]
    <<: *six
    reason: "`scriptName` is now `script`"
    edits: [{op: move, path: scriptName, to: script}]
    code: ["Rename `scriptName` to `script`."]

  - id: cloudflare/6/workers-kv
    types: [cloudflare:index/workersKv:WorkersKv]
    <<: *six
    reason: "`key` is now `keyName`"
    edits: [{op: move, path: key, to: keyName}]
    code: ["Rename `key` to `keyName`."]

  - id: cloudflare/6/workers-cron-trigger
    types: [cloudflare:index/workersCronTrigger:WorkersCronTrigger]
    <<: *six
    reason: 6.x has each schedule as an object in a list
    edits:
      - {op: nest, path: "schedules[*]", value: cron}
      - {op: sort, path: schedules, value: cron}
    code: ["Write `schedules` as `[{cron}]`, sorted as text."]

  - id: cloudflare/6/dispatch-namespace
    types:
      - cloudflare:index/workersForPlatformsDispatchNamespace:WorkersForPlatformsDispatchNamespace
    <<: *six
    reason: &address 6.x finds the object by an output that 5.x did not store
    even_if_quiet: true
    edits: [{op: copy, path: namespaceName, to: name, in: outputs}]

  - id: cloudflare/6/queue
    types: [cloudflare:index/queue:Queue]
    <<: *six
    reason: "`name` is now `queueName`"
    edits:
      - {op: move, path: name, to: queueName}
      - {op: copy, path: queueId, to: id, in: outputs, reason: *address}
    code: ["Rename `name` to `queueName`."]

  - id: cloudflare/6/d1-database
    types: [cloudflare:index/d1Database:D1Database]
    <<: *six
    reason: *address
    even_if_quiet: true
    edits: [{op: copy, path: uuid, to: id, in: outputs}]

  - id: cloudflare/6/pages-domain
    types: [cloudflare:index/pagesDomain:PagesDomain]
    <<: *six
    reason: "`domain` is now `name`"
    edits: [{op: move, path: domain, to: name}]
    code: ["Rename `domain` to `name`."]

  - id: cloudflare/6/pages-project
    types: [cloudflare:index/pagesProject:PagesProject]
    <<: *six
    reason: 6.x has each binding as an object in a map
    edits:
      - op: nest
        path: "d1Databases.*"
        value: id
        under: &configs [deploymentConfigs.preview, deploymentConfigs.production]
      - {op: nest, path: "durableObjectNamespaces.*", value: namespaceId, under: *configs}
      - {op: nest, path: "kvNamespaces.*", value: namespaceId, under: *configs}
      - {op: nest, path: "r2Buckets.*", value: name, under: *configs}
      - {op: key-by, path: serviceBindings, value: name, under: *configs}
      - {op: move, path: serviceBindings, to: services, under: *configs}
      - {op: move, path: productionDeploymentEnabled, to: productionDeploymentsEnabled, under: [source.config]}
    code:
      - Write each D1, KV, R2 and Durable Object binding as an object, and `serviceBindings` as the
        map `services`.
      - Put `environmentVariables` and `secrets` in `envVars`. No repair does that in state, so
        import such a project again.

  - id: cloudflare/6/snippet
    types: [cloudflare:index/snippet:Snippet]
    <<: *six
    reason: 6.x names a snippet and its main module differently
    edits:
      - {op: move, path: name, to: snippetName}
      - {op: move, path: mainModule, to: metadata.mainModule}
    code: ["Rename `name` to `snippetName`, and move `mainModule` into `metadata`."]
