# The schema of each kind's `spec`.
ProviderConfig:
  description: What some namespaces may manage in one org, and with which token. What is not listed is not granted.
  type: object
  required: [org, credentials, namespaces, kinds]
  properties:
    org: {type: string, description: The org.}
    endpoint: {type: string, pattern: "^https?://", description: The API. The default is the operator's.}
    credentials:
      description: Where the token is.
      type: object
      minProperties: 1
      maxProperties: 1
      properties:
        secret: {type: string, description: "A labelled Secret in the namespace controlplane, with the key `token`."}
        file: {type: string, description: A file in the operator's credentials folder. It is read again every second.}
    namespaces: {type: array, items: {type: string}, description: "Who is granted this. `*` is a wildcard here and below."}
    kinds: {type: array, items: {type: string}, description: The kinds that they may manage.}
    gvcs: {type: array, items: {type: string}, description: "The GVCs, with all that is in them."}
    names: {type: array, items: {type: string}, description: "The names of what is in no GVC, such as secrets and policies."}
    shared: {type: array, items: {type: string, pattern: ^//}, description: Links that they may refer to besides.}
    images: {type: array, items: {type: string}, description: "The images that they may run. Without it, any from outside the org, and the org's by `names`."}
    priority: {type: integer, format: int32, description: "Of two grants for one resource, the higher is used. The default is 0."}
    takeOver: {type: boolean, description: They may take a resource from another owner.}
Release:
  description: A chart, whose resources the operator renders and owns.
  type: object
  required: [chart]
  properties:
    chart: &chart
      description: Where the chart is.
      type: object
      properties:
        catalog: {type: string, description: The name of a template in the vendor's catalog.}
        oci: {type: string, description: "A chart in a registry, such as oci://registry.example.com/charts/db."}
        repository: {type: string, description: A chart repository's URL.}
        name: {type: string, description: The chart in that repository.}
        version: {type: string, description: Exactly one version. A ConfigMap needs none.}
        configMap:
          description: A .tgz in a ConfigMap's binaryData.
          type: object
          required: [name, key]
          properties:
            name: {type: string, description: Its name.}
            key: {type: string, description: The key.}
            namespace: {type: string, description: The Release's own or the operator's.}
    values: &values
      description: The chart's values.
      type: object
      x-kubernetes-preserve-unknown-fields: true
    valuesFrom:
      description: Values from Secrets and ConfigMaps in the same namespace.
      type: array
      items:
        type: object
        properties:
          secret: {type: string, description: A Secret.}
          configMap: {type: string, description: A ConfigMap.}
          key: {type: string, description: The key. The default is values.yaml.}
          path: {type: string, description: "The one value that the key's text is, over all others. Without it, the text is a file of values, under `values`."}
    releaseName: {type: string, description: What the chart takes for the release's name. The default is the object's.}
    tags:
      description: Tags for each resource, unless the chart sets them.
      type: object
      additionalProperties: {type: string}
    org: {type: string, description: The org. The default is the namespace's.}
    gvc: {type: string, description: The GVC. The default is the namespace's.}
    deleteVolumeSets: &deleteVolumeSets
      description: Delete volume sets, and their data, when they leave the chart or the Release is deleted.
      type: boolean
    connection:
      description: A Secret to write for the chart's users.
      type: object
      required: [secret, keys]
      properties:
        secret: {type: string, description: Its name.}
        keys: &keys
          description: "Each is text with ${name}, ${org} and ${gvc}, or cpln://secret/NAME.KEY for a value of the chart's own."
          type: object
          additionalProperties: {type: string}
Blueprint:
  description: A kind of your own, each instance of which becomes a Release.
  type: object
  required: [group, kind, schema, chart]
  x-kubernetes-validations:
    - rule: >-
        self.group == oldSelf.group && self.kind == oldSelf.kind
        && has(self.plural) == has(oldSelf.plural) && (!has(self.plural) || self.plural == oldSelf.plural)
      message: group, kind and plural cannot change
  properties:
    group: {type: string, maxLength: 253, description: The API group.}
    kind: {type: string, maxLength: 63, description: "The kind, such as PostgreSQLInstance."}
    plural: {type: string, maxLength: 63, description: "The default is the kind in lower case, with an s."}
    version: {type: string, maxLength: 63, default: v1, description: The API version.}
    otherVersions:
      description: Further API versions, with the same fields. One that has been served stays served.
      type: array
      items: {type: string, maxLength: 63}
    renames:
      description: Fields that have had another name, which instances may go on using.
      type: array
      items:
        type: object
        required: [from, to]
        properties:
          from: {type: string, description: "The old name, with dots between keys."}
          to: {type: string, description: The name that the schema has.}
    releaseName: {type: string, description: "What the chart takes for the release's name. The default is ${name}, the instance's."}
    rollout:
      description: How instances move to a new revision.
      type: object
      properties:
        batchSize: {x-kubernetes-int-or-string: true, description: "How many move at once: a count or a percentage. The default is 10%."}
        minReadySeconds: {type: integer, minimum: 0, description: How long a batch must be ready before the next. The default is 30.}
        progressDeadlineSeconds: {type: integer, minimum: 1, description: How long a batch may take to be ready. The default is 900.}
        revision: {type: string, description: "An earlier revision to move to, in place of the latest."}
    schema:
      description: The OpenAPI schema of an instance's spec.
      type: object
      x-kubernetes-preserve-unknown-fields: true
    chart: *chart
    values: *values
    mappings:
      description: How an instance's fields become values.
      type: array
      items:
        type: object
        required: [from, to]
        properties:
          from: {type: string, description: "A field of the instance's spec, with dots between keys."}
          to: {type: string, description: A value of the chart.}
          choices:
            description: What each value of the field becomes. Without it, the value is copied.
            type: object
            x-kubernetes-preserve-unknown-fields: true
    connection: *keys
    deleteVolumeSets: *deleteVolumeSets
