# The rules of plugins/guardrails, for conftest. Each result starts with its guardrail's name.
package main

production if input.gvc == "prod"

production if startswith(input.gvc, "prod-")

workload if input.kind == "workload"

pinned(image) if {
	not endswith(image, ":latest")
	regex.match(`[:@][^/]+$`, image)
}

private(range) if {
	some network in ["10.0.0.0/8", "100.64.0.0/10", "fc00::/7"]
	net.cidr_contains(network, range)
}

least_prefix(range) := 24 if contains(range, ":")

else := 12

wide(range) if {
	to_number(split(range, "/")[1]) < least_prefix(range)
	not private(range)
}

wide(range) if {
	contains(range, "/")
	not net.cidr_is_valid(range)
}

covers_all if input.target

covers_all if count(object.get(input.targetQuery, ["spec", "terms"], [])) == 0

said(rule) := sprintf("%s: %s %s", [rule, input.kind, input.name])

deny contains said("pinned-images") if {
	workload
	some container in input.spec.containers
	not pinned(container.image)
}

deny contains said("closed-production: internet") if {
	workload
	production
	some range in input.spec.firewallConfig.external.inboundAllowCIDR
	wide(range)
}

deny contains said("closed-production: load balancer") if {
	workload
	production
	input.spec.loadBalancer.direct.enabled
}

deny contains said("container-limits: cpu") if {
	workload
	some container in input.spec.containers
	units.parse(sprintf("%v", [container.cpu])) > 4
}

deny contains said("container-limits: memory") if {
	workload
	some container in input.spec.containers
	units.parse(sprintf("%v", [container.memory])) > units.parse("8Gi")
}

deny contains said("no-inline-credentials") if {
	workload
	some container in input.spec.containers
	some variable in container.env
	some word in ["PASSWORD", "SECRET", "TOKEN", "API_KEY"]
	endswith(variable.name, word)
	not variable.value in {"", null}
	not startswith(sprintf("%v", [variable.value]), "cpln://")
}

deny contains said("no-reveal-of-all-secrets") if {
	input.kind == "policy"
	input.targetKind == "secret"
	covers_all
	some binding in input.bindings
	some permission in binding.permissions
	permission in {"reveal", "use", "edit", "manage"}
}

deny contains said("kept-production-data") if {
	input.kind == "volumeset"
	production
	not input.tags["cpln.io/resource-policy"]
	not input.tags["helm.sh/resource-policy"]
}

warn contains said("scheduled-snapshots") if {
	input.kind == "volumeset"
	not input.spec.snapshots.schedule
}

warn contains said("redundant-production") if {
	workload
	production
	not object.get(input.spec, "type", "") in {"cron", "stateful"}
	object.get(input.spec, ["defaultOptions", "autoscaling", "minScale"], 1) < 2
}

warn contains said("team-tag") if {
	input.kind in {"gvc", "workload", "volumeset"}
	not input.tags.team
}

warn contains said("open-outbound") if {
	workload
	some range in input.spec.firewallConfig.external.outboundAllowCIDR
	wide(range)
}
