# A patch that adds the plugin to the repo server.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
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
            # Without it, a chart that draws random values is refused.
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
            - {name: aileron-plugin, mountPath: /home/argocd/cmp-server/config/plugin.yaml, subPath: plugin.yaml}
            - {name: aileron-policy, mountPath: /etc/aileron/policy, readOnly: true}
            - {name: aileron-tmp, mountPath: /tmp}
      volumes:
        - name: aileron-plugin
          configMap: {name: aileron-plugin}
        - name: aileron-policy
          configMap: {name: aileron-policy, optional: true}
        - name: aileron-tmp
          emptyDir: {}
