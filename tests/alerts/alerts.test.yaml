# For `promtool test rules`. Each alert has a case that fires, and near misses that must not.
rule_files: [../../charts/aileron-operator/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a halted rollout fires at once, for no namespace, and one under way does not
    interval: 1m
    input_series:
      - series: aileron_objects{kind="Blueprint", phase="Pending", reason="RollingOut"}
        values: 1x40 stale
      - series: aileron_rollout_halted{blueprint="postgres", namespace="controlplane"}
        values: _x41 1x10 stale
    alert_rule_test:
      - {alertname: AileronRolloutHalted, eval_time: 40m}
      - {alertname: AileronObjectsNotReady, eval_time: 40m}
      - alertname: AileronRolloutHalted
        eval_time: 41m
        exp_alerts:
          - exp_labels: {severity: critical, blueprint: postgres}
            exp_annotations:
              summary: A Blueprint's rollout has stopped
              description: >-
                An instance is unhealthy after an edit of the Blueprint postgres, which goes no further.
                Run `kubectl get blueprints.aileron.cpln.io postgres -o wide`, then mend or undo the edit.
      - {alertname: AileronRolloutHalted, eval_time: 52m}

  - name: unhealthy objects fire after five minutes, across a change of leader, with a command that fits
    interval: 1m
    input_series:
      - series: aileron_objects{pod="a", kind="secret", namespace="shop", phase="Unhealthy", reason="Denied"}
        values: 2x2 stale
      - series: aileron_objects{pod="b", kind="secret", namespace="shop", phase="Unhealthy", reason="Denied"}
        values: _x3 2x10
      - series: aileron_objects{kind="ProviderConfig", phase="Unhealthy", reason="Invalid"}
        values: 1x10
      - series: aileron_objects{kind="Release", namespace="_other", phase="Unhealthy", reason="RenderFailed"}
        values: 1x10
      - series: aileron_objects{kind="workload", namespace="brief", phase="Unhealthy", reason="Unhealthy"}
        values: 1x4 stale
      - series: aileron_objects{kind="workload", namespace="shop", ready="false", phase="Suspended", reason="Paused"}
        values: 1x10
    alert_rule_test:
      - {alertname: AileronObjectsUnhealthy, eval_time: 4m}
      - alertname: AileronObjectsUnhealthy
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, kind: secret, reason: Denied}
            exp_annotations:
              summary: Objects are stalled or crashing
              description: >-
                2 of kind secret in namespace shop: Denied. Run `kubectl get secret.cpln.io -n shop -o wide`.
          - exp_labels: {severity: warning, kind: ProviderConfig, reason: Invalid}
            exp_annotations:
              summary: Objects are stalled or crashing
              description: "1 of kind ProviderConfig: Invalid. Run `kubectl get ProviderConfig -A -o wide`."
          - exp_labels: {severity: warning, namespace: _other, kind: Release, reason: RenderFailed}
            exp_annotations:
              summary: Objects are stalled or crashing
              description: "1 of kind Release in namespace _other: RenderFailed. Run `kubectl get Release -A -o wide`."

  - name: what has an alert of its own does not fire a second
    interval: 1m
    input_series:
      - series: aileron_objects{kind="Blueprint", phase="Unhealthy", reason="RolloutHalted"}
        values: 1x40
      - series: aileron_objects{kind="Plugin", phase="Unhealthy", reason="LoadFailed"}
        values: 1x40
      - series: aileron_objects{kind="gvc", namespace="shop", phase="Unhealthy", reason="PolicyUnavailable"}
        values: 1x40
      - series: aileron_objects{kind="gvc", namespace="shop", phase="Unhealthy", reason="DeletionHeld"}
        values: 1x40
      - series: aileron_objects{kind="Release", namespace="shop", phase="Unhealthy", reason="ResourceStalled"}
        values: 1x40
      - series: aileron_objects{kind="gvc", namespace="shop", phase="Pending", reason="Unchecked"}
        values: 1x40
      - series: aileron_api_up{org="acme"}
        values: 0x40
      - series: aileron_objects{kind="Database", namespace="shop", phase="Pending", reason="WaitingForRollout"}
        values: 1x40
    alert_rule_test:
      - {alertname: AileronObjectsUnhealthy, eval_time: 40m}
      - {alertname: AileronObjectsNotReady, eval_time: 40m}

  - name: waiting fires after half an hour, and being paused never does
    interval: 1m
    input_series:
      - series: aileron_objects{kind="workload", namespace="shop", phase="Pending", reason="WaitingForGvc"}
        values: 3x30
      - series: aileron_objects{kind="workload", namespace="shop", ready="false", phase="Suspended", reason="Paused"}
        values: 1x30
    alert_rule_test:
      - {alertname: AileronObjectsNotReady, eval_time: 29m}
      - alertname: AileronObjectsNotReady
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, kind: workload, reason: WaitingForGvc}
            exp_annotations:
              summary: Objects have been waiting for half an hour
              description: >-
                3 of kind workload in namespace shop: WaitingForGvc.
                Run `kubectl get workload.cpln.io -n shop -o wide`.

  - name: held deletes fire for their namespace alone
    interval: 1m
    input_series:
      - {series: 'aileron_held_deletes{pod="a", namespace="shop"}', values: 4x5}
      - {series: 'aileron_held_deletes{pod="a", namespace="released"}', values: 4 0x5}
    alert_rule_test:
      - alertname: AileronDeletesHeld
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop}
            exp_annotations:
              summary: The delete limit is holding deletes
              description: >-
                Deletes held in namespace shop: 4. The resources are still there. Run `kubectl get cpln -n shop`
                and look for DeletionHeld. If they are meant, ask an administrator to release them.

  - name: drift fires if it keeps being undone, but not for one burst, nor where it is let be
    interval: 5m
    input_series:
      - {series: 'aileron_drift_total{kind="workload", namespace="shop", reason="DriftCorrected"}', values: 0+1x14}
      - {series: 'aileron_drift_total{kind="workload", namespace="burst", reason="DriftCorrected"}', values: 0 50x13}
      - {series: 'aileron_drift_total{kind="workload", namespace="reports", reason="Drifted"}', values: 0+1x14}
      - {series: 'aileron_drift_total{kind="workload", namespace="pulls", reason="DriftPulled"}', values: 0+1x14}
    alert_rule_test:
      - {alertname: AileronRepeatedDrift, eval_time: 60m}
      - alertname: AileronRepeatedDrift
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, kind: workload}
            exp_annotations:
              summary: Something else keeps changing resources
              description: >-
                For an hour, the operator has kept undoing changes to kind workload in namespace shop.
                Run `kubectl events -n shop` and look for DriftCorrected and Recreated.

  - name: an API that one shard cannot reach fires, and a short outage does not
    interval: 1m
    input_series:
      - {series: 'aileron_api_up{job="main", namespace="controlplane", org="acme"}', values: 1x5}
      - {series: 'aileron_api_up{job="eu", namespace="controlplane", org="acme"}', values: 0x5}
      - {series: 'aileron_api_up{job="main", namespace="controlplane", org="providerconfig/shop"}', values: 0x4 1}
    alert_rule_test:
      - alertname: AileronApiDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, org: acme}
            exp_annotations:
              summary: The operator cannot reach Control Plane
              description: >-
                Nothing is applied or checked for acme.
                Run `kubectl logs -l app=operator --tail=50` in the operator's namespace.

  - name: a broken policy fires once however much it stalls, and one that denies does not
    interval: 1m
    input_series:
      - series: aileron_objects{kind="gvc", namespace="shop", phase="Unhealthy", reason="Denied"}
        values: 1x20
      - series: aileron_objects{kind="Plugin", phase="Unhealthy", reason="LoadFailed"}
        values: _x10 1x10
      - series: aileron_objects{kind="gvc", namespace="shop", phase="Unhealthy", reason="PolicyUnavailable"}
        values: _x12 9x8
    alert_rule_test:
      - {alertname: AileronPolicyBroken, eval_time: 14m}
      - alertname: AileronPolicyBroken
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: A Guardrail or Plugin cannot be loaded
              description: >-
                Nothing that it matches is written, in any namespace.
                Run `kubectl get guardrails.aileron.cpln.io,plugins.aileron.cpln.io -o wide`.

  - name: a shard with only standbys, or with no answer, fires, and a handover does not
    interval: 1m
    input_series:
      - {series: 'aileron_leading{job="aileron-operator-metrics", pod="a"}', values: 1 stale}
      - {series: 'aileron_leading{job="aileron-operator-metrics", pod="b"}', values: 0 0 1x8}
      - {series: 'aileron_leading{job="aileron-operator-metrics", pod="c"}', values: 0x10}
      - {series: 'up{job="aileron-operator-metrics", pod="a"}', values: 1 0x9}
      - {series: 'aileron_leading{job="aileron-operator-eu-metrics", pod="d"}', values: 0x10}
      - {series: 'up{job="aileron-operator-us-metrics", pod="e"}', values: 0x10}
      - {series: 'up{job="another-program"}', values: 0x10}
    alert_rule_test:
      - {alertname: AileronNoLeader, eval_time: 4m}
      - alertname: AileronNoLeader
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: aileron-operator-eu-metrics}
            exp_annotations:
              summary: No replica of the operator is working
              description: No replica of aileron-operator-eu-metrics leads. Run `kubectl get pods -A -l app=operator`.
          - exp_labels: {severity: critical, job: aileron-operator-us-metrics}
            exp_annotations:
              summary: No replica of the operator is working
              description: No replica of aileron-operator-us-metrics leads. Run `kubectl get pods -A -l app=operator`.

  - name: an operator that is gone fires
    interval: 1m
    input_series:
      - {series: 'aileron_leading{job="aileron-operator-metrics"}', values: 1x9 stale}
    alert_rule_test:
      - {alertname: AileronNoLeader, eval_time: 14m}
      - alertname: AileronNoLeader
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of the operator is working
              description: Prometheus finds no replica. Run `kubectl get pods -A -l app=operator`.
