# Lint sees the references between files, so it takes the paths in `args` and not the files that changed.
- id: aileron-lint
  name: aileron lint
  description: Find what Control Plane would reject. It needs `aileron` on PATH.
  entry: aileron lint
  args: [manifests]
  language: system
  pass_filenames: false
  files: \.(ya?ml|json|tpl|j2)$
