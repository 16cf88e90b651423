# Needs the image from the Containerfile, and two secrets:
#   kubectl create secret tls grotto-tls --cert certificate.pem --key key.pem
#   kubectl create secret generic grotto-token --from-file token
apiVersion: v1
kind: ConfigMap
metadata: {name: grotto}
data:
  grotto.toml: |
    [daemon]
    listen = "0.0.0.0:9820"
    status_listen = "0.0.0.0:9821"
    http_listen = "0.0.0.0:9822"
    tls_certificate = "/etc/grotto/tls.crt"
    tls_key = "/etc/grotto/tls.key"
    token_file = "/etc/grotto/token"
    drain_delay = "10s"
    drain_timeout = "5m"

    [circom]
    directory = "/keys"
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: grotto-keys}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 20Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: grotto}
spec:
  replicas: 3
  selector: {matchLabels: {app: grotto}}
  # An extra pod would need an extra GPU.
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  template:
    metadata: {labels: {app: grotto}}
    spec:
      # drain_delay, drain_timeout, 20 s for PoSts, and a margin.
      terminationGracePeriodSeconds: 345
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: grotto
          image: grotto:latest
          imagePullPolicy: IfNotPresent
          args: [serve, --config, /etc/grotto/grotto.toml, --backend, cuda]
          ports:
            - {name: grpc, containerPort: 9820}
            - {name: status, containerPort: 9821}
            - {name: https, containerPort: 9822}
          resources:
            requests: {cpu: "8", memory: 16Gi}
            limits: {memory: 16Gi, nvidia.com/gpu: 1}
          startupProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 10
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: configuration, mountPath: /etc/grotto, readOnly: true}
            - {name: keys, mountPath: /keys, readOnly: true}
            - {name: cache, mountPath: /var/cache/grotto}
            - {name: temporary, mountPath: /tmp}
      volumes:
        - name: configuration
          projected:
            defaultMode: 288 # 0440
            sources:
              - configMap: {name: grotto}
              - secret: {name: grotto-tls}
              - secret: {name: grotto-token}
        - {name: keys, persistentVolumeClaim: {claimName: grotto-keys, readOnly: true}}
        - {name: cache, emptyDir: {}}
        - {name: temporary, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: grotto}
spec:
  selector: {app: grotto}
  ports:
    - {name: grpc, port: 9820}
    - {name: https, port: 9822}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: grotto}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: grotto}}
