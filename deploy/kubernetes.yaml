apiVersion: apps/v1
kind: Deployment
metadata:
  name: card-referee
spec:
  selector:
    matchLabels: {app: card-referee}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: card-referee}
    spec:
      automountServiceAccountToken: false
      # This covers the preStop delay of 5 s, and a shutdown of up to 12 s.
      terminationGracePeriodSeconds: 20
      containers:
        - name: card-referee
          image: card-referee:6.1.0  # Replace this with the image's name in your registry.
          env:
            - {name: CARD_REFEREE_LOG_FORMAT, value: json}
            # kubectl create secret generic card-referee --from-literal=api-keys="$KEY"
            # Pods do not start without that Secret. To disable authentication, remove this entry.
            - name: CARD_REFEREE_API_KEYS
              valueFrom:
                secretKeyRef: {name: card-referee, key: api-keys}
          ports:
            - {name: http, containerPort: 8000}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 5
            timeoutSeconds: 5
          lifecycle:
            preStop:  # The delay lets the Service remove this pod's endpoint before SIGTERM.
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 500m, memory: 128Mi}
            limits: {cpu: "1", memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Service
metadata:
  name: card-referee
spec:
  selector: {app: card-referee}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: card-referee
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: card-referee}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: card-referee
spec:
  maxUnavailable: 1  # A node drain evicts one pod at a time.
  selector:
    matchLabels: {app: card-referee}
