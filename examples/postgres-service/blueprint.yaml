# The platform team's half: a kind with two fields, and the chart values that they stand for.
apiVersion: aileron.cpln.io/v1alpha1
kind: Blueprint
metadata:
  name: postgres
spec:
  group: platform.example.com
  kind: PostgreSQLInstance
  schema:
    type: object
    required: [storageGB]
    properties:
      storageGB: {type: integer, minimum: 10, maximum: 500}
      size: {type: string, enum: [small, large], default: small}
  chart:
    configMap: {name: postgres-chart, key: chart.tgz}
  mappings:
    - {from: storageGB, to: storageGB}
    - {from: size, to: cpu, choices: {small: 500m, large: 2000m}}
    - {from: size, to: memory, choices: {small: 1Gi, large: 8Gi}}
  connection:
    host: ${name}.${gvc}.cpln.local
    port: "5432"
    username: cpln://secret/${gvc}-${name}-credentials.username
    password: cpln://secret/${gvc}-${name}-credentials.password
