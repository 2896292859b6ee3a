apiVersion: v2
name: cpln-operator
description: >-
  A stand-in for the upstream operator's chart, for testing docs/migration.md. It has the same object names and the same
  hazards: it owns the namespace and the CRDs, and its webhook refuses Secrets while nothing answers.
version: 0.0.0
