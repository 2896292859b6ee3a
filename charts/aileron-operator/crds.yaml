---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: orgs.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: org
    plural: orgs
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                logging:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    s3:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        bucket:
                          type: string
                          description: Name of a bucket that already exists.
                        region:
                          type: string
                          description: AWS region that the bucket is in.
                        prefix:
                          type: string
                          description: "Start of every object key. Default: \"/\"."
                        credentials:
                          type: string
                          description: AWS secret that may write to the bucket.
                      description: Writes logs as objects in Amazon S3.
                    cloudWatch:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        region:
                          type: string
                          description: "AWS region that stores them. One of: af-south-1, ap-northeast-1, ap-northeast-2, ap-south-1, ap-southeast-1, ap-southeast-2, eu-central-1, eu-north-1, eu-south-1, eu-west-1, eu-west-2, eu-west-3, me-south-1, sa-east-1, us-east-1, us-east-2, us-west-1, us-west-2."
                        credentials:
                          type: string
                          description: AWS secret that may write log events.
                        groupName:
                          type: string
                          description: Log group to write to; Fluent Bit templates are expanded.
                        streamName:
                          type: string
                          description: Stream within the group; Fluent Bit templates are expanded.
                        retentionDays:
                          type: number
                          description: Days before CloudWatch deletes the events.
                        extractFields:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Values to lift out of each entry, for use in those templates.
                      description: Sends logs to Amazon CloudWatch.
                    coralogix:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        cluster:
                          type: string
                          description: "Domain of your account's region. One of: app.coralogix.in, app.coralogixsg.com, app.eu2.coralogix.com, coralogix.com, coralogix.us."
                        credentials:
                          type: string
                          description: Opaque secret with the ingestion key.
                        app:
                          type: string
                          description: Application that entries are filed under.
                        subsystem:
                          type: string
                          description: Second level of filing, below the application.
                      description: Sends logs to Coralogix.
                    datadog:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        host:
                          type: string
                          description: "Intake for your account's site. One of: http-intake.logs.datadoghq.com, http-intake.logs.datadoghq.eu, http-intake.logs.us3.datadoghq.com, http-intake.logs.us5.datadoghq.com."
                        credentials:
                          type: string
                          description: Opaque secret with the API key.
                      description: Sends logs to Datadog.
                    logzio:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        listenerHost:
                          type: string
                          description: "Intake for your account's region. One of: listener.logz.io, listener-nl.logz.io."
                        credentials:
                          type: string
                          description: Opaque secret with the shipping token.
                      description: Sends logs to Logz.io.
                    elastic:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        aws:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            host:
                              type: string
                              description: Endpoint of the search domain, with no scheme.
                            port:
                              type: number
                              description: Where it listens, normally 443.
                            region:
                              type: string
                              description: AWS region that requests are signed for.
                            index:
                              type: string
                              description: Where in the cluster the entries are stored.
                            type:
                              type: string
                              description: Mapping type recorded on each document.
                            credentials:
                              type: string
                              description: AWS secret that may write to the index.
                          description: A cluster that AWS manages.
                        elasticCloud:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            cloudId:
                              type: string
                              description: Encoded address shown in the deployment's console.
                            index:
                              type: string
                              description: Where in the cluster the entries are stored.
                            type:
                              type: string
                              description: Mapping type recorded on each document.
                            credentials:
                              type: string
                              description: Userpass secret for a user who may write to the index.
                          description: A deployment on Elastic Cloud.
                        generic:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            host:
                              type: string
                              description: Its name or address.
                            port:
                              type: number
                              description: "Where its HTTP API listens. Default: 443."
                            path:
                              type: string
                              description: URL prefix, for a cluster behind a reverse proxy.
                            index:
                              type: string
                              description: Where in the cluster the entries are stored.
                            type:
                              type: string
                              description: Mapping type recorded on each document.
                            credentials:
                              type: string
                              description: Userpass secret for a user who may write to the index.
                            username:
                              type: string
                              description: Basic-auth user given inline; prefer credentials.
                            password:
                              type: string
                              description: Basic-auth password given inline; prefer credentials.
                          description: Any other cluster.
                      description: Indexes logs in Elasticsearch; choose one kind of hosting.
                    fluentd:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        host:
                          type: string
                          description: Its name or address.
                        port:
                          type: number
                          description: "Where its forward input listens. Default: 24224."
                      description: Forwards logs to a Fluentd server.
                    loki:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        endpoint:
                          type: string
                          description: URL that takes the pushes.
                        credentials:
                          type: string
                          description: Secret to sign in with, if the server asks.
                        tenantId:
                          type: string
                          description: Which tenant of a shared Loki owns the logs.
                      description: Pushes logs to Grafana Loki.
                    opentelemetry:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        endpoint:
                          type: string
                          description: URL of the collector.
                        headers:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Sent with each export request.
                        credentials:
                          type: string
                          description: Secret to sign in with, if the collector asks.
                      description: Exports logs over OTLP.
                    stackdriver:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        location:
                          type: string
                          description: "Google region recorded on the entries. One of: africa-south1, asia-east1, asia-east2, asia-northeast1, asia-northeast2, asia-northeast3, asia-south1, asia-south2, asia-southeast1, asia-southeast2, australia-southeast1, australia-southeast2, europe-central2, europe-north1, europe-southwest1, europe-west1, europe-west10, europe-west12, europe-west2, europe-west3, europe-west4, europe-west6, europe-west8, europe-west9, me-central1, me-central2, me-west1, northamerica-northeast1, northamerica-northeast2, southamerica-east1, southamerica-west1, us-central1, us-east1, us-east4, us-east5, us-south1, us-west1, us-west2, us-west3, us-west4."
                        credentials:
                          type: string
                          description: GCP secret that may write log entries.
                      description: Sends logs to Google Cloud Logging.
                    syslog:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        host:
                          type: string
                          description: Its name or address.
                        port:
                          type: number
                          description: Where it listens.
                        mode:
                          type: string
                          description: "Transport; only tls encrypts. One of: tcp, udp, tls. Default: \"tcp\"."
                        format:
                          type: string
                          description: "The old BSD message layout or the newer structured one. One of: rfc3164, rfc5424. Default: \"rfc5424\"."
                        severity:
                          type: number
                          description: "Level stamped on messages, from 0 for emergency to 7 for debug. Default: 6."
                      description: Sends logs to a syslog server.
                  description: An outside service that gets a copy of all workload logs.
                extraLogging:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      s3:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          bucket:
                            type: string
                            description: Name of a bucket that already exists.
                          region:
                            type: string
                            description: AWS region that the bucket is in.
                          prefix:
                            type: string
                            description: "Start of every object key. Default: \"/\"."
                          credentials:
                            type: string
                            description: AWS secret that may write to the bucket.
                        description: Writes logs as objects in Amazon S3.
                      cloudWatch:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          region:
                            type: string
                            description: "AWS region that stores them. One of: af-south-1, ap-northeast-1, ap-northeast-2, ap-south-1, ap-southeast-1, ap-southeast-2, eu-central-1, eu-north-1, eu-south-1, eu-west-1, eu-west-2, eu-west-3, me-south-1, sa-east-1, us-east-1, us-east-2, us-west-1, us-west-2."
                          credentials:
                            type: string
                            description: AWS secret that may write log events.
                          groupName:
                            type: string
                            description: Log group to write to; Fluent Bit templates are expanded.
                          streamName:
                            type: string
                            description: Stream within the group; Fluent Bit templates are expanded.
                          retentionDays:
                            type: number
                            description: Days before CloudWatch deletes the events.
                          extractFields:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Values to lift out of each entry, for use in those templates.
                        description: Sends logs to Amazon CloudWatch.
                      coralogix:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          cluster:
                            type: string
                            description: "Domain of your account's region. One of: app.coralogix.in, app.coralogixsg.com, app.eu2.coralogix.com, coralogix.com, coralogix.us."
                          credentials:
                            type: string
                            description: Opaque secret with the ingestion key.
                          app:
                            type: string
                            description: Application that entries are filed under.
                          subsystem:
                            type: string
                            description: Second level of filing, below the application.
                        description: Sends logs to Coralogix.
                      datadog:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          host:
                            type: string
                            description: "Intake for your account's site. One of: http-intake.logs.datadoghq.com, http-intake.logs.datadoghq.eu, http-intake.logs.us3.datadoghq.com, http-intake.logs.us5.datadoghq.com."
                          credentials:
                            type: string
                            description: Opaque secret with the API key.
                        description: Sends logs to Datadog.
                      logzio:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          listenerHost:
                            type: string
                            description: "Intake for your account's region. One of: listener.logz.io, listener-nl.logz.io."
                          credentials:
                            type: string
                            description: Opaque secret with the shipping token.
                        description: Sends logs to Logz.io.
                      elastic:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          aws:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              host:
                                type: string
                                description: Endpoint of the search domain, with no scheme.
                              port:
                                type: number
                                description: Where it listens, normally 443.
                              region:
                                type: string
                                description: AWS region that requests are signed for.
                              index:
                                type: string
                                description: Where in the cluster the entries are stored.
                              type:
                                type: string
                                description: Mapping type recorded on each document.
                              credentials:
                                type: string
                                description: AWS secret that may write to the index.
                            description: A cluster that AWS manages.
                          elasticCloud:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              cloudId:
                                type: string
                                description: Encoded address shown in the deployment's console.
                              index:
                                type: string
                                description: Where in the cluster the entries are stored.
                              type:
                                type: string
                                description: Mapping type recorded on each document.
                              credentials:
                                type: string
                                description: Userpass secret for a user who may write to the index.
                            description: A deployment on Elastic Cloud.
                          generic:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              host:
                                type: string
                                description: Its name or address.
                              port:
                                type: number
                                description: "Where its HTTP API listens. Default: 443."
                              path:
                                type: string
                                description: URL prefix, for a cluster behind a reverse proxy.
                              index:
                                type: string
                                description: Where in the cluster the entries are stored.
                              type:
                                type: string
                                description: Mapping type recorded on each document.
                              credentials:
                                type: string
                                description: Userpass secret for a user who may write to the index.
                              username:
                                type: string
                                description: Basic-auth user given inline; prefer credentials.
                              password:
                                type: string
                                description: Basic-auth password given inline; prefer credentials.
                            description: Any other cluster.
                        description: Indexes logs in Elasticsearch; choose one kind of hosting.
                      fluentd:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          host:
                            type: string
                            description: Its name or address.
                          port:
                            type: number
                            description: "Where its forward input listens. Default: 24224."
                        description: Forwards logs to a Fluentd server.
                      loki:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          endpoint:
                            type: string
                            description: URL that takes the pushes.
                          credentials:
                            type: string
                            description: Secret to sign in with, if the server asks.
                          tenantId:
                            type: string
                            description: Which tenant of a shared Loki owns the logs.
                        description: Pushes logs to Grafana Loki.
                      opentelemetry:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          endpoint:
                            type: string
                            description: URL of the collector.
                          headers:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Sent with each export request.
                          credentials:
                            type: string
                            description: Secret to sign in with, if the collector asks.
                        description: Exports logs over OTLP.
                      stackdriver:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          location:
                            type: string
                            description: "Google region recorded on the entries. One of: africa-south1, asia-east1, asia-east2, asia-northeast1, asia-northeast2, asia-northeast3, asia-south1, asia-south2, asia-southeast1, asia-southeast2, australia-southeast1, australia-southeast2, europe-central2, europe-north1, europe-southwest1, europe-west1, europe-west10, europe-west12, europe-west2, europe-west3, europe-west4, europe-west6, europe-west8, europe-west9, me-central1, me-central2, me-west1, northamerica-northeast1, northamerica-northeast2, southamerica-east1, southamerica-west1, us-central1, us-east1, us-east4, us-east5, us-south1, us-west1, us-west2, us-west3, us-west4."
                          credentials:
                            type: string
                            description: GCP secret that may write log entries.
                        description: Sends logs to Google Cloud Logging.
                      syslog:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          host:
                            type: string
                            description: Its name or address.
                          port:
                            type: number
                            description: Where it listens.
                          mode:
                            type: string
                            description: "Transport; only tls encrypts. One of: tcp, udp, tls. Default: \"tcp\"."
                          format:
                            type: string
                            description: "The old BSD message layout or the newer structured one. One of: rfc3164, rfc5424. Default: \"rfc5424\"."
                          severity:
                            type: number
                            description: "Level stamped on messages, from 0 for emergency to 7 for debug. Default: 6."
                        description: Sends logs to a syslog server.
                  description: Further services that get the same logs; the org needs logging too.
                tracing:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    sampling:
                      type: number
                      description: Percentage of requests that get a trace, kept to two decimals.
                    customTags:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: Extra attributes put on spans, by attribute name.
                    provider:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        controlplane:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: An empty object keeps traces in the platform's own store.
                        lightstep:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            endpoint:
                              type: string
                              description: Host and port that take the spans.
                            credentials:
                              type: string
                              description: Opaque secret with the access token.
                          description: Sends traces to Lightstep.
                        otel:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            endpoint:
                              type: string
                              description: Host and port of the collector.
                          description: Sends traces to an OpenTelemetry collector.
                      description: Where traces go; choose one.
                    lightstep:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        endpoint:
                          type: string
                          description: Host and port that take the spans.
                        credentials:
                          type: string
                          description: Opaque secret with the access token.
                      description: Same settings as provider.lightstep, outside the provider block.
                  description: Request tracing for GVCs without their own.
                observability:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    logsRetentionDays:
                      type: number
                      description: "Days before log lines are deleted. Default: 30."
                    metricsRetentionDays:
                      type: number
                      description: "Days before metric samples are deleted. Default: 30."
                    tracesRetentionDays:
                      type: number
                      description: "Days before traces are deleted. Default: 30."
                    defaultAlertEmails:
                      type: array
                      items:
                        type: string
                      description: Addresses behind Grafana's default contact point.
                  description: "Retention and alerts in the built-in monitoring. Default: {}."
                authConfig:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    domainAutoMembers:
                      type: array
                      items:
                        type: string
                      description: Email domains whose users join without an invitation.
                    samlOnly:
                      type: boolean
                      description: Refuses every sign-in method but SAML.
                  description: Who may sign in, and how.
                sessionTimeoutSeconds:
                  type: number
                  description: Seconds of inactivity that end a console session.
                security:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    threatDetection:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        enabled:
                          type: boolean
                          description: Turns the reports on.
                        minimumSeverity:
                          type: string
                          description: "Milder findings are left out. One of: warning, error, critical."
                        syslog:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            host:
                              type: string
                              description: Its name or address.
                            port:
                              type: number
                              description: Where it listens.
                            transport:
                              type: string
                              description: "Whether findings travel as a stream or as datagrams. One of: tcp, udp. Default: \"tcp\"."
                          description: A server that receives the findings.
                      description: Reports suspicious activity in containers.
                  description: Run-time protection.
              description: Settings that apply in every GVC.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: auditcontexts.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: auditctx
    plural: auditcontexts
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: locations.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: location
    plural: locations
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            provider:
              type: string
              description: "Who hosts it; byok is a Kubernetes cluster of your own. One of: aws, azure, gcp, byok, cpln, equinix, linode, oci, vultr."
            region:
              type: string
              description: The host's own name for the place, such as eu-west-1.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                enabled:
                  type: boolean
                  description: Whether the org may run workloads here.
              description: What the org can change about it.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: agents.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: agent
    plural: agents
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: secrets.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: secret
    plural: secrets
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: The status of the Secret of this name.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: cloudaccounts.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: cloudaccount
    plural: cloudaccounts
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            provider:
              type: string
              description: "Which cloud the account is in; decides the shape of data. One of: aws, azure, gcp, ngs. Cannot change."
            data:
              x-kubernetes-preserve-unknown-fields: true
              description: How the platform gets into the account.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serviceaccounts.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: serviceaccount
    plural: serviceaccounts
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: groups.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: group
    plural: groups
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            memberLinks:
              type: array
              items:
                type: string
              description: Members chosen by name.
            memberQuery:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                kind:
                  type: string
                  description: "Sort of resource to search among. One of: accessreport, agent, auditctx, certificategenerator, cloudaccount, command, dbcluster, deployment, domain, event, group, gvc, identity, image, imagesummary, ipset, location, memcachecluster, mk8s, org, permissions, policy, policymembership, quota, resource, resourcepolicy, sandboximage, secret, serviceaccount, spicedbcluster, task, tenant, user, volumeset, workload."
                context:
                  x-kubernetes-preserve-unknown-fields: true
                  description: Scope that the server ran the search in.
                fetch:
                  type: string
                  description: "Whether matches come back whole or as links. One of: items, links. Default: \"items\"."
                spec:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    match:
                      type: string
                      description: "How many of the terms must hold. One of: all, any, none. Default: \"all\"."
                    terms:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          op:
                            type: string
                            description: "Comparison to make; exists and !exists take no value. One of: =, !=, >, >=, <, <=, ~, =~, contains, exists, !exists. Default: \"=\"."
                          property:
                            type: string
                            description: Field of the resource to test, such as name.
                          rel:
                            type: string
                            description: Relation to test, such as gvc.
                          tag:
                            type: string
                            description: Key of the tag to test.
                          value:
                            x-kubernetes-preserve-unknown-fields: true
                            description: Right-hand side of the comparison.
                      description: Conditions, each on one tag, property or relation.
                    sort:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        by:
                          type: string
                          description: Field that decides the order.
                        order:
                          type: string
                          description: "Smallest first or largest first. One of: asc, desc. Default: \"asc\"."
                      description: Order of the matches.
                  description: The conditions to test.
              description: Users chosen by tag or property.
            identityMatcher:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                expression:
                  type: string
                  description: Test on the sign-in claims, true for members.
                language:
                  type: string
                  description: "Syntax that the test is written in. One of: jmespath, javascript. Default: \"jmespath\"."
              description: Admits users by what their sign-in provider says about them.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: mk8sclusters.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: mk8scluster
    plural: mk8sclusters
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                version:
                  type: string
                  description: "Full Kubernetes release to run, such as 1.34.2. One of: 1.26.0, 1.26.4, 1.27.3, 1.28.2, 1.28.4, 1.29.7, 1.30.3, 1.31.5, 1.31.13, 1.32.1, 1.32.9, 1.33.5, 1.34.2, 1.35.3, 1.35.9, 1.36.5."
                firewall:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      sourceCIDR:
                        type: string
                        description: Range of client addresses let in, with its prefix length.
                      description:
                        type: string
                        description: A note on whose addresses these are.
                  description: "Who may reach the Kubernetes API; left out, everyone may. Default: [{\"sourceCIDR\":\"0.0.0.0/0\",\"description\":\"Default allow-all rule\"}]."
                provider:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    aws:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        region:
                          type: string
                          description: "Where the instances run, such as eu-west-1. One of: af-south-1, ap-east-1, ap-northeast-1, ap-northeast-2, ap-northeast-3, ap-south-1, ap-south-2, ap-southeast-1, ap-southeast-2, ap-southeast-3, ap-southeast-4, ca-central-1, eu-central-1, eu-central-2, eu-north-1, eu-south-1, eu-south-2, eu-west-1, eu-west-2, eu-west-3, me-central-1, me-south-1, sa-east-1, us-east-1, us-east-2, us-west-1, us-west-2."
                        deployRoleArn:
                          type: string
                          description: Role that the platform assumes to build the cluster.
                        deployRoleChain:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              roleArn:
                                type: string
                                description: Role for this hop.
                              externalId:
                                type: string
                                description: Value that its trust policy asks for.
                              sessionNamePrefix:
                                type: string
                                description: Start of the session name that CloudTrail records.
                          description: Roles assumed in turn on the way to the deploy role.
                        skipCreateRoles:
                          type: boolean
                          description: "Leaves it to you to make the IAM roles that the cluster needs. Default: false."
                        extraNodePolicies:
                          type: array
                          items:
                            type: string
                          description: ARNs of further IAM policies for the nodes' role.
                        vpcId:
                          type: string
                          description: Network that the instances join.
                        securityGroupIds:
                          type: array
                          items:
                            type: string
                          description: Attached to the nodes of every pool.
                        image:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            recommended:
                              type: string
                              description: "A system that the platform finds the AMI for, such as ubuntu/noble-24.04; not with exact. One of: amazon/al2023, amazon/amzn2, ubuntu/bionic-18.04, ubuntu/focal-20.04, ubuntu/focal-20.04+nvidia, ubuntu/jammy-22.04, ubuntu/jammy-22.04+nvidia, ubuntu/noble-24.04, ubuntu/noble-24.04+nvidia."
                            exact:
                              type: string
                              description: A specific AMI; not with recommended.
                          description: Operating system for pools without their own.
                        keyPair:
                          type: string
                          description: Name of the EC2 key that may log in over SSH.
                        diskEncryptionKeyArn:
                          type: string
                          description: KMS key for the nodes' disks.
                        awsTags:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Put on the AWS resources that are made.
                        networking:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            serviceNetwork:
                              type: string
                              description: "Range that Service addresses are taken from. One of: 10.43.0.0/16, 192.168.0.0/16. Default: \"10.43.0.0/16\"."
                            podNetwork:
                              type: string
                              description: "Range that pod addresses are taken from; vpc uses the cloud network's own. One of: vpc, 10.42.0.0/16, 172.16.0.0/15, 172.18.0.0/15, 172.20.0.0/15, 172.22.0.0/15, 172.24.0.0/15, 172.26.0.0/15, 172.28.0.0/15, 172.30.0.0/15. Default: \"10.42.0.0/16\"."
                            dnsForwarder:
                              type: string
                              description: Resolvers for names outside the cluster, separated by spaces, if not the node's own.
                          description: "Address ranges and DNS inside the cluster. Default: {}."
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up, or the SSM parameter that holds it.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              instanceTypes:
                                type: array
                                items:
                                  type: string
                                description: EC2 types that the pool may launch.
                              subnetIds:
                                type: array
                                items:
                                  type: string
                                description: Subnets, and so zones, that nodes are spread over.
                              extraSecurityGroupIds:
                                type: array
                                items:
                                  type: string
                                description: Attached to this pool's nodes only.
                              overrideImage:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  recommended:
                                    type: string
                                    description: "A system that the platform finds the AMI for, such as ubuntu/noble-24.04; not with exact. One of: amazon/al2023, amazon/amzn2, ubuntu/bionic-18.04, ubuntu/focal-20.04, ubuntu/focal-20.04+nvidia, ubuntu/jammy-22.04, ubuntu/jammy-22.04+nvidia, ubuntu/noble-24.04, ubuntu/noble-24.04+nvidia."
                                  exact:
                                    type: string
                                    description: A specific AMI; not with recommended.
                                description: Operating system for this pool only.
                              bootDiskSize:
                                type: number
                                description: Root disk of each node, in GB.
                              onDemandBaseCapacity:
                                type: number
                                description: How many of the first nodes are never spot instances; at most maxSize.
                              onDemandPercentageAboveBaseCapacity:
                                type: number
                                description: Share of the remaining nodes that are not spot instances.
                              spotAllocationStrategy:
                                type: string
                                description: "How spot price is weighed against the risk of interruption. One of: lowest-price, capacity-optimized, capacity-optimized-prioritized, price-capacity-optimized. Default: \"lowest-price\"."
                              cpuOptions:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  nestedVirtualization:
                                    type: boolean
                                    description: Lets the nodes host virtual machines.
                                description: Processor features of the instances.
                          description: Groups of like nodes that scale together.
                      description: EC2 instances in your account.
                    azure:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        location:
                          type: string
                          description: Azure region where the machines run.
                        subscriptionId:
                          type: string
                          description: Subscription that pays for them.
                        resourceGroup:
                          type: string
                          description: Group that the Azure resources are made in.
                        sdkSecretLink:
                          type: string
                          description: Secret of type azure-sdk that may manage that group.
                        networkId:
                          type: string
                          description: Virtual network that the machines join.
                        image:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            recommended:
                              type: string
                              description: "A system that the platform finds the image for, such as ubuntu/noble-24.04; not with reference. One of: debian/bookworm-12, debian/bullseye-11, ubuntu/focal-20.04, ubuntu/jammy-22.04, ubuntu/noble-24.04."
                            reference:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                publisher:
                                  type: string
                                  description: "First part: who makes it."
                                offer:
                                  type: string
                                  description: "Second part: the product line."
                                sku:
                                  type: string
                                  description: "Third part: the edition."
                                version:
                                  type: string
                                  description: "Fourth part: the build, or latest."
                              description: A Marketplace image, by the four parts of its URN.
                          description: Operating system for pools without their own.
                        sshKeys:
                          type: array
                          items:
                            type: string
                          description: Public keys that may log in to nodes.
                        tags:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Put on the Azure resources that are made.
                        networking:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            serviceNetwork:
                              type: string
                              description: "Range that Service addresses are taken from. One of: 10.43.0.0/16, 192.168.0.0/16. Default: \"10.43.0.0/16\"."
                            podNetwork:
                              type: string
                              description: "Range that pod addresses are taken from. One of: 10.42.0.0/16, 172.16.0.0/15, 172.18.0.0/15, 172.20.0.0/15, 172.22.0.0/15, 172.24.0.0/15, 172.26.0.0/15, 172.28.0.0/15, 172.30.0.0/15. Default: \"10.42.0.0/16\"."
                            dnsForwarder:
                              type: string
                              description: Resolvers for names outside the cluster, separated by spaces, if not the node's own.
                          description: "Address ranges and DNS inside the cluster. Default: {}."
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              size:
                                type: string
                                description: Azure machine size, such as Standard_D4s_v5.
                              subnetId:
                                type: string
                                description: Subnet that the nodes get addresses in.
                              zones:
                                type: array
                                items:
                                  type: number
                                description: Availability zones that nodes are spread over.
                              bootDiskSize:
                                type: number
                                description: Root disk of each node, in GB.
                              overrideImage:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  recommended:
                                    type: string
                                    description: "A system that the platform finds the image for, such as ubuntu/noble-24.04; not with reference. One of: debian/bookworm-12, debian/bullseye-11, ubuntu/focal-20.04, ubuntu/jammy-22.04, ubuntu/noble-24.04."
                                  reference:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      publisher:
                                        type: string
                                        description: "First part: who makes it."
                                      offer:
                                        type: string
                                        description: "Second part: the product line."
                                      sku:
                                        type: string
                                        description: "Third part: the edition."
                                      version:
                                        type: string
                                        description: "Fourth part: the build, or latest."
                                    description: A Marketplace image, by the four parts of its URN.
                                description: Operating system for this pool only.
                          description: Groups of like nodes that scale together.
                      description: Virtual machines in your Azure subscription.
                    digitalocean:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        region:
                          type: string
                          description: "Where the droplets run, such as fra1. One of: ams3, blr1, fra1, lon1, nyc1, nyc2, nyc3, sfo2, sfo3, sgp1, syd1, tor1."
                        tokenSecretLink:
                          type: string
                          description: Secret with a DigitalOcean API token.
                        vpcId:
                          type: string
                          description: Network that the droplets join.
                        image:
                          type: string
                          description: Operating system for pools without their own.
                        sshKeys:
                          type: array
                          items:
                            type: string
                          description: Keys already in the account that may log in to nodes.
                        extraSshKeys:
                          type: array
                          items:
                            type: string
                          description: Further public keys, written out in full.
                        reservedIPs:
                          type: array
                          items:
                            type: string
                          description: Fixed addresses to hand out to nodes.
                        digitalOceanTags:
                          type: array
                          items:
                            type: string
                          description: Put on the droplets that are made.
                        networking:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            serviceNetwork:
                              type: string
                              description: "Range that Service addresses are taken from. One of: 10.43.0.0/16, 192.168.0.0/16. Default: \"10.43.0.0/16\"."
                            podNetwork:
                              type: string
                              description: "Range that pod addresses are taken from. One of: 10.42.0.0/16, 172.16.0.0/15, 172.18.0.0/15, 172.20.0.0/15, 172.22.0.0/15, 172.24.0.0/15, 172.26.0.0/15, 172.28.0.0/15, 172.30.0.0/15. Default: \"10.42.0.0/16\"."
                            dnsForwarder:
                              type: string
                              description: Resolvers for names outside the cluster, separated by spaces, if not the node's own.
                          description: "Address ranges and DNS inside the cluster. Default: {}."
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              dropletSize:
                                type: string
                                description: Plan slug, such as s-2vcpu-4gb.
                              overrideImage:
                                type: string
                                description: Operating system for this pool only.
                          description: Groups of like nodes that scale together.
                      description: Droplets in your DigitalOcean account.
                    ephemeral:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        location:
                          type: string
                          description: "Bare name of the platform location that hosts the cluster, such as aws-us-east-2. One of: aws-eu-central-1, aws-us-east-2, aws-us-west-2, gcp-me-west1, gcp-us-east1."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              count:
                                type: number
                                description: How many nodes to run.
                              arch:
                                type: string
                                description: "Processor family of the nodes. One of: any, amd64, arm64."
                              flavor:
                                type: string
                                description: "Linux distribution of the nodes. One of: debian, ubuntu, fedora."
                              cpu:
                                x-kubernetes-preserve-unknown-fields: true
                                description: Cores for each node.
                              memory:
                                x-kubernetes-preserve-unknown-fields: true
                                description: RAM for each node.
                          description: Groups of like nodes, each of a fixed size.
                      description: Short-lived nodes that the platform hosts.
                    gcp:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        projectId:
                          type: string
                          description: Project that the instances are made in.
                        region:
                          type: string
                          description: Where they run, such as europe-west1.
                        saKeyLink:
                          type: string
                          description: Secret of type gcp that may manage instances.
                        network:
                          type: string
                          description: VPC that the instances join.
                        image:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            recommended:
                              type: string
                              description: "A system that the platform finds the image for, such as ubuntu/noble-24.04. One of: debian/bookworm-12, debian/trixie-13, ubuntu/jammy-22.04, ubuntu/noble-24.04."
                            family:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                project:
                                  type: string
                                  description: Project that publishes the series.
                                family:
                                  type: string
                                  description: Name of the series.
                              description: The newest image of a series.
                            exact:
                              type: string
                              description: One specific image.
                          description: Operating system for pools without their own.
                        labels:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Put on the Google resources that are made.
                        tags:
                          type: array
                          items:
                            type: string
                          description: Network tags, which firewall rules select nodes by.
                        metadata:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Entries added to each instance's metadata.
                        networking:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            serviceNetwork:
                              type: string
                              description: "Range that Service addresses are taken from. One of: 10.43.0.0/16, 192.168.0.0/16. Default: \"10.43.0.0/16\"."
                            podNetwork:
                              type: string
                              description: "Range that pod addresses are taken from; vpc uses the cloud network's own. One of: vpc, 10.42.0.0/16, 172.16.0.0/15, 172.18.0.0/15, 172.20.0.0/15, 172.22.0.0/15, 172.24.0.0/15, 172.26.0.0/15, 172.28.0.0/15, 172.30.0.0/15. Default: \"10.42.0.0/16\"."
                            dnsForwarder:
                              type: string
                              description: Resolvers for names outside the cluster, separated by spaces, if not the node's own.
                          description: "Address ranges and DNS inside the cluster. Default: {}."
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              machineType:
                                type: string
                                description: Instance shape, such as n2-standard-4.
                              zone:
                                type: string
                                description: The one zone that the pool runs in.
                              subnet:
                                type: string
                                description: Subnet that the nodes get addresses in.
                              assignPublicIP:
                                type: boolean
                                description: Gives each node an internet address.
                              bootDiskSize:
                                type: number
                                description: Root disk of each node, in GB.
                              localPersistentDisks:
                                type: number
                                description: How many local disks each node gets.
                              preemptible:
                                type: boolean
                                description: Uses cheaper instances that Google may stop at any time.
                              overrideImage:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  recommended:
                                    type: string
                                    description: "A system that the platform finds the image for, such as ubuntu/noble-24.04. One of: debian/bookworm-12, debian/trixie-13, ubuntu/jammy-22.04, ubuntu/noble-24.04."
                                  family:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      project:
                                        type: string
                                        description: Project that publishes the series.
                                      family:
                                        type: string
                                        description: Name of the series.
                                    description: The newest image of a series.
                                  exact:
                                    type: string
                                    description: One specific image.
                                description: Operating system for this pool only.
                          description: Groups of like nodes that scale together.
                      description: Compute Engine instances in your project.
                    generic:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        location:
                          type: string
                          description: "Bare name of the platform location that hosts the control plane, such as aws-us-east-2. One of: aws-eu-central-1, aws-us-east-2, aws-us-west-2, gcp-me-west1, gcp-us-east1."
                        networking:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            serviceNetwork:
                              type: string
                              description: "Range that Service addresses are taken from. One of: 10.43.0.0/16, 192.168.0.0/16. Default: \"10.43.0.0/16\"."
                            podNetwork:
                              type: string
                              description: "Range that pod addresses are taken from. One of: 10.42.0.0/16, 172.16.0.0/15, 172.18.0.0/15, 172.20.0.0/15, 172.22.0.0/15, 172.24.0.0/15, 172.26.0.0/15, 172.28.0.0/15, 172.30.0.0/15. Default: \"10.42.0.0/16\"."
                            dnsForwarder:
                              type: string
                              description: Resolvers for names outside the cluster, separated by spaces, if not the node's own.
                          description: "Address ranges and DNS inside the cluster. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                          description: Groups that your machines can join.
                      description: Machines of any origin, which you join yourself.
                    hetzner:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        region:
                          type: string
                          description: "Where the servers run, such as fsn1. One of: ash, fsn1, hel1, hil, nbg1."
                        tokenSecretLink:
                          type: string
                          description: Secret with a Hetzner Cloud API token.
                        networkId:
                          type: string
                          description: Private network that the servers join.
                        firewallId:
                          type: string
                          description: Hetzner firewall applied to the servers.
                        image:
                          type: string
                          description: Operating system for pools without their own, such as ubuntu-24.04.
                        sshKey:
                          type: string
                          description: Key already in the project that may log in to nodes.
                        hetznerLabels:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Put on the servers that are made.
                        floatingIPSelector:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Labels of the floating addresses to hand out to nodes.
                        networking:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            serviceNetwork:
                              type: string
                              description: "Range that Service addresses are taken from. One of: 10.43.0.0/16, 192.168.0.0/16. Default: \"10.43.0.0/16\"."
                            podNetwork:
                              type: string
                              description: "Range that pod addresses are taken from. One of: 10.42.0.0/16, 172.16.0.0/15, 172.18.0.0/15, 172.20.0.0/15, 172.22.0.0/15, 172.24.0.0/15, 172.26.0.0/15, 172.28.0.0/15, 172.30.0.0/15. Default: \"10.42.0.0/16\"."
                            dnsForwarder:
                              type: string
                              description: Resolvers for names outside the cluster, separated by spaces, if not the node's own.
                          description: "Address ranges and DNS inside the cluster. Default: {}."
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              serverType:
                                type: string
                                description: Hetzner plan, such as cpx31.
                              overrideImage:
                                type: string
                                description: Operating system for this pool only.
                          description: Groups of like cloud servers that scale together.
                        dedicatedServerNodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                          description: Groups for bare-metal servers that you join yourself.
                      description: Cloud or dedicated servers in your Hetzner project.
                    lambdalabs:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        region:
                          type: string
                          description: "Where the instances run, such as us-west-1. One of: asia-northeast-1, asia-northeast-2, asia-south-1, australia-southeast-1, europe-central-1, europe-south-1, me-west-1, us-east-1, us-midwest-1, us-south-1, us-west-1, us-west-2, us-west-3."
                        tokenSecretLink:
                          type: string
                          description: Secret with a Lambda API key.
                        sshKey:
                          type: string
                          description: Key already in the account that may log in to nodes.
                        fileSystems:
                          type: array
                          items:
                            type: string
                          description: Lambda file systems attached to each node.
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              instanceType:
                                type: string
                                description: "GPU count and model, such as gpu_1x_a10. One of: cpu_4x_general, gpu_1x_a10, gpu_1x_a100, gpu_1x_a100_sxm4, gpu_1x_a6000, gpu_1x_h100_pcie, gpu_1x_rtx6000, gpu_2x_a100, gpu_2x_a6000, gpu_4x_a100, gpu_4x_a6000, gpu_8x_a100, gpu_8x_a100_80gb_sxm4, gpu_8x_h100_sxm5, gpu_8x_v100."
                          description: Groups of like nodes that scale together.
                        unmanagedNodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                          description: Groups for machines that you join yourself.
                      description: GPU instances in your Lambda account.
                    linode:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        region:
                          type: string
                          description: Where the instances run, such as us-ord.
                        tokenSecretLink:
                          type: string
                          description: Secret with a Linode API token.
                        vpcId:
                          type: string
                          description: Network that the instances join.
                        firewallId:
                          type: string
                          description: Linode firewall applied to the instances.
                        image:
                          type: string
                          description: Operating system for pools without their own.
                        authorizedUsers:
                          type: array
                          items:
                            type: string
                          description: Linode users whose keys may log in to nodes.
                        authorizedKeys:
                          type: array
                          items:
                            type: string
                          description: Further public keys, written out in full.
                        networking:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            serviceNetwork:
                              type: string
                              description: "Range that Service addresses are taken from. One of: 10.43.0.0/16, 192.168.0.0/16. Default: \"10.43.0.0/16\"."
                            podNetwork:
                              type: string
                              description: "Range that pod addresses are taken from. One of: 10.42.0.0/16, 172.16.0.0/15, 172.18.0.0/15, 172.20.0.0/15, 172.22.0.0/15, 172.24.0.0/15, 172.26.0.0/15, 172.28.0.0/15, 172.30.0.0/15. Default: \"10.42.0.0/16\"."
                            dnsForwarder:
                              type: string
                              description: Resolvers for names outside the cluster, separated by spaces, if not the node's own.
                          description: "Address ranges and DNS inside the cluster. Default: {}."
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              serverType:
                                type: string
                                description: Linode plan, such as g6-standard-4.
                              subnetId:
                                type: string
                                description: Subnet that the nodes get addresses in.
                              overrideImage:
                                type: string
                                description: Operating system for this pool only.
                          description: Groups of like nodes that scale together.
                      description: Instances in your Linode account.
                    oblivus:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        datacenter:
                          type: string
                          description: "Where the machines run, such as OSL1. One of: MON1, OSL1."
                        tokenSecretLink:
                          type: string
                          description: Secret with an Oblivus API token.
                        sshKeys:
                          type: array
                          items:
                            type: string
                          description: Public keys that may log in to nodes.
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              flavor:
                                type: string
                                description: "Hardware model and count, such as L40_x2. One of: A100_NVLINK_80GB_x8, A100_PCIE_80GB_x1, A100_PCIE_80GB_x2, A100_PCIE_80GB_x4, A100_PCIE_80GB_x8, H100_NVLINK_80GB_x8, H100_PCIE_80GB_x1, H100_PCIE_80GB_x2, H100_PCIE_80GB_x4, H100_PCIE_80GB_x8, INTEL_XEON_V3_x4, INTEL_XEON_V3_x8, INTEL_XEON_V3_x16, L40_x1, L40_x2, L40_x4, L40_x8, RTX_A4000_x1, RTX_A4000_x2, RTX_A4000_x4, RTX_A4000_x8, RTX_A5000_x1, RTX_A5000_x2, RTX_A5000_x4, RTX_A5000_x8, RTX_A6000_x1, RTX_A6000_x2, RTX_A6000_x4, RTX_A6000_x8."
                          description: Groups of like nodes that scale together.
                        unmanagedNodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                          description: Groups for machines that you join yourself.
                      description: GPU machines in your Oblivus account.
                    paperspace:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        region:
                          type: string
                          description: "Where the machines run, such as NY2. One of: AMS1, CA1, NY2."
                        tokenSecretLink:
                          type: string
                          description: Secret with a Paperspace API key.
                        networkId:
                          type: string
                          description: Private network that the machines join.
                        sharedDrives:
                          type: array
                          items:
                            type: string
                          description: Paperspace drives mounted on each node.
                        userIds:
                          type: array
                          items:
                            type: string
                          description: Team members given access to the machines.
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              machineType:
                                type: string
                                description: "Hardware model, such as A4000. One of: A100, A100x2, A100x4, A100x8, A100-80G, A100-80Gx2, A100-80Gx4, A100-80Gx8, A4000, A4000x2, A4000x4, A5000, A5000x2, A5000x4, A6000, A6000x2, A6000x4, C2, C3, C4, C5, C6, C7, C8, C9, C10, GPU+, P4000, P4000x2, P4000x4, P5000, P5000x2, P6000, P6000x2, RTX4000, RTX5000, RTX5000x2, V100, V100-32G, V100-32Gx2, V100-32Gx4."
                              publicIpType:
                                type: string
                                description: "Whether nodes get an internet address, and whether it lasts. One of: none, dynamic, static."
                              bootDiskSize:
                                type: number
                                description: "Root disk of each node, in GB: 50, 100, 250, 500, 1000 or 2000."
                          description: Groups of like nodes that scale together.
                        unmanagedNodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                          description: Groups for machines that you join yourself.
                      description: Machines in your Paperspace team.
                    triton:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        location:
                          type: string
                          description: "Bare name of the platform location that hosts the control plane, such as aws-us-east-2. One of: aws-eu-central-1, aws-us-east-2, aws-us-west-2, gcp-me-west1, gcp-us-east1."
                        connection:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            url:
                              type: string
                              description: Address of the data centre's CloudAPI.
                            account:
                              type: string
                              description: Account that owns the instances.
                            user:
                              type: string
                              description: Sub-user to act as within that account.
                            privateKeySecretLink:
                              type: string
                              description: Secret with the SSH key that signs requests.
                          description: How to sign in to Triton.
                        privateNetworkId:
                          type: string
                          description: Network that nodes talk to each other on.
                        imageId:
                          type: string
                          description: Operating system for pools without their own.
                        firewallEnabled:
                          type: boolean
                          description: Applies Triton's firewall rules to the nodes.
                        sshKeys:
                          type: array
                          items:
                            type: string
                          description: Public keys that may log in to nodes.
                        networking:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            serviceNetwork:
                              type: string
                              description: "Range that Service addresses are taken from. One of: 10.43.0.0/16, 192.168.0.0/16. Default: \"10.43.0.0/16\"."
                            podNetwork:
                              type: string
                              description: "Range that pod addresses are taken from. One of: 10.42.0.0/16, 172.16.0.0/15, 172.18.0.0/15, 172.20.0.0/15, 172.22.0.0/15, 172.24.0.0/15, 172.26.0.0/15, 172.28.0.0/15, 172.30.0.0/15. Default: \"10.42.0.0/16\"."
                            dnsForwarder:
                              type: string
                              description: Resolvers for names outside the cluster, separated by spaces, if not the node's own.
                          description: "Address ranges and DNS inside the cluster. Default: {}."
                        preInstallScript:
                          type: string
                          description: Shell script that each new node runs before Kubernetes is set up.
                        autoscaler:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            expander:
                              type: array
                              items:
                                type: string
                              description: "Strategies for choosing the pool to grow; price is being withdrawn. One of: random, most-pods, least-waste, price. Default: [\"most-pods\"]."
                            unneededTime:
                              type: string
                              description: "How long a spare node lingers before removal. Default: \"10m\"."
                            unreadyTime:
                              type: string
                              description: "How long a spare node that is not ready lingers before removal. Default: \"20m\"."
                            utilizationThreshold:
                              type: number
                              description: "A node with a smaller fraction of its capacity requested counts as spare. Default: 0.7."
                          description: "How nodes are added and removed. Default: {}."
                        loadBalancer:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            none:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              description: An empty object sets up no balancer.
                            gateway:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              description: An empty object selects the gateway mode.
                            manual:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                packageId:
                                  type: string
                                  description: Triton package that sizes each instance.
                                imageId:
                                  type: string
                                  description: Image that each instance boots.
                                count:
                                  type: number
                                  description: How many instances to run.
                                publicNetworkId:
                                  type: string
                                  description: Network that clients arrive on.
                                privateNetworkIds:
                                  type: array
                                  items:
                                    type: string
                                  description: Networks that lead to the nodes.
                                cnsInternalDomain:
                                  type: string
                                  description: Triton CNS suffix for private addresses.
                                cnsPublicDomain:
                                  type: string
                                  description: Triton CNS suffix for public addresses.
                                metadata:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Entries added to each instance's metadata.
                                tags:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Put on the balancer instances.
                                logging:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    nodePort:
                                      type: number
                                      description: Port on the nodes that collects them.
                                    externalSyslog:
                                      type: string
                                      description: Syslog server outside the cluster that collects them.
                                  description: Where the balancers' logs go.
                              description: Runs balancer instances to your description.
                          description: "How outside traffic reaches the cluster; choose one. Default: {\"gateway\":{}}."
                        nodePools:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name:
                                type: string
                                description: Identifies the pool within the cluster.
                              labels:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Kubernetes labels put on each node, for selectors.
                              taints:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    key:
                                      type: string
                                      description: What a toleration has to name.
                                    value:
                                      type: string
                                      description: What a toleration with operator Equal has to match.
                                    effect:
                                      type: string
                                      description: "Whether other pods are barred, discouraged or also evicted. One of: NoSchedule, PreferNoSchedule, NoExecute."
                                description: Keep away pods that do not tolerate them.
                              maxPods:
                                type: number
                                description: The most pods that one node runs.
                              minSize:
                                type: number
                                description: Nodes kept even when idle.
                              maxSize:
                                type: number
                                description: Nodes at which the autoscaler stops adding; at least minSize.
                              packageId:
                                type: string
                                description: Triton package that sizes each node.
                              overrideImageId:
                                type: string
                                description: Operating system for this pool only.
                              publicNetworkId:
                                type: string
                                description: Network that gives the nodes internet addresses.
                              privateNetworkIds:
                                type: array
                                items:
                                  type: string
                                description: Further networks that the nodes join.
                              tritonTags:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Put on this pool's instances.
                          description: Groups of like nodes that scale together.
                      description: Instances in a Triton data centre.
                  description: Where the nodes come from; choose one.
                addOns:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    dashboard:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: An empty object installs the Kubernetes Dashboard.
                    headlamp:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: An empty object installs the Headlamp web console.
                    localPathStorage:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: An empty object provides volumes from the nodes' own disks.
                    nodeLocalDns:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: An empty object runs a DNS cache on each node.
                    sysbox:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: An empty object installs Sysbox, for running Docker or systemd inside pods.
                    kata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: An empty object installs Kata Containers, which run each pod in a small virtual machine.
                    awsWorkloadIdentity:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: An empty object lets service accounts assume IAM roles.
                    awsECR:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        roleArn:
                          type: string
                          description: IAM role that may read the images.
                      description: Lets nodes pull from Elastic Container Registry.
                    awsEFS:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        roleArn:
                          type: string
                          description: IAM role for the storage driver; left out, the platform makes one.
                      description: Provides volumes on Elastic File System.
                    awsELB:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        roleArn:
                          type: string
                          description: IAM role for the controller.
                      description: Makes AWS load balancers for Services and Ingresses.
                    azureWorkloadIdentity:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        tenantId:
                          type: string
                          description: Entra directory that those identities are in.
                      description: Lets service accounts act as Azure identities.
                    azureACR:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        clientId:
                          type: string
                          description: Azure identity that may read the images.
                      description: Lets nodes pull from Azure Container Registry.
                    nvidia:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        taintGPUNodes:
                          type: boolean
                          description: Keeps ordinary pods off the nodes that have cards.
                      description: Makes NVIDIA cards available to pods.
                    kubevirt:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        scratchSpaceStorageClass:
                          type: string
                          description: File-backed StorageClass for staging disk imports, if the default class gives raw blocks.
                      description: Lets the cluster run virtual machines.
                    registryMirror:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        mirrors:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              registry:
                                type: string
                                description: Host that images name, or * for all.
                              mirrors:
                                type: array
                                items:
                                  type: string
                                description: The URL to try in its place.
                          description: Which caches stand in for which registry.
                      description: Pulls images through caches.
                    metrics:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        apiserver:
                          type: boolean
                          description: Includes the API server's request figures.
                        apiserverDrop:
                          type: string
                          description: Regular expression for the names of the API server's metrics to leave out.
                        cadvisor:
                          type: boolean
                          description: Includes each container's resource use.
                        cadvisorDrop:
                          type: string
                          description: Regular expression for the names of the containers' metrics to leave out.
                        coreDns:
                          type: boolean
                          description: Includes cluster DNS figures.
                        coreDnsDrop:
                          type: string
                          description: Regular expression for the names of cluster DNS's metrics to leave out.
                        kubelet:
                          type: boolean
                          description: Includes each node agent's own figures.
                        kubeletDrop:
                          type: string
                          description: Regular expression for the names of the node agents' metrics to leave out.
                        kubeState:
                          type: boolean
                          description: Includes the state of Kubernetes objects.
                        kubeStateDrop:
                          type: string
                          description: Regular expression for the names of the Kubernetes objects' metrics to leave out.
                        nodeExporter:
                          type: boolean
                          description: Includes the nodes' hardware and system figures.
                        nodeExporterDrop:
                          type: string
                          description: Regular expression for the names of the nodes' metrics to leave out.
                        scrapeAnnotated:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            intervalSeconds:
                              type: number
                              description: "Seconds between scrapes. Default: 30."
                            includeNamespaces:
                              type: string
                              description: Regular expression for the namespaces to cover.
                            excludeNamespaces:
                              type: string
                              description: Regular expression for the namespaces to skip.
                            retainLabels:
                              type: string
                              description: Regular expression for the pod labels to keep on series.
                          description: Includes pods that ask for it with prometheus.io annotations.
                      description: Sends cluster metrics to the org's monitoring.
                    logs:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        includeNamespaces:
                          type: string
                          description: Regular expression for the namespaces to cover.
                        excludeNamespaces:
                          type: string
                          description: Regular expression for the namespaces to skip.
                        auditEnabled:
                          type: boolean
                          description: Includes the API server's audit trail.
                        docker:
                          type: boolean
                          description: Includes the container runtime's own log.
                        events:
                          type: boolean
                          description: Includes Kubernetes events.
                        kernel:
                          type: boolean
                          description: Includes the nodes' kernel messages.
                        kubelet:
                          type: boolean
                          description: Includes each node agent's own log.
                      description: Sends cluster logs to the org's log store.
                    byok:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        location:
                          type: string
                          description: The byok location that this cluster backs.
                        ignoreUpdates:
                          type: boolean
                          description: Holds the platform's components at their installed versions.
                        config:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            actuator:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                minCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores reserved for each pod.
                                maxCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores at which a pod is throttled.
                                minMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM reserved for each pod.
                                maxMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM that a pod cannot exceed.
                                logLevel:
                                  type: string
                                  description: "Least severe messages that it writes. One of: trace, info, error."
                                env:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Variables passed to its process.
                              description: The controller that turns workloads into Kubernetes objects.
                            byok:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                noDefaultStorageClasses:
                                  type: boolean
                                  description: "Leaves it to you to define the StorageClasses for volume sets. Default: false."
                              description: Options for the installation as a whole.
                            common:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                deploymentReplicas:
                                  type: number
                                  description: Pods for each component.
                                pdb:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    maxUnavailable:
                                      type: number
                                      description: Pods of one component that may be down together.
                                  description: Limits disruption when nodes are drained.
                              description: Availability settings that the components share.
                            ingress:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                cpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores for each proxy.
                                memory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM for each proxy.
                                targetPercent:
                                  type: number
                                  description: Utilisation above which more proxies start.
                              description: The proxies that take outside traffic.
                            internalDns:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                minCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores reserved for each pod.
                                maxCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores at which a pod is throttled.
                                minMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM reserved for each pod.
                                maxMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM that a pod cannot exceed.
                              description: The resolver for workloads' internal names.
                            istio:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                istiod:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    minCpu:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: Cores reserved for each pod.
                                    maxCpu:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: Cores at which a pod is throttled.
                                    minMemory:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: RAM reserved for each pod.
                                    maxMemory:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: RAM that a pod cannot exceed.
                                    replicas:
                                      type: number
                                      description: How many pods to run.
                                    pdb:
                                      type: number
                                      description: Pods that may be down together during a drain.
                                  description: The mesh's controller.
                                ingressgateway:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    replicas:
                                      type: number
                                      description: How many pods to run.
                                    maxCpu:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: Cores at which a pod is throttled.
                                    maxMemory:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: RAM that a pod cannot exceed.
                                  description: The mesh's entry point.
                                sidecar:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    minCpu:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: Cores reserved for each instance.
                                    minMemory:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: RAM reserved for each instance.
                                  description: The proxy beside each workload replica.
                              description: The service mesh.
                            juicefs:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                enabled:
                                  type: boolean
                                  description: Whether to install it.
                              description: The storage behind shared volume sets.
                            logSplitter:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                minCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores reserved for each pod.
                                maxCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores at which a pod is throttled.
                                minMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM reserved for each pod.
                                maxMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM that a pod cannot exceed.
                                memBufferSize:
                                  type: string
                                  description: How much log data it may hold in RAM, such as 128M.
                                perPodRate:
                                  type: number
                                  description: Throttle on the log lines taken from any one pod.
                              description: The component that routes workload logs.
                            longhorn:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                isDefault:
                                  type: boolean
                                  description: Makes it the cluster's default StorageClass.
                                numberOfReplicas:
                                  type: number
                                  description: Copies kept of each volume.
                                replicas:
                                  type: number
                                  description: A second setting for the number of copies.
                              description: Replicated block storage.
                            maintainer:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                env:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Variables passed to its process.
                              description: The component that keeps the installation current.
                            middlebox:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                enabled:
                                  type: boolean
                                  description: Whether to install it.
                                ip:
                                  type: string
                                  description: IPv4 address that it answers on.
                                port:
                                  type: number
                                  description: Port that it answers on.
                                ingressReplicas:
                                  type: number
                                  description: "How many pods accept its incoming connections. Default: 0."
                                bandwidthAlertMbps:
                                  type: number
                                  description: Megabits per second above which an alert fires.
                              description: The relay for traffic through agents.
                            monitoring:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                minMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM reserved for it.
                                maxMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM that it cannot exceed.
                                externalLabels:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Added to each series that leaves the cluster.
                                kubeStateMetrics:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    minMemory:
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: RAM reserved for it.
                                  description: The exporter of Kubernetes object state.
                                prometheus:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    main:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        storage:
                                          x-kubernetes-preserve-unknown-fields: true
                                          description: Size of its disk, such as 10Gi.
                                      description: The primary server.
                                  description: Settings for each Prometheus server.
                                remoteWrite:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      name:
                                        type: string
                                        description: Tells this destination apart in Prometheus's logs and metrics.
                                      url:
                                        type: string
                                        description: Where samples are posted.
                                      remote_timeout:
                                        type: string
                                        description: How long one post may take, such as 30s.
                                      headers:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Sent with each post, one value per name.
                                      http_headers:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Sent with each post, with several values or sources per name.
                                      basic_auth:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          username:
                                            type: string
                                            description: The user, given inline.
                                          username_file:
                                            type: string
                                            description: Path of a file that holds the user.
                                          password:
                                            type: string
                                            description: The password, given inline.
                                          password_file:
                                            type: string
                                            description: Path of a file that holds the password.
                                        description: Signs in with a user and password.
                                      authorization:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          type:
                                            type: string
                                            description: Word before the token in the header, such as Bearer.
                                          credentials:
                                            type: string
                                            description: The token, given inline.
                                          credentials_file:
                                            type: string
                                            description: Path of a file that holds the token.
                                        description: Signs in with a token.
                                      oauth2:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Signs in with OAuth client credentials, in Prometheus's form.
                                      sigv4:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Signs posts for AWS, in Prometheus's form.
                                      azuread:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Signs in to Azure, in Prometheus's form.
                                      google_iam:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Signs in to Google Cloud, in Prometheus's form.
                                      tls_config:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Certificates and checks for the connection, in Prometheus's form.
                                      enable_http2:
                                        type: boolean
                                        description: Lets the connection use HTTP/2.
                                      follow_redirects:
                                        type: boolean
                                        description: Posts again to the new address after a 3xx answer.
                                      proxy_url:
                                        type: string
                                        description: Proxy that posts go through.
                                      no_proxy:
                                        type: string
                                        description: Hosts and ranges that bypass the proxy, separated by commas.
                                      proxy_from_environment:
                                        type: boolean
                                        description: Takes the proxy from HTTP_PROXY and related variables.
                                      proxy_connect_header:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Headers for the proxy itself, sent when the tunnel opens.
                                      send_exemplars:
                                        type: boolean
                                        description: Also forwards the trace references attached to samples.
                                      send_native_histograms:
                                        type: boolean
                                        description: Also forwards histograms in Prometheus's sparse form.
                                      write_relabel_configs:
                                        type: array
                                        items:
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        description: Rules that rewrite or drop series before they are sent.
                                      queue_config:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        description: Batching and retry tuning, in Prometheus's form.
                                  description: Further stores that get the samples.
                              description: The cluster's own Prometheus.
                            redis:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                minCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores reserved for each pod.
                                maxCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores at which a pod is throttled.
                                minMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM reserved for each pod.
                                maxMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM that a pod cannot exceed.
                                storage:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Size of its disk, such as 8Gi.
                              description: The single Redis that components use.
                            redisHa:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                minCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores reserved for each pod.
                                maxCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores at which a pod is throttled.
                                minMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM reserved for each pod.
                                maxMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM that a pod cannot exceed.
                                storage:
                                  type: number
                                  description: Size of each pod's disk, in GiB.
                              description: The replicated Redis that components use.
                            redisSentinel:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                minCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores reserved for each pod.
                                maxCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores at which a pod is throttled.
                                minMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM reserved for each pod.
                                maxMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM that a pod cannot exceed.
                                storage:
                                  type: number
                                  description: Size of each pod's disk, in GiB.
                              description: The watchers that fail the replicated Redis over.
                            tempoAgent:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                minCpu:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: Cores reserved for each instance.
                                minMemory:
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: RAM reserved for each instance.
                              description: The collector of traces.
                          description: "Sizing and options for those components; the default applies only if all of it is left out. Default: {\"actuator\":{\"minCpu\":\"50m\",\"maxCpu\":\"8001m\",\"minMemory\":\"200Mi\",\"maxMemory\":\"8000Mi\",\"logLevel\":\"info\",\"env\":{\"CACHE_PERIOD_DATA_SERVICE\":\"600\",\"LABEL_NODES\":\"false\"}},\"byok\":{\"noDefaultStorageClasses\":false},\"common\":{\"deploymentReplicas\":1,\"pdb\":{\"maxUnavailable\":1}},\"ingress\":{\"cpu\":\"50m\",\"memory\":\"200Mi\",\"targetPercent\":6000},\"istio\":{\"istiod\":{\"minCpu\":\"50m\",\"maxCpu\":\"8001m\",\"minMemory\":\"100Mi\",\"maxMemory\":\"8000Mi\",\"replicas\":2,\"pdb\":0},\"ingressgateway\":{\"replicas\":2,\"maxCpu\":\"1\",\"maxMemory\":\"1Gi\"},\"sidecar\":{\"minCpu\":\"0m\",\"minMemory\":\"200Mi\"}},\"juicefs\":{\"enabled\":false},\"logSplitter\":{\"minCpu\":\"1m\",\"maxCpu\":\"1000m\",\"minMemory\":\"10Mi\",\"maxMemory\":\"2000Mi\",\"memBufferSize\":\"128M\",\"perPodRate\":10000},\"longhorn\":{\"numberOfReplicas\":2},\"middlebox\":{\"enabled\":false,\"bandwidthAlertMbps\":650},\"monitoring\":{\"minMemory\":\"100Mi\",\"maxMemory\":\"20Gi\",\"externalLabels\":{},\"kubeStateMetrics\":{\"minMemory\":\"25Mi\"},\"prometheus\":{\"main\":{\"storage\":\"10Gi\"}},\"remoteWrite\":[]},\"redis\":{\"minCpu\":\"10m\",\"maxCpu\":\"2001m\",\"minMemory\":\"100Mi\",\"maxMemory\":\"1000Mi\",\"storage\":\"8Gi\"},\"redisHa\":{\"minCpu\":\"50m\",\"maxCpu\":\"2001m\",\"minMemory\":\"100Mi\",\"maxMemory\":\"1000Mi\",\"storage\":0},\"redisSentinel\":{\"minCpu\":\"10m\",\"maxCpu\":\"500m\",\"minMemory\":\"10Mi\",\"maxMemory\":\"400Mi\",\"storage\":0},\"tempoAgent\":{\"minCpu\":\"0m\",\"minMemory\":\"10Mi\"}}."
                      description: Turns the cluster into a location that runs workloads.
                  description: Software that the platform installs and keeps current.
              description: Version, nodes and add-ons.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gvcs.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: gvc
    plural: gvcs
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                staticPlacement:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    locationLinks:
                      type: array
                      items:
                        type: string
                      description: Locations chosen by name.
                    locationQuery:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        kind:
                          type: string
                          description: "Sort of resource to search among. One of: accessreport, agent, auditctx, certificategenerator, cloudaccount, command, dbcluster, deployment, domain, event, group, gvc, identity, image, imagesummary, ipset, location, memcachecluster, mk8s, org, permissions, policy, policymembership, quota, resource, resourcepolicy, sandboximage, secret, serviceaccount, spicedbcluster, task, tenant, user, volumeset, workload."
                        context:
                          x-kubernetes-preserve-unknown-fields: true
                          description: Scope that the server ran the search in.
                        fetch:
                          type: string
                          description: "Whether matches come back whole or as links. One of: items, links. Default: \"items\"."
                        spec:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            match:
                              type: string
                              description: "How many of the terms must hold. One of: all, any, none. Default: \"all\"."
                            terms:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  op:
                                    type: string
                                    description: "Comparison to make; exists and !exists take no value. One of: =, !=, >, >=, <, <=, ~, =~, contains, exists, !exists. Default: \"=\"."
                                  property:
                                    type: string
                                    description: Field of the resource to test, such as name.
                                  rel:
                                    type: string
                                    description: Relation to test, such as gvc.
                                  tag:
                                    type: string
                                    description: Key of the tag to test.
                                  value:
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: Right-hand side of the comparison.
                              description: Conditions, each on one tag, property or relation.
                            sort:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                by:
                                  type: string
                                  description: Field that decides the order.
                                order:
                                  type: string
                                  description: "Smallest first or largest first. One of: asc, desc. Default: \"asc\"."
                              description: Order of the matches.
                          description: The conditions to test.
                      description: Locations chosen by tag or property.
                    locationOptions:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          locationLink:
                            type: string
                            description: Where this entry applies.
                          routingTier:
                            type: number
                            description: Failover rank; a higher tier gets traffic only when all lower ones are down.
                          latencyOffsetMs:
                            type: number
                            description: Handicap in milliseconds when locations are compared; below zero attracts traffic.
                          latencyToleranceMs:
                            type: number
                            description: Milliseconds of latency past which DNS stops offering the location.
                      description: Biases DNS routing for or against single locations.
                  description: Where the workloads run.
                pullSecretLinks:
                  type: array
                  items:
                    type: string
                  description: Docker, ECR or GCP secrets for pulling private images; they need no policy.
                env:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name:
                        type: string
                        description: Name the process sees; the CPLN_ prefix is reserved.
                      value:
                        type: string
                        description: Literal text, or cpln://secret/NAME.KEY to read a secret at start-up.
                  description: Variables for each container that sets inheritEnv.
                domain:
                  type: string
                  description: Custom host name suffix; use a domain resource with gvcLink instead. Deprecated.
                endpointNamingFormat:
                  type: string
                  description: "Whether generated host names carry the org's prefix, as they do in new GVCs. One of: default, legacy, org."
                aliasWorkloadLink:
                  type: string
                  description: Workload that the alias host name points at, so that it fails over with that workload's health.
                loadBalancer:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    dedicated:
                      type: boolean
                      description: Runs a separate balancer per location, which domains need for TCP, extra ports and host matching.
                    ipSet:
                      type: string
                      description: Source of fixed public addresses; the IP set has to link back.
                    multiZone:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        enabled:
                          type: boolean
                          description: "Spreads replicas over the availability zones of each location. Default: false."
                      description: Protects the balancer against the loss of one zone.
                    trustedProxies:
                      type: number
                      description: "How many proxies in front are believed when reading the client address from X-Forwarded-For. Default: 0."
                    redirect:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        class:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            status401:
                              type: string
                              description: URL for unauthenticated clients, such as a login page; Envoy format strings are expanded.
                            status5xx:
                              type: string
                              description: URL shown in place of a server error.
                          description: Destinations by response status.
                      description: Sends clients elsewhere instead of showing an error.
                  description: How outside traffic enters the GVC.
                keda:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    enabled:
                      type: boolean
                      description: "Has to be on before a workload can scale on metric keda. Default: false."
                    identityLink:
                      type: string
                      description: Identity that KEDA reaches cloud and private event sources with.
                    secrets:
                      type: array
                      items:
                        type: string
                      description: Secrets that triggers may name in authenticationRef.
                  description: Event-driven scaling for the workloads inside.
                sidecar:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    envoy:
                      x-kubernetes-preserve-unknown-fields: true
                      description: Raw Envoy configuration added to the proxy beside each replica.
                  description: Changes to the proxy of each workload inside.
                tracing:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    sampling:
                      type: number
                      description: Percentage of requests that get a trace, kept to two decimals.
                    customTags:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: Extra attributes put on spans, by attribute name.
                    provider:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        controlplane:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: An empty object keeps traces in the platform's own store.
                        lightstep:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            endpoint:
                              type: string
                              description: Host and port that take the spans.
                            credentials:
                              type: string
                              description: Opaque secret with the access token.
                          description: Sends traces to Lightstep.
                        otel:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            endpoint:
                              type: string
                              description: Host and port of the collector.
                          description: Sends traces to an OpenTelemetry collector.
                      description: Where traces go; choose one.
                    lightstep:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        endpoint:
                          type: string
                          description: Host and port that take the spans.
                        credentials:
                          type: string
                          description: Opaque secret with the access token.
                      description: Same settings as provider.lightstep, outside the provider block.
                  description: Request tracing for this GVC, in place of the org's.
              description: Placement and settings for all workloads inside.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: identities.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: identity
    plural: identities
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: GVC
          type: string
          jsonPath: ".status.aileron.gvc"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            gvc:
              description: The GVC that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            aws:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                cloudAccountLink:
                  type: string
                  description: The AWS account to act in.
                policyRefs:
                  type: array
                  items:
                    type: string
                  description: IAM policies for a role made for this identity; AWS-managed ones start with aws::.
                roleName:
                  type: string
                  description: IAM role that already exists, used instead of making one.
                trustPolicy:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    Version:
                      type: string
                      description: "Edition of the IAM policy language. Default: \"2012-10-17\"."
                    Statement:
                      type: array
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                      description: IAM statements, handed to AWS unchanged.
                  description: IAM document that says who else may assume the role.
              description: Access to one AWS account; give policyRefs or roleName.
            gcp:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                cloudAccountLink:
                  type: string
                  description: The project to act in.
                scopes:
                  type: array
                  items:
                    type: string
                  description: "OAuth scopes that limit the tokens issued. Default: [\"https://www.googleapis.com/auth/cloud-platform\"]."
                serviceAccount:
                  type: string
                  description: Email of an account that already exists, used instead of making one.
                bindings:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      resource:
                        type: string
                        description: What the roles apply to, such as a bucket.
                      roles:
                        type: array
                        items:
                          type: string
                        description: IAM roles, such as roles/storage.objectViewer.
                      condition:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          title:
                            type: string
                            description: Short name that Google Cloud shows for it.
                          description:
                            type: string
                            description: What it is for.
                          expression:
                            type: string
                            description: The test, in the Common Expression Language.
                        description: Limits the grant to the requests that pass a test.
                  description: Grants for an account made for this identity.
              description: Access to one Google Cloud project; give bindings or serviceAccount.
            azure:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                cloudAccountLink:
                  type: string
                  description: The subscription to act in.
                roleAssignments:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      scope:
                        type: string
                        description: Azure resource path that the roles apply under.
                      roles:
                        type: array
                        items:
                          type: string
                        description: Azure role names, such as Reader.
                  description: Grants for the principal made for this identity.
              description: Access to one Azure subscription.
            ngs:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                cloudAccountLink:
                  type: string
                  description: The NATS account to connect to.
                pub:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    allow:
                      type: array
                      items:
                        type: string
                      description: NATS subjects permitted, with wildcards.
                    deny:
                      type: array
                      items:
                        type: string
                      description: NATS subjects refused even when allowed.
                  description: Where the workload may publish.
                sub:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    allow:
                      type: array
                      items:
                        type: string
                      description: NATS subjects permitted, with wildcards.
                    deny:
                      type: array
                      items:
                        type: string
                      description: NATS subjects refused even when allowed.
                  description: What the workload may subscribe to.
                resp:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    max:
                      type: number
                      description: "Replies per request; -1 lifts the limit. Default: 1."
                    ttl:
                      type: string
                      description: How long the right to reply lasts, such as 500ms or 2m.
                  description: Lets the workload answer requests on their reply subjects.
                subs:
                  type: number
                  description: "Subscriptions that one connection may hold; -1 lifts the limit. Default: -1."
                data:
                  type: number
                  description: "Byte allowance of one connection; -1 lifts the limit. Default: -1."
                payload:
                  type: number
                  description: "Largest message in bytes; -1 lifts the limit. Default: -1."
              description: Access to one NATS account on NGS.
            networkResources:
              type: array
              items:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  name:
                    type: string
                    description: Label or host name that the workload dials.
                  agentLink:
                    type: string
                    description: Agent inside the network where the hosts are.
                  IPs:
                    type: array
                    items:
                      type: string
                    description: Addresses of the hosts; not with FQDN.
                  FQDN:
                    type: string
                    description: Host name that the agent looks up; not with IPs.
                  resolverIP:
                    type: string
                    description: DNS server for that lookup, if not the agent's usual one.
                  ports:
                    type: array
                    items:
                      type: number
                    description: Ports that the tunnel carries.
              description: Private hosts reached through an agent.
            nativeNetworkResources:
              type: array
              items:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  name:
                    type: string
                    description: Label or host name that the workload dials.
                  FQDN:
                    type: string
                    description: Real host name of the service, for clients that check its certificate.
                  ports:
                    type: array
                    items:
                      type: number
                    description: Ports that the connection carries.
                  awsPrivateLink:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      endpointServiceName:
                        type: string
                        description: VPC endpoint service, starting with com.amazonaws.vpce.
                    description: Connects through AWS PrivateLink; not with gcpServiceConnect.
                  gcpServiceConnect:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      targetService:
                        type: string
                        description: Full resource path of the service attachment.
                    description: Connects through Private Service Connect; not with awsPrivateLink.
              description: Private services reached over the cloud's own network, with no agent.
            memcacheAccess:
              type: array
              items:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  clusterLink:
                    type: string
                    description: The memcachecluster resource to open up.
                  role:
                    type: string
                    description: "Level of access granted. One of: readWrite."
              description: Managed Memcached clusters that the workload may use.
            spicedbAccess:
              type: array
              items:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  clusterLink:
                    type: string
                    description: The spicedbcluster resource to open up.
                  role:
                    type: string
                    description: "Level of access granted. One of: checkPermission, read, write."
              description: Managed SpiceDB clusters that the workload may use.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: volumesets.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: volumeset
    plural: volumesets
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: GVC
          type: string
          jsonPath: ".status.aileron.gvc"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            gvc:
              description: The GVC that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                initialCapacity:
                  type: number
                  description: GB that a new volume starts with; high-throughput-ssd needs at least 200.
                fileSystemType:
                  type: string
                  description: "With ext4 and xfs each replica has its own volume; shared gives all one per location. One of: ext4, xfs, shared. Default: \"ext4\". Cannot change."
                performanceClass:
                  type: string
                  description: "Grade of disk, such as general-purpose-ssd; the shared file system always gets class shared. One of: general-purpose-ssd, high-throughput-ssd, shared. Cannot change."
                storageClassSuffix:
                  type: string
                  description: Picks a variant of the Kubernetes StorageClass on your own clusters.
                autoscaling:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    maxCapacity:
                      type: number
                      description: GB at which growth stops.
                    minFreePercentage:
                      type: number
                      description: A volume grows when less than this share of it is free.
                    scalingFactor:
                      type: number
                      description: Multiplies the size at each step.
                    predictive:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        enabled:
                          type: boolean
                          description: "Turns the forecast on. Default: false."
                        lookbackHours:
                          type: number
                          description: "Hours of past use that feed the forecast. Default: 24."
                        projectionHours:
                          type: number
                          description: "Hours ahead that the space has to last. Default: 6."
                        minDataPoints:
                          type: number
                          description: "With fewer samples than this, no forecast is made. Default: 10."
                        minGrowthRateGBPerHour:
                          type: number
                          description: "Slower growth than this is ignored. Default: 0.01."
                        scalingFactor:
                          type: number
                          description: Multiplier for forecast steps, if it should differ from the one above.
                      description: Grows ahead of need by extrapolating recent use.
                  description: Grows volumes as they fill.
                snapshots:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    schedule:
                      type: string
                      description: When to take them, as five cron fields with a single number for the minute.
                    retentionDuration:
                      type: string
                      description: How long each is kept, in days, hours or minutes, such as 7d.
                    createFinalSnapshot:
                      type: boolean
                      description: "Takes a last copy of a volume that is being deleted. Default: true."
                  description: Point-in-time copies; not for the shared file system.
                customEncryption:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    regions:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: One key per location, by a name such as aws-eu-west-1.
                  description: Encrypts volumes with your keys rather than the platform's.
                mountOptions:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    resources:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        minCpu:
                          x-kubernetes-preserve-unknown-fields: true
                          description: "Cores reserved for it. Default: \"500m\"."
                        maxCpu:
                          x-kubernetes-preserve-unknown-fields: true
                          description: "Cores at which it is throttled. Default: \"2000m\"."
                        minMemory:
                          x-kubernetes-preserve-unknown-fields: true
                          description: "RAM reserved for it. Default: \"1Gi\"."
                        maxMemory:
                          x-kubernetes-preserve-unknown-fields: true
                          description: "RAM that it cannot exceed. Default: \"2Gi\"."
                      description: Compute for the process that serves each mount.
                  description: Tuning for the shared file system.
              description: Size, speed and upkeep of the volumes.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: policies.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: policy
    plural: policies
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            targetKind:
              type: string
              description: "Sort of resource governed, which decides the permissions that exist. One of: accessreport, agent, auditctx, certificategenerator, cloudaccount, command, dbcluster, deployment, domain, event, group, gvc, identity, image, imagesummary, ipset, location, memcachecluster, mk8s, org, permissions, policy, policymembership, quota, resource, resourcepolicy, sandboximage, secret, serviceaccount, spicedbcluster, task, tenant, user, volumeset, workload. Cannot change."
            target:
              type: string
              description: "Covers every resource of that kind, now and later. One of: all."
            targetLinks:
              type: array
              items:
                type: string
              description: Covers these resources, which have to be of the target kind.
            targetQuery:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                kind:
                  type: string
                  description: "Sort of resource to search among. One of: accessreport, agent, auditctx, certificategenerator, cloudaccount, command, dbcluster, deployment, domain, event, group, gvc, identity, image, imagesummary, ipset, location, memcachecluster, mk8s, org, permissions, policy, policymembership, quota, resource, resourcepolicy, sandboximage, secret, serviceaccount, spicedbcluster, task, tenant, user, volumeset, workload."
                context:
                  x-kubernetes-preserve-unknown-fields: true
                  description: Scope that the server ran the search in.
                fetch:
                  type: string
                  description: "Whether matches come back whole or as links. One of: items, links. Default: \"items\"."
                spec:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    match:
                      type: string
                      description: "How many of the terms must hold. One of: all, any, none. Default: \"all\"."
                    terms:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          op:
                            type: string
                            description: "Comparison to make; exists and !exists take no value. One of: =, !=, >, >=, <, <=, ~, =~, contains, exists, !exists. Default: \"=\"."
                          property:
                            type: string
                            description: Field of the resource to test, such as name.
                          rel:
                            type: string
                            description: Relation to test, such as gvc.
                          tag:
                            type: string
                            description: Key of the tag to test.
                          value:
                            x-kubernetes-preserve-unknown-fields: true
                            description: Right-hand side of the comparison.
                      description: Conditions, each on one tag, property or relation.
                    sort:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        by:
                          type: string
                          description: Field that decides the order.
                        order:
                          type: string
                          description: "Smallest first or largest first. One of: asc, desc. Default: \"asc\"."
                      description: Order of the matches.
                  description: The conditions to test.
              description: Covers whatever matches, by tag or property.
            bindings:
              type: array
              items:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  permissions:
                    type: array
                    items:
                      type: string
                    description: Actions granted, such as view or reveal; manage implies all.
                  principalLinks:
                    type: array
                    items:
                      type: string
                    description: Who receives them; identity links have to include the GVC.
              description: Who may do what to the covered resources.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workloads.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: workload
    plural: workloads
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: GVC
          type: string
          jsonPath: ".status.aileron.gvc"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Endpoint
          type: string
          jsonPath: ".status.endpoint"
          priority: 1
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            gvc:
              description: The GVC that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                type:
                  type: string
                  description: "Execution model, which decides the scaling, port and storage options on offer. One of: serverless, standard, stateful, cron, vm. Default: \"serverless\". Cannot change."
                identityLink:
                  type: string
                  description: Identity in the same GVC that the replicas act as, for secrets and cloud access.
                containers:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name:
                        type: string
                        description: Unique in the workload; the prefixes cpln- and debugger- are reserved.
                      image:
                        type: string
                        description: Registry reference, or //image/NAME:TAG for the org's registry; a vm names its boot disk instead.
                      command:
                        type: string
                        description: Program to start instead of the image's ENTRYPOINT.
                      args:
                        type: array
                        items:
                          type: string
                        description: Words passed to the program instead of the image's CMD.
                      workingDir:
                        type: string
                        description: Absolute path that the program starts in.
                      env:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            name:
                              type: string
                              description: Name the process sees; the CPLN_ prefix is reserved.
                            value:
                              type: string
                              description: Literal text, or cpln://secret/NAME.KEY to read a secret at start-up.
                        description: Variables for this container, which win over the GVC's.
                      envFrom:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            secretRef:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                name:
                                  type: string
                                  description: Bare name of the secret.
                              description: A dictionary secret, each of whose keys becomes a variable.
                        description: Secrets whose keys all become variables.
                      inheritEnv:
                        type: boolean
                        description: "Also passes in the variables defined on the GVC. Default: false."
                      cpu:
                        x-kubernetes-preserve-unknown-fields: true
                        description: "Cores per replica, at least 25m; the ceiling under Capacity AI. Default: \"50m\"."
                      memory:
                        x-kubernetes-preserve-unknown-fields: true
                        description: "RAM per replica, at least 32Mi; the ceiling under Capacity AI. Default: \"128Mi\"."
                      minCpu:
                        x-kubernetes-preserve-unknown-fields: true
                        description: Floor that Capacity AI keeps the CPU reservation above.
                      minMemory:
                        x-kubernetes-preserve-unknown-fields: true
                        description: Floor that Capacity AI keeps the memory reservation above.
                      gpu:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          nvidia:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              model:
                                type: string
                                description: "Which card to attach. One of: t4, a10g."
                              quantity:
                                type: number
                                description: "Cards per replica; a10g allows only one. Default: 1."
                            description: Cards that the platform supplies.
                          custom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              resource:
                                type: string
                                description: Kubernetes extended resource to request, in vendor/device form.
                              runtimeClass:
                                type: string
                                description: Kubernetes RuntimeClass that gives access to the device.
                              quantity:
                                type: number
                                description: "Devices per replica. Default: 1."
                            description: Devices that your own cluster advertises.
                        description: Accelerators for each replica; choose nvidia or custom.
                      port:
                        type: number
                        description: A single HTTP port; use ports instead. Deprecated.
                      ports:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            number:
                              type: number
                              description: Must be unique among the workload's containers and not one the platform reserves.
                            protocol:
                              type: string
                              description: "What the proxy speaks to this port. One of: http, http2, grpc, tcp. Default: \"http\"."
                        description: Where the container listens; a serverless workload has exactly one.
                      readinessProbe:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          exec:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              command:
                                type: array
                                items:
                                  type: string
                                description: Program and arguments, with no shell around them.
                            description: Passes when a program in the container exits with 0.
                          grpc:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              port:
                                type: number
                                description: Container port of the gRPC server; the container's first gRPC port, or else its first, when left out.
                            description: Passes when the standard gRPC health service reports serving.
                          tcpSocket:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              port:
                                type: number
                                description: Container port to connect to; the container's first when left out.
                            description: Passes when a connection opens.
                          httpGet:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              path:
                                type: string
                                description: "URL path, with any query string. Default: \"/\"."
                              port:
                                type: number
                                description: Container port to call; the container's first when left out.
                              scheme:
                                type: string
                                description: "Whether the check uses TLS. One of: HTTP, HTTPS. Default: \"HTTP\"."
                              httpHeaders:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    name:
                                      type: string
                                      description: Part before the colon.
                                    value:
                                      type: string
                                      description: Part after the colon.
                                description: Sent with each check, for example to set Host.
                            description: Passes when a GET is answered with 2xx or 3xx.
                          periodSeconds:
                            type: number
                            description: "Seconds between checks. Default: 10."
                          timeoutSeconds:
                            type: number
                            description: "A check slower than this many seconds fails. Default: 1."
                          successThreshold:
                            type: number
                            description: "Passes in a row that end a failing state. Default: 1."
                          failureThreshold:
                            type: number
                            description: "Failures in a row that start a failing state. Default: 3."
                          initialDelaySeconds:
                            type: number
                            description: "Seconds from container start to the first check. Default: 10."
                        description: Check that holds traffic back from a replica until it passes.
                      livenessProbe:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          exec:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              command:
                                type: array
                                items:
                                  type: string
                                description: Program and arguments, with no shell around them.
                            description: Passes when a program in the container exits with 0.
                          grpc:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              port:
                                type: number
                                description: Container port of the gRPC server; the container's first gRPC port, or else its first, when left out.
                            description: Passes when the standard gRPC health service reports serving.
                          tcpSocket:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              port:
                                type: number
                                description: Container port to connect to; the container's first when left out.
                            description: Passes when a connection opens.
                          httpGet:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              path:
                                type: string
                                description: "URL path, with any query string. Default: \"/\"."
                              port:
                                type: number
                                description: Container port to call; the container's first when left out.
                              scheme:
                                type: string
                                description: "Whether the check uses TLS. One of: HTTP, HTTPS. Default: \"HTTP\"."
                              httpHeaders:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    name:
                                      type: string
                                      description: Part before the colon.
                                    value:
                                      type: string
                                      description: Part after the colon.
                                description: Sent with each check, for example to set Host.
                            description: Passes when a GET is answered with 2xx or 3xx.
                          periodSeconds:
                            type: number
                            description: "Seconds between checks. Default: 10."
                          timeoutSeconds:
                            type: number
                            description: "A check slower than this many seconds fails. Default: 1."
                          successThreshold:
                            type: number
                            description: "Passes in a row that end a failing state. Default: 1."
                          failureThreshold:
                            type: number
                            description: "Failures in a row that start a failing state. Default: 3."
                          initialDelaySeconds:
                            type: number
                            description: "Seconds from container start to the first check. Default: 60."
                        description: Check that restarts the container when it keeps failing.
                      lifecycle:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          postStart:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              exec:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  command:
                                    type: array
                                    items:
                                      type: string
                                    description: Program and arguments, with no shell around them.
                                description: Runs a program inside the container.
                            description: Runs as soon as the container exists, alongside its program.
                          preStop:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              exec:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  command:
                                    type: array
                                    items:
                                      type: string
                                    description: Program and arguments, with no shell around them.
                                description: Runs a program inside the container.
                            description: Runs ahead of the stop signal, within the grace period.
                        description: Commands tied to the container's start and end.
                      metrics:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          port:
                            type: number
                            description: Container port to scrape.
                          path:
                            type: string
                            description: "URL path to scrape. Default: \"/metrics\"."
                          dropMetrics:
                            type: array
                            items:
                              type: string
                            description: Regular expressions for series to discard.
                        description: Has the platform scrape the container's Prometheus endpoint.
                      volumes:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            uri:
                              type: string
                              description: "What to mount: a volume set, secret, bucket or scratch space."
                            path:
                              type: string
                              description: Absolute mount point; needed everywhere but on a vm, which refuses it.
                            recoveryPolicy:
                              type: string
                              description: "Whether a new replica reuses its predecessor's persistent volume or starts with a fresh one. One of: retain, recycle. Default: \"retain\"."
                            name:
                              type: string
                              description: Identifies the disk on a vm, where it is needed; other types refuse it.
                            bus:
                              type: string
                              description: "Controller that a vm sees the disk on. One of: virtio, sata, scsi."
                            bootOrder:
                              type: number
                              description: Rank among a vm's boot devices, lowest first.
                        description: Storage and secrets that appear as files; mount points may not nest.
                  description: Processes that make up one replica and share its network.
                defaultOptions:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    autoscaling:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        metric:
                          type: string
                          description: "Signal to scale on; left out, it is cpu or disabled on standard, disabled on vm and concurrency on other types. One of: concurrency, cpu, memory, rps, latency, keda, disabled."
                        target:
                          type: number
                          description: Level of the metric to hold per replica, a percentage for cpu and memory; not with multi or keda.
                        metricPercentile:
                          type: string
                          description: "Which point of the latency distribution is compared with the target. One of: p50, p75, p99."
                        multi:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              metric:
                                type: string
                                description: "Signal to watch; each may appear once. One of: cpu, memory, rps."
                              target:
                                type: number
                                description: "Level of this signal to hold per replica. Default: 95."
                          description: Several signals at once, in place of metric and target.
                        minScale:
                          type: number
                          description: "Fewest replicas per location; 0 needs serverless, keda or the tag cpln/kata. Default: 1."
                        maxScale:
                          type: number
                          description: "Most replicas per location. Default: 5."
                        scaleToZeroDelay:
                          type: number
                          description: "Idle seconds before the last replica stops. Default: 300."
                        maxConcurrency:
                          type: number
                          description: "Requests one replica may handle at once; 0 sets no limit. Default: 0."
                        keda:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            triggers:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  type:
                                    type: string
                                    description: Name of the KEDA scaler, such as redis or kafka.
                                  name:
                                    type: string
                                    description: Lets a formula refer to this trigger.
                                  metadata:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: Scaler settings, handed to KEDA unchanged.
                                  metricType:
                                    type: string
                                    description: "Whether the threshold is per replica, a total, or a percentage. One of: AverageValue, Value, Utilization."
                                  useCachedMetrics:
                                    type: boolean
                                    description: Reuses the last reading between polls to spare the source.
                                  authenticationRef:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      name:
                                        type: string
                                        description: Bare name of a secret that the GVC shares with KEDA.
                                    description: Credentials for the event source.
                              description: Event sources to watch.
                            pollingInterval:
                              type: number
                              description: Seconds between readings of each trigger.
                            cooldownPeriod:
                              type: number
                              description: Quiet seconds before scaling to zero.
                            initialCooldownPeriod:
                              type: number
                              description: Seconds after creation before the cooldown can begin.
                            fallback:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                failureThreshold:
                                  type: number
                                  description: Failed readings in a row that count as an outage.
                                replicas:
                                  type: number
                                  description: Replica count to use during the outage.
                                behavior:
                                  type: string
                                  description: "How to choose between that count and the present one. One of: static, currentReplicas, currentReplicasIfHigher, currentReplicasIfLower."
                              description: What to do while a trigger cannot be read.
                            advanced:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                scalingModifiers:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    formula:
                                      type: string
                                      description: Expression over trigger names that yields the signal.
                                    target:
                                      type: string
                                      description: Level of the signal to hold, as a number in a string.
                                    activationTarget:
                                      type: string
                                      description: Level of the signal that wakes the workload from zero.
                                    metricType:
                                      type: string
                                      description: "Whether the target is per replica, a total, or a percentage. One of: AverageValue, Value, Utilization."
                                  description: Merges the triggers into one computed signal.
                                horizontalPodAutoscalerConfig:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    behavior:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        scaleUp:
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            stabilizationWindowSeconds:
                                              type: number
                                              description: Seconds of past readings to weigh, which damps flapping.
                                            selectPolicy:
                                              type: string
                                              description: "Follows the policy that allows the most change or the least, or allows none. One of: Max, Min, Disabled."
                                            policies:
                                              type: array
                                              items:
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  type:
                                                    type: string
                                                    description: "Whether the value counts replicas or is a share of them. One of: Pods, Percent."
                                                  value:
                                                    type: number
                                                    description: Largest change in one period.
                                                  periodSeconds:
                                                    type: number
                                                    description: Length of that period.
                                              description: Steps that the count may take.
                                          description: Limits on adding replicas.
                                        scaleDown:
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            stabilizationWindowSeconds:
                                              type: number
                                              description: Seconds of past readings to weigh, which damps flapping.
                                            selectPolicy:
                                              type: string
                                              description: "Follows the policy that allows the most change or the least, or allows none. One of: Max, Min, Disabled."
                                            policies:
                                              type: array
                                              items:
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  type:
                                                    type: string
                                                    description: "Whether the value counts replicas or is a share of them. One of: Pods, Percent."
                                                  value:
                                                    type: number
                                                    description: Largest change in one period.
                                                  periodSeconds:
                                                    type: number
                                                    description: Length of that period.
                                              description: Steps that the count may take.
                                          description: Limits on removing replicas.
                                      description: Limits on how fast the replica count moves.
                                  description: Settings for the Kubernetes autoscaler that KEDA drives.
                              description: Less common KEDA settings.
                          description: Scaling on outside events, for metric keda in a GVC that enables it.
                      description: How the replica count follows load; it has no effect on cron workloads.
                    capacityAI:
                      type: boolean
                      description: Fits CPU and memory reservations to past use; off by default on stateful and vm, and when scaling on cpu or multi.
                    capacityAIUpdateMinutes:
                      type: number
                      description: Least time, in minutes, between two resizes by Capacity AI.
                    timeoutSeconds:
                      type: number
                      description: "Seconds a request may take; at most 600 on a serverless workload. Default: 5."
                    debug:
                      type: boolean
                      description: "Lets callers ask for diagnostic response headers by sending x-cpln-debug. Default: false."
                    suspend:
                      type: boolean
                      description: "Stops all replicas and keeps the configuration. Default: false."
                    spot:
                      type: boolean
                      description: Asked for cheaper nodes that can be taken away; the server drops it. Deprecated.
                    multiZone:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        enabled:
                          type: boolean
                          description: "Spreads replicas over the availability zones of each location. Default: false."
                      description: Protection against the loss of one zone.
                  description: Scaling and request settings for locations without their own.
                localOptions:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      location:
                        type: string
                        description: Where this entry applies.
                      autoscaling:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          metric:
                            type: string
                            description: "Signal to scale on; left out, it is cpu or disabled on standard, disabled on vm and concurrency on other types. One of: concurrency, cpu, memory, rps, latency, keda, disabled."
                          target:
                            type: number
                            description: Level of the metric to hold per replica, a percentage for cpu and memory; not with multi or keda.
                          metricPercentile:
                            type: string
                            description: "Which point of the latency distribution is compared with the target. One of: p50, p75, p99."
                          multi:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                metric:
                                  type: string
                                  description: "Signal to watch; each may appear once. One of: cpu, memory, rps."
                                target:
                                  type: number
                                  description: "Level of this signal to hold per replica. Default: 95."
                            description: Several signals at once, in place of metric and target.
                          minScale:
                            type: number
                            description: "Fewest replicas per location; 0 needs serverless, keda or the tag cpln/kata. Default: 1."
                          maxScale:
                            type: number
                            description: "Most replicas per location. Default: 5."
                          scaleToZeroDelay:
                            type: number
                            description: "Idle seconds before the last replica stops. Default: 300."
                          maxConcurrency:
                            type: number
                            description: "Requests one replica may handle at once; 0 sets no limit. Default: 0."
                          keda:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              triggers:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    type:
                                      type: string
                                      description: Name of the KEDA scaler, such as redis or kafka.
                                    name:
                                      type: string
                                      description: Lets a formula refer to this trigger.
                                    metadata:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: Scaler settings, handed to KEDA unchanged.
                                    metricType:
                                      type: string
                                      description: "Whether the threshold is per replica, a total, or a percentage. One of: AverageValue, Value, Utilization."
                                    useCachedMetrics:
                                      type: boolean
                                      description: Reuses the last reading between polls to spare the source.
                                    authenticationRef:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        name:
                                          type: string
                                          description: Bare name of a secret that the GVC shares with KEDA.
                                      description: Credentials for the event source.
                                description: Event sources to watch.
                              pollingInterval:
                                type: number
                                description: Seconds between readings of each trigger.
                              cooldownPeriod:
                                type: number
                                description: Quiet seconds before scaling to zero.
                              initialCooldownPeriod:
                                type: number
                                description: Seconds after creation before the cooldown can begin.
                              fallback:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  failureThreshold:
                                    type: number
                                    description: Failed readings in a row that count as an outage.
                                  replicas:
                                    type: number
                                    description: Replica count to use during the outage.
                                  behavior:
                                    type: string
                                    description: "How to choose between that count and the present one. One of: static, currentReplicas, currentReplicasIfHigher, currentReplicasIfLower."
                                description: What to do while a trigger cannot be read.
                              advanced:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  scalingModifiers:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      formula:
                                        type: string
                                        description: Expression over trigger names that yields the signal.
                                      target:
                                        type: string
                                        description: Level of the signal to hold, as a number in a string.
                                      activationTarget:
                                        type: string
                                        description: Level of the signal that wakes the workload from zero.
                                      metricType:
                                        type: string
                                        description: "Whether the target is per replica, a total, or a percentage. One of: AverageValue, Value, Utilization."
                                    description: Merges the triggers into one computed signal.
                                  horizontalPodAutoscalerConfig:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      behavior:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          scaleUp:
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              stabilizationWindowSeconds:
                                                type: number
                                                description: Seconds of past readings to weigh, which damps flapping.
                                              selectPolicy:
                                                type: string
                                                description: "Follows the policy that allows the most change or the least, or allows none. One of: Max, Min, Disabled."
                                              policies:
                                                type: array
                                                items:
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    type:
                                                      type: string
                                                      description: "Whether the value counts replicas or is a share of them. One of: Pods, Percent."
                                                    value:
                                                      type: number
                                                      description: Largest change in one period.
                                                    periodSeconds:
                                                      type: number
                                                      description: Length of that period.
                                                description: Steps that the count may take.
                                            description: Limits on adding replicas.
                                          scaleDown:
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              stabilizationWindowSeconds:
                                                type: number
                                                description: Seconds of past readings to weigh, which damps flapping.
                                              selectPolicy:
                                                type: string
                                                description: "Follows the policy that allows the most change or the least, or allows none. One of: Max, Min, Disabled."
                                              policies:
                                                type: array
                                                items:
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    type:
                                                      type: string
                                                      description: "Whether the value counts replicas or is a share of them. One of: Pods, Percent."
                                                    value:
                                                      type: number
                                                      description: Largest change in one period.
                                                    periodSeconds:
                                                      type: number
                                                      description: Length of that period.
                                                description: Steps that the count may take.
                                            description: Limits on removing replicas.
                                        description: Limits on how fast the replica count moves.
                                    description: Settings for the Kubernetes autoscaler that KEDA drives.
                                description: Less common KEDA settings.
                            description: Scaling on outside events, for metric keda in a GVC that enables it.
                        description: How the replica count follows load; it has no effect on cron workloads.
                      capacityAI:
                        type: boolean
                        description: Fits CPU and memory reservations to past use; off by default on stateful and vm, and when scaling on cpu or multi.
                      capacityAIUpdateMinutes:
                        type: number
                        description: Least time, in minutes, between two resizes by Capacity AI.
                      timeoutSeconds:
                        type: number
                        description: "Seconds a request may take; at most 600 on a serverless workload. Default: 5."
                      debug:
                        type: boolean
                        description: "Lets callers ask for diagnostic response headers by sending x-cpln-debug. Default: false."
                      suspend:
                        type: boolean
                        description: "Stops all replicas and keeps the configuration. Default: false."
                      spot:
                        type: boolean
                        description: Asked for cheaper nodes that can be taken away; the server drops it. Deprecated.
                      multiZone:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          enabled:
                            type: boolean
                            description: "Spreads replicas over the availability zones of each location. Default: false."
                        description: Protection against the loss of one zone.
                  description: Settings that replace all of defaultOptions in single locations; what an entry leaves out gets the platform's default.
                firewallConfig:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    external:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        inboundAllowCIDR:
                          type: array
                          items:
                            type: string
                          description: Client addresses or ranges let in; 0.0.0.0/0 makes the workload public.
                        inboundBlockedCIDR:
                          type: array
                          items:
                            type: string
                          description: Client addresses or ranges refused even when allowed above.
                        outboundAllowCIDR:
                          type: array
                          items:
                            type: string
                          description: Addresses or ranges that replicas may call.
                        outboundBlockedCIDR:
                          type: array
                          items:
                            type: string
                          description: Destinations refused even when allowed above.
                        outboundAllowHostname:
                          type: array
                          items:
                            type: string
                          description: Lower-case host names that replicas may call, each with at most one leading wildcard.
                        outboundAllowPort:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              number:
                                type: number
                                description: Destination port; the platform's reserved ports are refused.
                              protocol:
                                type: string
                                description: "What is spoken on that port. One of: http, https, tcp. Default: \"tcp\"."
                          description: Limits outbound calls to these ports, replacing the standard ones.
                        http:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            inboundHeaderFilter:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  key:
                                    type: string
                                    description: Name of the header to test.
                                  allowedValues:
                                    type: array
                                    items:
                                      type: string
                                    description: RE2 patterns, one of which has to match; not with blockedValues.
                                  blockedValues:
                                    type: array
                                    items:
                                      type: string
                                    description: RE2 patterns, none of which may match; not with allowedValues.
                              description: Admits or refuses requests by their headers; the server keeps one filter for each header.
                          description: Rules that look inside HTTP requests.
                      description: Rules for traffic from and to the internet.
                    internal:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        inboundAllowType:
                          type: string
                          description: "Which workloads may call this one. One of: none, same-gvc, same-org, workload-list. Default: \"none\"."
                        inboundAllowWorkload:
                          type: array
                          items:
                            type: string
                          description: Callers admitted one by one; each link should include the GVC.
                      description: Rules for calls from other workloads.
                  description: Traffic to let in and out; whatever is not listed is denied.
                job:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    schedule:
                      type: string
                      description: Start times, as five cron fields of numbers; names and macros are refused.
                    concurrencyPolicy:
                      type: string
                      description: "If a run is due while one is active: skip it, stop the old one, or run both. One of: Forbid, Replace, Allow. Default: \"Forbid\"."
                    historyLimit:
                      type: number
                      description: "How many finished runs stay visible. Default: 5."
                    restartPolicy:
                      type: string
                      description: "Whether a container that fails is started again. One of: Never, OnFailure."
                    activeDeadlineSeconds:
                      type: number
                      description: Seconds after which an unfinished run is stopped.
                  description: When and how a cron workload runs.
                loadBalancer:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    direct:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        enabled:
                          type: boolean
                          description: False takes the balancer down and keeps its settings.
                        ipSet:
                          type: string
                          description: Source of fixed public addresses; the IP set has to link back.
                        ports:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              externalPort:
                                type: number
                                description: What clients connect to.
                              protocol:
                                type: string
                                description: "Transport to forward. One of: TCP, UDP."
                              containerPort:
                                type: number
                                description: Where in the replica the traffic ends up.
                              scheme:
                                type: string
                                description: "Affects only how the endpoint's URL is displayed. One of: http, https, tcp, ws, wss."
                          description: Public ports and where each leads.
                      description: A TCP or UDP balancer of the workload's own in each location.
                    geoLocation:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        enabled:
                          type: boolean
                          description: "Sets the headers below, overwriting any that the client sent. Default: false."
                        headers:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            asn:
                              type: string
                              description: Header for the client's autonomous system number.
                            city:
                              type: string
                              description: Header for the client's city.
                            country:
                              type: string
                              description: Header for the client's country.
                            region:
                              type: string
                              description: Header for the client's state or province.
                          description: Which request header carries each fact.
                      description: Tells the workload where each HTTP client is.
                    replicaDirect:
                      type: boolean
                      description: "Makes stateful replicas addressable one by one, each under its own host name. Default: false."
                  description: Ways for traffic to arrive beyond the standard endpoint.
                requestRetryPolicy:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    attempts:
                      type: number
                      description: "Extra tries after the first; 0 turns retries off. Default: 2."
                    retryOn:
                      type: array
                      items:
                        type: string
                      description: "Envoy names of the failures worth another try. Default: [\"connect-failure\",\"refused-stream\",\"unavailable\",\"cancelled\",\"resource-exhausted\",\"retriable-status-codes\"]."
                  description: How the proxy repeats requests that fail.
                rolloutOptions:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    minReadySeconds:
                      type: number
                      description: "Seconds a new replica has to stay up before the rollout counts it. Default: 0."
                    maxUnavailableReplicas:
                      x-kubernetes-preserve-unknown-fields: true
                      description: How far capacity may dip, as a count or a percentage; dropped on stateful workloads.
                    maxSurgeReplicas:
                      x-kubernetes-preserve-unknown-fields: true
                      description: How far capacity may overshoot, as a count or a percentage; dropped on a vm.
                    scalingPolicy:
                      type: string
                      description: "Whether replicas start one after another or all at once; dropped on a vm. One of: OrderedReady, Parallel. Default: \"OrderedReady\"."
                    terminationGracePeriodSeconds:
                      type: number
                      description: "Seconds to shut down before being killed; over 900 needs the tag cpln/relaxGracePeriodMax. Default: 90."
                    rolloutOnReferenceChange:
                      type: boolean
                      description: Rolls out again when a resource that the workload refers to changes; dropped on a vm.
                  description: Pace at which new replicas replace old ones.
                disruptionBudget:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    minAvailable:
                      x-kubernetes-preserve-unknown-fields: true
                      description: Replicas that have to stay up, as a whole count or percentage.
                    maxUnavailable:
                      x-kubernetes-preserve-unknown-fields: true
                      description: Replicas that may be down together, as a whole count or percentage.
                  description: How many replicas the upkeep of nodes may take away at once.
                networking:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    internal:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        routing:
                          type: string
                          description: "Whether they go to the endpoint of one location or to that of the whole GVC. One of: locationEndpoint, gvcEndpoint."
                      description: Calls from other workloads.
                  description: How traffic finds the workload.
                securityOptions:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    filesystemGroupId:
                      type: number
                      description: GID that owns the files on volumes.
                    runAsUser:
                      type: number
                      description: UID that overrides the image's user; 1337 bypasses the mesh and the firewall.
                  description: Unix identities inside the replica.
                sidecar:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    envoy:
                      x-kubernetes-preserve-unknown-fields: true
                      description: Raw Envoy configuration added to the proxy beside each replica.
                  description: Changes to the proxy that fronts each replica.
                supportDynamicTags:
                  type: boolean
                  description: "Rolls out again whenever an image tag moves to a new digest. Default: false."
                extras:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    affinity:
                      x-kubernetes-preserve-unknown-fields: true
                      description: Passed unchanged to the pod's field of this name.
                    tolerations:
                      type: array
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                      description: Node taints that the pods accept, in Kubernetes form.
                    topologySpreadConstraints:
                      type: array
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                      description: How evenly pods spread over nodes or zones, in Kubernetes form.
                    schedulerName:
                      type: string
                      description: Scheduler that places the pods instead of the cluster's usual one.
                    metadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        labels:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: Kubernetes labels to put on each pod.
                      description: Additions to the pods' own metadata.
                  description: Kubernetes scheduling settings, for locations on your own clusters.
                vm:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    bootDisk:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        source:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            oci:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                image:
                                  type: string
                                  description: Image packaged as a KubeVirt containerDisk.
                              description: Takes the disk from a container registry.
                            http:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                url:
                                  type: string
                                  description: HTTP or HTTPS address of the disk file.
                                checksum:
                                  type: string
                                  description: Digest that the download has to match, prefixed with its algorithm.
                              description: Downloads the disk.
                          description: "Where its contents come from: oci or http."
                        persist:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            volumeSet:
                              type: string
                              description: Volume set that stores the disks, as cpln://volumeset/NAME.
                          description: Keeps each replica's disk across restarts.
                        bus:
                          type: string
                          description: "Controller that the guest sees the disk on. One of: virtio, sata, scsi. Default: \"virtio\"."
                        bootOrder:
                          type: number
                          description: "Rank among the boot devices, lowest first. Default: 1."
                      description: The disk that holds the operating system.
                    cpu:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        sockets:
                          type: number
                          description: How many processor packages to emulate.
                        threads:
                          type: number
                          description: Hardware threads on each core.
                      description: Processor layout; the core count follows from the first container's cpu.
                    firmware:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        bootloader:
                          type: string
                          description: "Has to suit the way the disk is partitioned. One of: bios, efi. Default: \"efi\"."
                        secureBoot:
                          type: boolean
                          description: "Signature checks at boot, which the platform does not support yet. Default: false."
                        uuid:
                          type: string
                          description: Pins the machine's UUID, which is otherwise generated.
                        serial:
                          type: string
                          description: Serial number that tools like dmidecode show.
                        smbios:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            manufacturer:
                              type: string
                              description: Vendor that the guest sees.
                            product:
                              type: string
                              description: Model that the guest sees.
                            version:
                              type: string
                              description: Model revision that the guest sees.
                            sku:
                              type: string
                              description: Stock number that the guest sees.
                            family:
                              type: string
                              description: Product line that the guest sees.
                          description: Hardware identity that tools like dmidecode show.
                      description: How the machine boots and identifies itself.
                    guestOS:
                      type: string
                      description: "Decides which set-up scripts the platform injects. One of: linux, windows. Default: \"linux\"."
                    networks:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          name:
                            type: string
                            description: "Label of the card in the machine's definition. Default: \"default\"."
                      description: "Network cards; only one is possible. Default: [{\"name\":\"default\"}]."
                    cloudInit:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        userData:
                          type: string
                          description: User data as plain text; it is stored unencrypted, so keep credentials out.
                        userDataBase64:
                          type: string
                          description: User data in base64, also stored unencrypted.
                        userDataSecret:
                          type: string
                          description: Secret that has the user data under userdata or user-data.
                        sshPublicKeySecrets:
                          type: array
                          items:
                            type: string
                          description: Secrets with public keys to authorise at first boot.
                      description: First-boot configuration; give the user data in one of the three forms.
                    accessCredentials:
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          sshPublicKeySecret:
                            type: string
                            description: Secret with the public keys to authorise.
                          users:
                            type: array
                            items:
                              type: string
                            description: Guest accounts that receive the keys.
                          deliveryMethod:
                            type: string
                            description: "Whether keys arrive through the guest's agent or on an attached drive. One of: qemuGuestAgent, configDrive. Default: \"qemuGuestAgent\"."
                      description: SSH keys for named accounts in the guest.
                    runStrategy:
                      type: string
                      description: "When the machine is powered on; Halted leaves it off. One of: Always, RerunOnFailure, Manual, Halted. Default: \"Always\"."
                    clock:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        timezone:
                          type: string
                          description: "Zone that the clock runs in, such as Europe/Paris. Default: \"UTC\"."
                      description: The guest's hardware clock.
                    hostname:
                      type: string
                      description: What the guest calls itself.
                    subdomain:
                      type: string
                      description: DNS label that follows the host name in the guest's full name.
                  description: Virtual hardware and guest set-up; needed for type vm and refused for the rest.
                sandbox:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    type:
                      type: string
                      description: "A machine with an editor for a person, or one with an API for agents. One of: dev, worker. Default: \"dev\"."
                    ide:
                      type: string
                      description: "How the developer connects; dropped on a worker. One of: vscode, cursor, ssh, browser."
                    token:
                      type: string
                      description: Guards a worker's API; the server makes one up if a new worker has none.
                    volume:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        initialCapacity:
                          type: number
                          description: "GB that it is created with. Default: 20."
                      description: The volume set that holds the home folder.
                    appPort:
                      type: number
                      description: "Where the developer's own program listens. Default: 8080."
                    scaleToZeroDelay:
                      type: number
                      description: "Idle seconds before the machine stops. Default: 300."
                    scaling:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        maxSessions:
                          type: number
                          description: "Sessions that one worker holds at once. Default: 20."
                        minWorkers:
                          type: number
                          description: "Fewest workers in the pool. Default: 1."
                        maxWorkers:
                          type: number
                          description: "Most workers in the pool. Default: 10."
                        idleDeleteDelay:
                          type: number
                          description: "Idle seconds before a spare worker is deleted. Default: 3600."
                      description: Size of a pool of workers.
                    password:
                      type: string
                      description: Guarded the editor, which now asks for a sign-in; the server drops it. Deprecated.
                    ttl:
                      type: string
                      description: Limited the machine's life; the server drops it. Deprecated.
                  description: Makes it a hosted machine for a developer or an agent, with a home volume that the server creates.
              description: What to run and how.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ipsets.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: ipset
    plural: ipsets
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                link:
                  type: string
                  description: Owner of the load balancer that takes the addresses, which has to link back.
                locations:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name:
                        type: string
                        description: Where to reserve it, as a link rather than a bare name.
                      retentionPolicy:
                        type: string
                        description: "Whether an address out of use stays reserved or is given up. One of: keep, free."
                  description: One address is reserved in each.
              description: Where addresses are reserved and who uses them.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: certificategenerators.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: certificategenerator
    plural: certificategenerators
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                provider:
                  type: string
                  description: "Protocol that the authority speaks; acme is the only one. One of: acme. Cannot change."
                acme:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    server:
                      type: string
                      description: Address of the authority's directory. Cannot change.
                    email:
                      type: string
                      description: Where the authority sends its notices.
                    externalAccountBinding:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        keyId:
                          type: string
                          description: Identifier that the authority gave you.
                        secretLink:
                          type: string
                          description: Opaque secret with the HMAC key for that identifier.
                      description: Ties the account to one that you already have there.
                    challenge:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        http01:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          description: An empty object answers over HTTP, which rules out wildcard certificates. Cannot change.
                        dns01:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            provider:
                              type: string
                              description: "Who hosts the record; with cpln you point _acme-challenge at the platform. One of: cpln, route53, cloudDns, azureDns, cloudflare. Default: \"cpln\"."
                            route53:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                region:
                                  type: string
                                  description: AWS region to call.
                                hostedZoneId:
                                  type: string
                                  description: Zone to write in, if not the one that the domain's name leads to.
                                secretLink:
                                  type: string
                                  description: Secret of type aws that may change records.
                              description: A zone in Amazon Route 53.
                            cloudDns:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                project:
                                  type: string
                                  description: Google project that owns the zone.
                                secretLink:
                                  type: string
                                  description: Secret of type gcp that may change records.
                              description: A zone in Google Cloud DNS.
                            azureDns:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                resourceGroupName:
                                  type: string
                                  description: Resource group that owns the zone.
                                hostedZoneName:
                                  type: string
                                  description: Zone to write in, if not the one that the domain's name leads to.
                                secretLink:
                                  type: string
                                  description: Secret of type azure-sdk that may change records.
                              description: A zone in Azure DNS.
                            cloudflare:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                secretLink:
                                  type: string
                                  description: Opaque secret with an API token that may change records.
                              description: A zone at Cloudflare.
                          description: Answers with a TXT record.
                      description: How control of a name is proved; the choice cannot change.
                  description: The account at an ACME authority.
              description: Who issues the certificates, and how a domain proves itself.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: domains.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: domain
    plural: domains
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
        - name: Grant
          type: string
          jsonPath: ".status.aileron.providerConfig"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A Control Plane resource, kept as written.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            description:
              type: string
              description: Free text for people; the server copies the name here when it is left out.
            tags:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              description: Labels that queries select on; keys under cpln/ can switch platform behaviour.
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                dnsMode:
                  type: string
                  description: "Whether you keep the DNS records or delegate the zone; left out, it is ns with gvcLink. One of: cname, ns."
                certChallengeType:
                  type: string
                  description: "How ownership is proved when a certificate is issued; ns mode excludes http01. One of: http01, dns01."
                certificateGeneratorLink:
                  type: string
                  description: Issues the certificates, in place of the platform's own authority.
                gvcLink:
                  type: string
                  description: Gives each workload of this GVC a subdomain; not with routes or workloadLink.
                workloadLink:
                  type: string
                  description: Gives each replica of this stateful workload a subdomain.
                acceptAllHosts:
                  type: boolean
                  description: "Serves requests whatever their Host header; needs a dedicated load balancer. Default: false."
                acceptAllSubdomains:
                  type: boolean
                  description: "Also serves names below this one; not with acceptAllHosts. Default: false."
                ports:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      number:
                        type: number
                        description: "Anything but 80 and 443 needs a dedicated load balancer. Default: 443."
                      protocol:
                        type: string
                        description: "What clients speak; tcp needs a dedicated load balancer. One of: http, http2, tcp. Default: \"http2\"."
                      routes:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            prefix:
                              type: string
                              description: Start of the paths to match; not with regex, and the root when both are left out.
                            regex:
                              type: string
                              description: RE2 pattern for the paths to match; not with prefix.
                            caseInsensitive:
                              type: boolean
                              description: Matches the prefix in any letter case; a regex takes the flag (?i) instead.
                            replacePrefix:
                              type: string
                              description: What the workload sees in place of the matched prefix.
                            hostPrefix:
                              type: string
                              description: Start of the host names to match; needs acceptAllHosts or acceptAllSubdomains.
                            hostRegex:
                              type: string
                              description: RE2 pattern for the host names to match; not with hostPrefix.
                            workloadLink:
                              type: string
                              description: Who serves the matching requests.
                            port:
                              type: number
                              description: Which of the workload's ports gets them.
                            replica:
                              type: number
                              description: Index, from 0, of the one stateful replica that serves the route.
                            headers:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                request:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    set:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      description: Values by header name, replacing any that the client sent.
                                  description: Changes to what the workload receives.
                              description: Header changes made on the way through.
                            canaries:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  workloadLink:
                                    type: string
                                    description: Who serves this share.
                                  port:
                                    type: number
                                    description: Which of its ports to use, if not the first.
                                  weight:
                                    type: number
                                    description: Size of the share in percent; 0 pauses the canary.
                              description: Workloads that take over a share of the requests, 100 percent at most in total.
                            mirror:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  workloadLink:
                                    type: string
                                    description: Who receives the copies.
                                  port:
                                    type: number
                                    description: Which of its ports to use, if not the first.
                                  percent:
                                    type: number
                                    description: Share of the requests to copy.
                              description: Workloads that get copies of requests, and whose answers are discarded.
                        description: Which workload gets which requests, all in one GVC; over 150 needs the tag cpln/routeLimitOverride.
                      cors:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          allowOrigins:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                exact:
                                  type: string
                                  description: One origin, with its scheme; not with regex.
                                regex:
                                  type: string
                                  description: RE2 pattern for origins; not with exact.
                            description: Sites whose pages may call this domain.
                          allowMethods:
                            type: array
                            items:
                              type: string
                            description: HTTP verbs that those pages may use.
                          allowHeaders:
                            type: array
                            items:
                              type: string
                            description: Request headers that those pages may send.
                          exposeHeaders:
                            type: array
                            items:
                              type: string
                            description: Response headers that those pages may read.
                          allowCredentials:
                            type: boolean
                            description: Lets browsers include cookies and authorisation.
                          maxAge:
                            type: string
                            description: How long a browser may cache the preflight answer.
                        description: Answers browsers' cross-origin checks for the workloads.
                      tls:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          minProtocolVersion:
                            type: string
                            description: "Clients that offer only older versions are refused. One of: TLSV1_0, TLSV1_1, TLSV1_2, TLSV1_3. Default: \"TLSV1_2\"."
                          cipherSuites:
                            type: array
                            items:
                              type: string
                            description: "Ciphers that a handshake may settle on. One of: ECDHE-ECDSA-AES256-GCM-SHA384, ECDHE-ECDSA-CHACHA20-POLY1305, ECDHE-ECDSA-AES128-GCM-SHA256, ECDHE-RSA-AES256-GCM-SHA384, ECDHE-RSA-CHACHA20-POLY1305, ECDHE-RSA-AES128-GCM-SHA256, AES256-GCM-SHA384, AES128-GCM-SHA256, TLS_RSA_WITH_AES_256_GCM_SHA384, TLS_RSA_WITH_AES_128_GCM_SHA256, TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, TLS_CHACHA20_POLY1305_SHA256, TLS_AES_256_GCM_SHA384, TLS_AES_128_GCM_SHA256, DES-CBC3-SHA, ECDHE-RSA-AES128-SHA, ECDHE-RSA-AES256-SHA, AES128-SHA, AES256-SHA."
                          serverCertificate:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              secretLink:
                                type: string
                                description: Secret with the certificate and its key in PEM.
                            description: Your own certificate, in place of an issued one.
                          clientCertificate:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              secretLink:
                                type: string
                                description: Secret with the authority, in PEM, that client certificates are checked against.
                            description: Asks clients for a certificate and passes its details on to the workload.
                        description: Encryption on this listener; port 443 usually gains the block when it is left out.
                  description: Public listeners, each with its own routes.
              description: How the name resolves and where its requests go.
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deployments.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: deployment
    plural: deployments
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A workload in one location. Read-only.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deploymentversions.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: deploymentversion
    plural: deploymentversions
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: One version of a deployment. Read-only.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: jobexecutionstatuses.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: jobexecutionstatus
    plural: jobexecutionstatuses
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: One run of a cron workload. Read-only.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: containerstatuses.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: containerstatus
    plural: containerstatuses
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: One container of a version or a run. Read-only.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: volumesetstatuslocations.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: volumesetstatuslocation
    plural: volumesetstatuslocations
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A volume set in one location. Read-only.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: persistentvolumestatuses.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: persistentvolumestatus
    plural: persistentvolumestatuses
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: One volume of a volume set. Read-only.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: images.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: image
    plural: images
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: An image in the org's registry. The operator does not act on it.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: users.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: cpln.io
  scope: Namespaced
  names:
    kind: user
    plural: users
    categories:
      - cpln
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Org
          type: string
          jsonPath: ".org"
          priority: 0
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: A member of the org. The operator does not act on it.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            org:
              description: The org that it is in.
              type: string
            status:
              description: How the last reconcile went, beside the platform's own status fields.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                observedGeneration:
                  description: The generation that this describes; -1 before the first.
                  type: integer
                phase:
                  description: Ready, Pending, Unhealthy or Suspended.
                  type: string
                conditions:
                  description: Ready, with Reconciling or Stalled while it is false.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                operator:
                  description: The same news in the upstream operator's fields.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                aileron:
                  description: What the operator remembers of the remote resource.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: guardrails.aileron.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: aileron.cpln.io
  scope: Cluster
  names:
    kind: Guardrail
    plural: guardrails
    categories:
      - aileron
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Violations
          type: integer
          jsonPath: ".status.violations"
        - name: Excepted
          type: integer
          jsonPath: ".status.excepted"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: Conditions that Control Plane resources must meet.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              description: What it does.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                action:
                  description: "What becomes of a resource that fails: deny (the default), warn or audit."
                  type: string
                matchConditions:
                  description: It passes over a resource for which one of these is false. Otherwise one that fails is a violation.
                  type: array
                  items:
                    description: One match condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name:
                        description: What messages call it.
                        type: string
                      expression:
                        description: CEL that is true for a resource that is to be checked.
                        type: string
                variables:
                  description: Values for the validations, each computed when it is first read.
                  type: array
                  items:
                    description: One variable.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name:
                        description: It is read as `variables.NAME`.
                        type: string
                      expression:
                        description: CEL that gives its value. It may read the variables before it.
                        type: string
                exceptions:
                  description: Resources that may fail it for a time. Their findings are only recorded.
                  type: array
                  items:
                    description: One exception.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      match:
                        description: The resources that it is for.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          kinds:
                            description: Kinds, such as workload.
                            type: array
                            nullable: true
                            items:
                              x-kubernetes-preserve-unknown-fields: true
                          names:
                            description: Names in the API.
                            type: array
                            nullable: true
                            items:
                              x-kubernetes-preserve-unknown-fields: true
                          orgs:
                            description: Orgs.
                            type: array
                            nullable: true
                            items:
                              x-kubernetes-preserve-unknown-fields: true
                          gvcs:
                            description: GVCs. A GVC is in itself.
                            type: array
                            nullable: true
                            items:
                              x-kubernetes-preserve-unknown-fields: true
                          namespaces:
                            description: The namespaces of objects.
                            type: array
                            nullable: true
                            items:
                              x-kubernetes-preserve-unknown-fields: true
                          tags:
                            description: Tags, each with a value or a list of them.
                            type: object
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                      reason:
                        description: Why they are let through.
                        type: string
                      expires:
                        description: "When it ends: a date such as 2030-01-31, or a time in UTC."
                        type: string
                validations:
                  description: Conditions that must all hold.
                  type: array
                  items:
                    description: One condition.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      expression:
                        description: CEL that is true for a resource that passes. It sees `object`, `context` and `variables`.
                        type: string
                      message:
                        description: What to say of a resource that fails.
                        type: string
                      messageExpression:
                        description: CEL that gives that text. If it fails, `message` is used.
                        type: string
                      path:
                        description: The field to point at, such as spec.containers.
                        type: string
                match:
                  description: The resources that it is about. Every field that is set must fit; `*` is a wildcard.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    kinds:
                      description: Kinds, such as workload.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    names:
                      description: Names in the API.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    orgs:
                      description: Orgs.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    gvcs:
                      description: GVCs. A GVC is in itself.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    namespaces:
                      description: The namespaces of objects.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    tags:
                      description: Tags, each with a value or a list of them.
                      type: object
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                exclude:
                  description: Those among them to leave out, in the same shape.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    kinds:
                      description: Kinds, such as workload.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    names:
                      description: Names in the API.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    orgs:
                      description: Orgs.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    gvcs:
                      description: GVCs. A GVC is in itself.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    namespaces:
                      description: The namespaces of objects.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    tags:
                      description: Tags, each with a value or a list of them.
                      type: object
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
            status:
              description: Whether it is in force, and whom it objects to.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                observedGeneration:
                  description: The generation that this describes.
                  type: integer
                violations:
                  description: How many objects it has a finding on.
                  type: integer
                excepted:
                  description: How many more an exception lets through.
                  type: integer
                violatingObjects:
                  description: The first of them.
                  type: array
                  items:
                    type: string
              default:
                observedGeneration: -1
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: plugins.aileron.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: aileron.cpln.io
  scope: Cluster
  names:
    kind: Plugin
    plural: plugins
    categories:
      - aileron
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Violations
          type: integer
          jsonPath: ".status.violations"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          description: WebAssembly that changes or checks Control Plane resources.
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              description: What it does.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                source:
                  description: Where the code is. Exactly one field is set.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    builtin:
                      description: The name of a bundled plugin.
                      type: string
                    path:
                      description: A file in the operator's plugin folder.
                      type: string
                    oci:
                      description: A reference that ends in @sha256:DIGEST.
                      type: string
                    configMap:
                      description: A ConfigMap in the operator's namespace.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        name:
                          description: Its name.
                          type: string
                        key:
                          description: A key of its binaryData.
                          type: string
                params:
                  description: What the plugin's own schema asks for.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                order:
                  description: Plugins run from the lowest to the highest, and then by name.
                  type: integer
                grants:
                  description: What it may see.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    secretData:
                      description: Secret values, which are otherwise hidden.
                      type: boolean
                limits:
                  description: For one call.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    time:
                      description: "From 100ms to 30s. Default: 2s."
                      type: string
                    memory:
                      description: "From 2Mi to 2Gi. Default: 64Mi."
                      x-kubernetes-preserve-unknown-fields: true
                match:
                  description: The resources that it is about. Every field that is set must fit; `*` is a wildcard.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    kinds:
                      description: Kinds, such as workload.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    names:
                      description: Names in the API.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    orgs:
                      description: Orgs.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    gvcs:
                      description: GVCs. A GVC is in itself.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    namespaces:
                      description: The namespaces of objects.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    tags:
                      description: Tags, each with a value or a list of them.
                      type: object
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                exclude:
                  description: Those among them to leave out, in the same shape.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    kinds:
                      description: Kinds, such as workload.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    names:
                      description: Names in the API.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    orgs:
                      description: Orgs.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    gvcs:
                      description: GVCs. A GVC is in itself.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    namespaces:
                      description: The namespaces of objects.
                      type: array
                      nullable: true
                      items:
                        x-kubernetes-preserve-unknown-fields: true
                    tags:
                      description: Tags, each with a value or a list of them.
                      type: object
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
            status:
              description: Whether it is in force, and whom it objects to.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                observedGeneration:
                  description: The generation that this describes.
                  type: integer
                violations:
                  description: How many objects it has a finding on.
                  type: integer
                excepted:
                  description: How many more an exception lets through.
                  type: integer
                violatingObjects:
                  description: The first of them.
                  type: array
                  items:
                    type: string
              default:
                observedGeneration: -1
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: providerconfigs.aileron.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: aileron.cpln.io
  scope: Cluster
  names:
    kind: ProviderConfig
    plural: providerconfigs
    categories:
      - aileron
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Org
          type: string
          jsonPath: ".spec.org"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              description: What some namespaces may manage in one org, and with which token. What is not listed is not granted.
              type: object
              required:
                - org
                - credentials
                - namespaces
                - kinds
              properties:
                org:
                  type: string
                  description: The org.
                endpoint:
                  type: string
                  pattern: "^https?://"
                  description: The API. The default is the operator's.
                credentials:
                  description: Where the token is.
                  type: object
                  minProperties: 1
                  maxProperties: 1
                  properties:
                    secret:
                      type: string
                      description: A labelled Secret in the namespace controlplane, with the key `token`.
                    file:
                      type: string
                      description: A file in the operator's credentials folder. It is read again every second.
                namespaces:
                  type: array
                  items:
                    type: string
                  description: Who is granted this. `*` is a wildcard here and below.
                kinds:
                  type: array
                  items:
                    type: string
                  description: The kinds that they may manage.
                gvcs:
                  type: array
                  items:
                    type: string
                  description: The GVCs, with all that is in them.
                names:
                  type: array
                  items:
                    type: string
                  description: The names of what is in no GVC, such as secrets and policies.
                shared:
                  type: array
                  items:
                    type: string
                    pattern: "^//"
                  description: Links that they may refer to besides.
                images:
                  type: array
                  items:
                    type: string
                  description: The images that they may run. Without it, any from outside the org, and the org's by `names`.
                priority:
                  type: integer
                  format: int32
                  description: Of two grants for one resource, the higher is used. The default is 0.
                takeOver:
                  type: boolean
                  description: They may take a resource from another owner.
            status:
              description: How the last reconcile went.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes.
                  type: integer
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: releases.aileron.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: aileron.cpln.io
  scope: Namespaced
  names:
    kind: Release
    plural: releases
    categories:
      - aileron
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Org
          type: string
          jsonPath: ".status.aileron.org"
          priority: 0
        - name: GVC
          type: string
          jsonPath: ".status.aileron.gvc"
          priority: 0
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              description: A chart, whose resources the operator renders and owns.
              type: object
              required:
                - chart
              properties:
                chart:
                  description: Where the chart is.
                  type: object
                  properties:
                    catalog:
                      type: string
                      description: The name of a template in the vendor's catalog.
                    oci:
                      type: string
                      description: A chart in a registry, such as oci://registry.example.com/charts/db.
                    repository:
                      type: string
                      description: A chart repository's URL.
                    name:
                      type: string
                      description: The chart in that repository.
                    version:
                      type: string
                      description: Exactly one version. A ConfigMap needs none.
                    configMap:
                      description: A .tgz in a ConfigMap's binaryData.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          type: string
                          description: Its name.
                        key:
                          type: string
                          description: The key.
                        namespace:
                          type: string
                          description: The Release's own or the operator's.
                values:
                  description: The chart's values.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                valuesFrom:
                  description: Values from Secrets and ConfigMaps in the same namespace.
                  type: array
                  items:
                    type: object
                    properties:
                      secret:
                        type: string
                        description: A Secret.
                      configMap:
                        type: string
                        description: A ConfigMap.
                      key:
                        type: string
                        description: The key. The default is values.yaml.
                      path:
                        type: string
                        description: The one value that the key's text is, over all others. Without it, the text is a file of values, under `values`.
                releaseName:
                  type: string
                  description: What the chart takes for the release's name. The default is the object's.
                tags:
                  description: Tags for each resource, unless the chart sets them.
                  type: object
                  additionalProperties:
                    type: string
                org:
                  type: string
                  description: The org. The default is the namespace's.
                gvc:
                  type: string
                  description: The GVC. The default is the namespace's.
                deleteVolumeSets:
                  description: Delete volume sets, and their data, when they leave the chart or the Release is deleted.
                  type: boolean
                connection:
                  description: A Secret to write for the chart's users.
                  type: object
                  required:
                    - secret
                    - keys
                  properties:
                    secret:
                      type: string
                      description: Its name.
                    keys:
                      description: Each is text with ${name}, ${org} and ${gvc}, or cpln://secret/NAME.KEY for a value of the chart's own.
                      type: object
                      additionalProperties:
                        type: string
            status:
              description: How the last reconcile went.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes.
                  type: integer
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: blueprints.aileron.cpln.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: aileron.cpln.io
  scope: Cluster
  names:
    kind: Blueprint
    plural: blueprints
    categories:
      - aileron
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
          priority: 0
        - name: Reason
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
          priority: 0
        - name: Revision
          type: string
          jsonPath: ".status.rollout.revision"
          priority: 0
        - name: Instances
          type: integer
          jsonPath: ".status.instances"
        - name: Updated
          type: integer
          jsonPath: ".status.updatedInstances"
        - name: Healthy
          type: integer
          jsonPath: ".status.readyInstances"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Message
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              description: A kind of your own, each instance of which becomes a Release.
              type: object
              required:
                - group
                - kind
                - schema
                - chart
              x-kubernetes-validations:
                - rule: self.group == oldSelf.group && self.kind == oldSelf.kind && has(self.plural) == has(oldSelf.plural) && (!has(self.plural) || self.plural == oldSelf.plural)
                  message: group, kind and plural cannot change
              properties:
                group:
                  type: string
                  maxLength: 253
                  description: The API group.
                kind:
                  type: string
                  maxLength: 63
                  description: The kind, such as PostgreSQLInstance.
                plural:
                  type: string
                  maxLength: 63
                  description: The default is the kind in lower case, with an s.
                version:
                  type: string
                  maxLength: 63
                  default: v1
                  description: The API version.
                otherVersions:
                  description: Further API versions, with the same fields. One that has been served stays served.
                  type: array
                  items:
                    type: string
                    maxLength: 63
                renames:
                  description: Fields that have had another name, which instances may go on using.
                  type: array
                  items:
                    type: object
                    required:
                      - from
                      - to
                    properties:
                      from:
                        type: string
                        description: The old name, with dots between keys.
                      to:
                        type: string
                        description: The name that the schema has.
                releaseName:
                  type: string
                  description: What the chart takes for the release's name. The default is ${name}, the instance's.
                rollout:
                  description: How instances move to a new revision.
                  type: object
                  properties:
                    batchSize:
                      x-kubernetes-int-or-string: true
                      description: "How many move at once: a count or a percentage. The default is 10%."
                    minReadySeconds:
                      type: integer
                      minimum: 0
                      description: How long a batch must be ready before the next. The default is 30.
                    progressDeadlineSeconds:
                      type: integer
                      minimum: 1
                      description: How long a batch may take to be ready. The default is 900.
                    revision:
                      type: string
                      description: An earlier revision to move to, in place of the latest.
                schema:
                  description: The OpenAPI schema of an instance's spec.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                chart:
                  description: Where the chart is.
                  type: object
                  properties:
                    catalog:
                      type: string
                      description: The name of a template in the vendor's catalog.
                    oci:
                      type: string
                      description: A chart in a registry, such as oci://registry.example.com/charts/db.
                    repository:
                      type: string
                      description: A chart repository's URL.
                    name:
                      type: string
                      description: The chart in that repository.
                    version:
                      type: string
                      description: Exactly one version. A ConfigMap needs none.
                    configMap:
                      description: A .tgz in a ConfigMap's binaryData.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          type: string
                          description: Its name.
                        key:
                          type: string
                          description: The key.
                        namespace:
                          type: string
                          description: The Release's own or the operator's.
                values:
                  description: The chart's values.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                mappings:
                  description: How an instance's fields become values.
                  type: array
                  items:
                    type: object
                    required:
                      - from
                      - to
                    properties:
                      from:
                        type: string
                        description: A field of the instance's spec, with dots between keys.
                      to:
                        type: string
                        description: A value of the chart.
                      choices:
                        description: What each value of the field becomes. Without it, the value is copied.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                connection:
                  description: Each is text with ${name}, ${org} and ${gvc}, or cpln://secret/NAME.KEY for a value of the chart's own.
                  type: object
                  additionalProperties:
                    type: string
                deleteVolumeSets:
                  description: Delete volume sets, and their data, when they leave the chart or the Release is deleted.
                  type: boolean
            status:
              description: How the last reconcile went.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
              properties:
                observedGeneration:
                  description: The generation that this describes.
                  type: integer
