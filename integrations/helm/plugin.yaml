# Helm 4 takes a post-renderer as a plugin: `helm plugin install` this folder, and pass `--post-renderer aileron`.
apiVersion: v1
name: aileron
version: 0.1.0
type: postrenderer/v1
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: aileron
      args: [post-render]
