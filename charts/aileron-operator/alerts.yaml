# A plain Prometheus rules file. The chart puts it in a PrometheusRule as it is. docs/monitoring.md explains the alerts.
#
# Only an alert that a namespace's team can act on keeps the label `namespace`. On a series for cluster-scoped objects
# that label is missing or is the operator's own, and past 1,000 namespaces it is `_other`.
groups:
  - name: aileron
    rules:
      - alert: AileronRolloutHalted
        expr: max by (blueprint) (aileron_rollout_halted) > 0
        labels: {severity: critical}
        annotations:
          summary: A Blueprint's rollout has stopped
          description: >-
            An instance is unhealthy after an edit of the Blueprint {{ $labels.blueprint }}, which goes no further.
            Run `kubectl get blueprints.aileron.cpln.io {{ $labels.blueprint }} -o wide`, then mend or undo the edit.

      # The reasons left out have their own alerts. ResourceStalled repeats the trouble of an object that is counted.
      - alert: AileronObjectsUnhealthy
        expr: >-
          sum by (namespace, kind, reason) (aileron_objects{
            phase="Unhealthy", reason!~"RolloutHalted|DeletionHeld|LoadFailed|PolicyUnavailable|ResourceStalled"
          }) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Objects are stalled or crashing
          description: &objects >-
            {{ $value }} of kind {{ $labels.kind }}{{ with $labels.namespace }} in namespace {{ . }}{{ end }}:
            {{ $labels.reason }}.
            Run `kubectl get {{ $labels.kind }}{{ if match "^[a-z]" $labels.kind }}.cpln.io{{ end }}
            {{ if match "^[a-z0-9]" $labels.namespace }}-n {{ $labels.namespace }}{{ else }}-A{{ end }} -o wide`.

      # A rollout may take long, and AileronApiDown covers what is Unchecked, unless only some lists fail.
      - alert: AileronObjectsNotReady
        expr: >-
          sum by (namespace, kind, reason) (aileron_objects{
            phase="Pending", reason!~"Unchecked|RollingOut|WaitingForRollout|LoadFailed"
          } or (aileron_objects{reason="Unchecked"} unless on () aileron_api_up == 0)) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Objects have been waiting for half an hour
          description: *objects

      - alert: AileronDeletesHeld
        expr: sum by (namespace) (aileron_held_deletes) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The delete limit is holding deletes
          description: >-
            Deletes held in namespace {{ $labels.namespace }}: {{ $value }}. The resources are still there.
            Run `kubectl get cpln
            {{ if match "^[a-z0-9]" $labels.namespace }}-n {{ $labels.namespace }}{{ else }}-A{{ end }}`
            and look for DeletionHeld. If they are meant, ask an administrator to release them.

      # Not a count, which one change to many resources would reach.
      - alert: AileronRepeatedDrift
        expr: sum by (namespace, kind) (increase(aileron_drift_total{reason=~"DriftCorrected|Recreated"}[15m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Something else keeps changing resources
          description: >-
            For an hour, the operator has kept undoing changes to kind {{ $labels.kind }} in namespace
            {{ $labels.namespace }}. Run `kubectl events
            {{ if match "^[a-z0-9]" $labels.namespace }}-n {{ $labels.namespace }}{{ else }}-A{{ end }}`
            and look for DriftCorrected and Recreated.

      - alert: AileronApiDown
        expr: min by (org) (aileron_api_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The operator cannot reach Control Plane
          description: >-
            Nothing is applied or checked for {{ $labels.org }}.
            Run `kubectl logs -l app=operator --tail=50` in the operator's namespace.

      # A shard that alone fails to load a policy shows only in the objects that it stalls.
      - alert: AileronPolicyBroken
        expr: sum(aileron_objects{reason=~"LoadFailed|PolicyUnavailable"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A Guardrail or Plugin cannot be loaded
          description: >-
            Nothing that it matches is written, in any namespace.
            Run `kubectl get guardrails.aileron.cpln.io,plugins.aileron.cpln.io -o wide`.

      # Each shard is a job. `up` shows one whose pods all fail to answer, and `absent` that nothing is scraped.
      - alert: AileronNoLeader
        expr: >-
          (group by (job) (aileron_leading or up{job=~"aileron-operator.*"}) unless on (job) aileron_leading == 1)
          or on () absent(aileron_leading)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of the operator is working
          description: >-
            {{ with $labels.job }}No replica of {{ . }} leads{{ else }}Prometheus finds no replica{{ end }}.
            Run `kubectl get pods -A -l app=operator`.
