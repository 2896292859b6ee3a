apiVersion: v2
name: aileron-operator
description: Manages Control Plane resources from Kubernetes objects. A drop-in for cpln-operator.
type: application
version: 0.1.0
appVersion: "0.1.0"
keywords: [control-plane, cpln, gitops, operator]
