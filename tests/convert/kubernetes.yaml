# Model-written, with each kind that is carried over. Every secret value has `canary` in it.
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop}
data: {password: Y2FuYXJ5LWRhdGFiYXNl}
stringData: {url: "postgres://shop:canary-database@postgres.shop.svc.cluster.local:5432/shop"}
---
apiVersion: v1
kind: Secret
metadata: {name: registry, namespace: shop}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"ghcr.io": {"username": "shop", "password": "canary-registry"}}}'}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data: {CART_URL: "http://cart/items", CART_HOST: cart, CART_PORT: "80"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: files, namespace: shop}
data:
  app.ini: "[log]\nlevel = info\n"
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: shop}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: {team: shop}
spec:
  replicas: 2
  minReadySeconds: 5
  selector:
    matchLabels: {app: web}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app: web}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9100"}
    spec:
      serviceAccountName: web
      terminationGracePeriodSeconds: 40
      securityContext: {runAsUser: 1000, fsGroup: 2000}
      containers:
        - name: web
          image: ghcr.io/example/web:2
          imagePullPolicy: IfNotPresent
          command: [node, server.js]
          args: [--api-token=canary-token]
          ports:
            - {name: metrics, containerPort: 9100}
            - {name: http, containerPort: 3000, protocol: TCP}
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: {name: db, key: url}
            - name: POD_IP
              valueFrom:
                fieldRef: {apiVersion: v1, fieldPath: status.podIP}
            - name: HEAP
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: 1Mi}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: 1, memory: 1Gi}
          readinessProbe:
            httpGet:
              path: /up
              port: http
              httpHeaders: [{name: Host, value: shop.example.com}]
          livenessProbe:
            tcpSocket: {port: 3000}
            periodSeconds: 120
          startupProbe:
            tcpSocket: {port: 3000}
            failureThreshold: 6
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          volumeMounts:
            - {name: files, mountPath: /etc/shop, readOnly: true}
            - {name: mixed, mountPath: /run/shop}
            - {name: work, mountPath: /work}
            - {name: uploads, mountPath: /uploads}
      volumes:
        - name: files
          configMap: {name: files, defaultMode: 420}
        - name: mixed
          projected:
            sources:
              - secret:
                  name: db
                  items: [{key: password, path: db/password}]
        - {name: work, emptyDir: {}}
        - name: uploads
          persistentVolumeClaim: {claimName: uploads}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads, namespace: shop}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: cart-api, namespace: shop}
spec:
  selector:
    matchExpressions: [{key: app, operator: In, values: [cart]}]
  template:
    metadata:
      labels: {app: cart}
    spec:
      containers: [{name: cart, image: "ghcr.io/example/cart:2"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  serviceName: postgres
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
        - name: postgres
          image: postgres:17
          env: [{name: POSTGRES_PASSWORD, value: canary-database}]
          volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 500Mi}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: shop}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers: [{name: agent, image: "ghcr.io/example/agent:2"}]
---
apiVersion: v1
kind: Pod
metadata: {name: toolbox, namespace: shop}
spec:
  containers: [{name: toolbox, image: "alpine:3", command: [sleep, infinity]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: shop}
spec:
  template:
    metadata:
      labels: {app: web}
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: ghcr.io/example/web:2
          command: [node, migrate.js]
          envFrom: [{prefix: DB_, secretRef: {name: db}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: shop}
spec:
  schedule: 0 6 * * MON-FRI
  successfulJobsHistoryLimit: 3
  jobTemplate:
    spec:
      activeDeadlineSeconds: 600
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: report, image: "ghcr.io/example/web:2"}]
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec:
  selector: {app: cart}
  ports: [{port: 80, targetPort: 8080, appProtocol: http}]
---
apiVersion: v1
kind: Service
metadata: {name: postgres, namespace: shop}
spec:
  clusterIP: None
  selector: {app: db}
  ports: [{port: 5432}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, namespace: shop}
spec:
  ingressClassName: nginx
  tls: [{hosts: [shop.example.com], secretName: shop-tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: web
                port: {name: http}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example.com]
  rules:
    - matches:
        - path: {type: PathPrefix, value: /cart/}
      filters:
        - type: URLRewrite
          urlRewrite:
            path: {type: ReplacePrefixMatch, replacePrefixMatch: /}
      backendRefs: [{name: cart, port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: db, namespace: shop}
spec:
  podSelector:
    matchLabels: {app: db}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: web}
      ports: [{protocol: TCP, port: 5432}]
  egress:
    - to: [{ipBlock: {cidr: 203.0.113.0/24, except: [203.0.113.7/32]}}]
