# Three shards each night. Each keeps a record of its own, and sends its own messages.
# The pod logs in to Pulumi Cloud with its own OIDC token, and each stack's ESC environment hands out
# its cloud's credentials. Register the cluster as an issuer, and put your organization for `acme`.
# The Secret `drift-job` holds DRIFT_NOTIFY. For a self-managed backend, drop the login and add
# PULUMI_BACKEND_URL to it.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: drift
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 3
      parallelism: 3
      backoffLimitPerIndex: 0 # One shard's failure neither stops the others nor is sent twice.
      activeDeadlineSeconds: 7200
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
          containers:
            - name: drift
              image: drift-job:1
              command:
                - sh
                - -c
                - >-
                  pulumi login --oidc-token "file://$OIDC_TOKEN" --oidc-org acme;
                  shard=$((JOB_COMPLETION_INDEX + 1));
                  exec assistant drift --all --shard "$shard/$SHARDS"
                  --record "$RECORDS/shard-$shard.json" --notify env:DRIFT_NOTIFY --fail-on none
              env:
                - name: SHARDS # The same as `completions`.
                  value: "3"
                - name: RECORDS
                  value: /records
                - name: OIDC_TOKEN
                  value: /identity/token
              envFrom:
                - secretRef:
                    name: drift-job
              resources:
                requests:
                  cpu: 500m
                  memory: 1Gi
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: records
                  mountPath: /records
                - name: identity
                  mountPath: /identity
                  readOnly: true
          volumes:
            - name: identity
              projected:
                sources:
                  - serviceAccountToken:
                      audience: urn:pulumi:org:acme
                      expirationSeconds: 3600
                      path: token
            - name: records
              persistentVolumeClaim:
                claimName: drift-records
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: drift-records
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
