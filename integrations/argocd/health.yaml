# A patch that adds one key for each kind, and leaves all others as they are.
# `make generate` writes the keys that refer to one of the two scripts.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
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
