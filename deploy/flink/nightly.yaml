# Each run gets a Flink cluster of its own: a job manager that outlives its Python jobs runs out of
# metaspace (apache/beam#32372). Every pod is a task manager with Python workers. Pod 0 is also the
# job manager, and submits the job.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: prosum  # bind it to a cloud identity, or put keys in the Secret prosum-storage
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: prosum
spec:
  schedule: 0 2 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: 82800  # a run that hangs ends before the next is due
      backoffLimit: 0  # status 1 means that some meeting newly failed; the others are written
      completionMode: Indexed
      completions: 2
      parallelism: 2  # times the slots below is --parallelism
      successPolicy:
        rules: [{succeededIndexes: "0"}]
      template:
        metadata:
          labels: {app: prosum}
        spec:
          subdomain: prosum
          restartPolicy: Never
          serviceAccountName: prosum
          securityContext: {runAsUser: 9999, runAsNonRoot: true}
          initContainers:  # with restartPolicy Always, they run beside the pod's container
            - name: jobmanager
              image: flink:1.20-java17
              restartPolicy: Always
              command:
                - sh
                - -c
                - '[ "$JOB_COMPLETION_INDEX" = 0 ] && exec /docker-entrypoint.sh jobmanager; exec sleep infinity'
              env: &flink
                - name: JOB
                  valueFrom:
                    fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
                - name: POD_IP
                  valueFrom:
                    fieldRef: {fieldPath: status.podIP}
                - name: FLINK_PROPERTIES
                  value: |
                    jobmanager.rpc.address: $(JOB)-0.prosum
                    jobmanager.memory.process.size: 2g
                    taskmanager.host: $(POD_IP)
                    taskmanager.memory.process.size: 2g
                    taskmanager.numberOfTaskSlots: 2
                    restart-strategy.type: fixed-delay
                    restart-strategy.fixed-delay.attempts: 3
              startupProbe:
                exec:
                  command: [bash, -c, '[ "$JOB_COMPLETION_INDEX" != 0 ] || : </dev/tcp/localhost/8081']
                failureThreshold: 30
              resources:
                requests: {cpu: 250m, memory: 2Gi}
            - name: taskmanager
              image: flink:1.20-java17
              restartPolicy: Always
              args: [taskmanager]
              env: *flink
              resources:
                requests: {cpu: 500m, memory: 2Gi}
            - name: workers
              image: prosum
              restartPolicy: Always
              args: [--worker_pool]  # on localhost:50000
              workingDir: /tmp
              env: &home
                - {name: HOME, value: /tmp}
              envFrom:
                - secretRef: {name: prosum-storage, optional: true}
              resources:
                requests: {cpu: "2", memory: 7Gi}  # with room for the speech models and the writer
          containers:
            - name: prosum
              image: prosum
              command:
                - sh
                - -c
                - '[ "$JOB_COMPLETION_INDEX" = 0 ] && exec prosum "$@"; exec sleep infinity'
                - prosum
              args:
                - summarize
                - $(INPUT)
                - --output=$(OUTPUT)
                - --fail-on=new
                - --runner=FlinkRunner
                - --flink_master=localhost:8081
                - --flink_version=1.20
                - --flink_submit_uber_jar
                - --flink_job_server_jar=/opt/prosum/flink-job-server.jar
                - --environment_type=EXTERNAL
                - --environment_config=localhost:50000
                - --sdk_location=container
                - --parallelism=4
                - --sdk_worker_parallelism=2
              workingDir: /tmp
              env: *home
              envFrom:
                - configMapRef: {name: prosum}
                - secretRef: {name: prosum-storage, optional: true}
              resources:
                requests: {cpu: 250m, memory: 1Gi}
