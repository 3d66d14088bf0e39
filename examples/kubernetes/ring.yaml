# Runs four PEs. The indexed Job numbers its pods, and the headless Service gives the first a name, which
# the others wait for. It needs a secret named ring: see docs/launchers.md.
apiVersion: v1
kind: Service
metadata: { name: ring }
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { job-name: ring }
---
apiVersion: batch/v1
kind: Job
metadata: { name: ring }
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimit: 0 # A PE cannot rejoin a job.
  template:
    spec:
      subdomain: ring
      restartPolicy: Never
      containers:
        - name: pe
          image: registry.example/ring
          command: [node, app.js]
          env:
            - name: RANK
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - { name: WORLD_SIZE, value: '4' }
            - { name: MASTER_ADDR, value: ring-0.ring }
            - { name: MASTER_PORT, value: '29500' }
            - { name: HAWSER_TCP_PORT, value: '7000' }
            - name: HAWSER_JOB_SECRET
              valueFrom:
                secretKeyRef: { name: ring, key: job }
