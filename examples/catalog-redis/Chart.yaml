apiVersion: v2
name: cache
description: The catalog's Redis, at a version and with values that Git records
version: 0.1.0
dependencies:
  - {name: redis, version: 3.5.1, repository: "oci://ghcr.io/controlplane-com/templates"}
