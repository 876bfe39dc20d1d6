# Three shards each night. Each keeps a record of its own, and sends its own messages.
# The Secret `drift-job` holds DRIFT_NOTIFY, PULUMI_BACKEND_URL and the credentials.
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
                  shard=$((JOB_COMPLETION_INDEX + 1));
                  exec assistant drift --all --shard "$shard/$SHARDS"
                  --record "$RECORDS/shard-$shard.json" --notify env:DRIFT_NOTIFY --fail-on none
              env:
                - name: SHARDS # The same as `completions`.
                  value: "3"
                - name: RECORDS
                  value: /records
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
          volumes:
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
