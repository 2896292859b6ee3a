# For the Helm chart argo/argo-cd. Set the image. Helm replaces lists, so if your own values have `extraContainers` or
# `volumes`, copy these entries there.
repoServer:
  extraContainers:
    - name: aileron
      image: aileron-operator
      command: [/var/run/argocd/argocd-cmp-server]
      env:
        - {name: AILERON_CACHE, value: /tmp/aileron}
        - {name: AILERON_POLICY, value: /etc/aileron/policy}
        # Other operators' API groups whose objects may pass while that policy is in force, with commas between.
        - name: AILERON_PASS_GROUPS
          valueFrom:
            configMapKeyRef: {name: argocd-cmd-params-cm, key: aileron.pass.groups, optional: true}
        - name: AILERON_SEED
          valueFrom:
            secretKeyRef: {name: aileron-seed, key: seed, optional: true}
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
      volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - {name: aileron-plugin, mountPath: /home/argocd/cmp-server/config/plugin.yaml, subPath: aileron.yaml}
        - {name: aileron-policy, mountPath: /etc/aileron/policy, readOnly: true}
        - {name: aileron-tmp, mountPath: /tmp}
  volumes:
    - name: aileron-plugin
      configMap: {name: argocd-cmp-cm}
    - name: aileron-policy
      configMap: {name: aileron-policy, optional: true}
    - name: aileron-tmp
      emptyDir: {}
configs:
  # params:
  #   aileron.pass.groups: cert-manager.io,external-secrets.io
  cmp:
    create: true
    plugins:
      aileron:
        generate:
          command: [aileron, argocd, generate]
        parameters:
          dynamic:
            command: [aileron, argocd, parameters]
  cm:
    resource.customizations.health.cpln.io_workload: &health |
      local status = obj.status or {}
      local ready, stalled
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then ready = condition end
        if condition.type == "Stalled" then stalled = condition.status == "True" end
      end
      -- A read-only child mirrors the platform, and has no generation to catch up with.
      local is_child = status.operator ~= nil and status.operator.downstreamOnly
      if ready == nil or not is_child and status.observedGeneration ~= obj.metadata.generation then
        return {status = "Progressing", message = "waiting for the operator"}
      end
      -- The phase is from the last check that could be made.
      if ready.status == "Unknown" and not stalled then
        return {status = "Progressing", message = ready.message or ""}
      end
      local health = "Progressing"
      if status.phase == "Suspended" then
        health = "Suspended"
      elseif ready.status == "True" then
        health = "Healthy"
      elseif stalled or status.phase == "Unhealthy" then
        health = "Degraded"
      end
      return {status = health, message = ready.message or ""}
    resource.customizations.health.cpln.io_agent: *health
    resource.customizations.health.cpln.io_auditctx: *health
    resource.customizations.health.cpln.io_certificategenerator: *health
    resource.customizations.health.cpln.io_cloudaccount: *health
    resource.customizations.health.cpln.io_containerstatus: *health
    resource.customizations.health.cpln.io_deployment: *health
    resource.customizations.health.cpln.io_deploymentversion: *health
    resource.customizations.health.cpln.io_domain: *health
    resource.customizations.health.cpln.io_group: *health
    resource.customizations.health.cpln.io_gvc: *health
    resource.customizations.health.cpln.io_identity: *health
    resource.customizations.health.cpln.io_ipset: *health
    resource.customizations.health.cpln.io_jobexecutionstatus: *health
    resource.customizations.health.cpln.io_location: *health
    resource.customizations.health.cpln.io_mk8scluster: *health
    resource.customizations.health.cpln.io_org: *health
    resource.customizations.health.cpln.io_persistentvolumestatus: *health
    resource.customizations.health.cpln.io_policy: *health
    resource.customizations.health.cpln.io_secret: *health
    resource.customizations.health.cpln.io_serviceaccount: *health
    resource.customizations.health.cpln.io_volumeset: *health
    resource.customizations.health.cpln.io_volumesetstatuslocation: *health
    resource.customizations.health.aileron.cpln.io_Guardrail: *health
    resource.customizations.health.aileron.cpln.io_Plugin: *health
    resource.customizations.health.aileron.cpln.io_ProviderConfig: *health
    resource.customizations.health.aileron.cpln.io_Release: *health
    resource.customizations.health.aileron.cpln.io_Blueprint: *health
    resource.customizations.health.cpln.io_image: &inert |
      return {status = "Healthy", message = "the operator does not act on this kind"}
    resource.customizations.health.cpln.io_user: *inert
