# Model-written cases that the real `docker-compose config` must agree on.
include:
  - included/compose.yaml
x-usual: &usual
  image: app:${TAG}
  expose: [8000]
services:
  variables:
    <<: *usual
    environment:
      EXPORTED:
      SPACED:
      HASH:
      EMPTY:
      SINGLE:
      DOUBLE:
      COLON:
      LINES:
      CHAINED:
      FROM_SHELL:
      SEES_SHELL:
      UNDEFINED:
      DEFAULTS: ${EMPTY:-a} ${EMPTY-b} ${UNDEFINED-c} ${TAG:+d} ${EMPTY:+e} ${EMPTY+f} ${UNDEFINED+g} ${TAG:?h} ${EMPTY?i}
      NESTED: ${UNDEFINED:-${EMPTY:-${TAG}}}x ${UNDEFINED:-{"a":1}}
      DOLLARS: $$TAG $TAG.$TAG $ 5$ $1 $(date)
      PROJECT: ${COMPOSE_PROJECT_NAME}
      DECIMAL: 1.10
      WHOLE: 2.0
      OCTAL: 0755
      HEX: 0x1F
      GROUPED: 1_000
      EXPONENT: 1e3
      SMALL: 0.00001
      TRUTH: True
      WORD: yes
      TIME: 12:30
      QUOTED: "1.10"
  files:
    secrets: [from_variable]
    <<: *usual
    env_file: [first.env, {path: second.env}, {path: absent.env, required: no}, {path: raw.env, format: raw}]
    environment: [OWN=own, WINS=environment, "EQUALS=a=b"]
  commands:
    <<: *usual
    entrypoint: /bin/sh -c
    command: >
      "echo 'a b' \"c\"" 'd "e" \f' g\ h "" #i $$(j k) `l m` "\n" \t\r
    healthcheck: {test: curl localhost, interval: 1.5s, timeout: 1m2s, start_period: 1h}
    mem_limit: 1.5gb
    cpus: 0.75
  cut:
    <<: *usual
    command: one two && three
  ports:
    image: app:1
    ports: [3000, "4000-4001:5000-5001", "127.0.0.1::6000", "[::1]:7000:7001", "8000-8005:8100/tcp"]
  child:
    extends: {file: base/services.yaml, service: parent}
    environment: {OWN: child}
    ports: ["8002:8002"]
    command: [child]
  grandchild:
    extends: child
    volumes: ["other:/data"]
    ports: !reset []
  overridden:
    image: app:1
    command: before
    environment: {KEPT: 1, CHANGED: 1, REMOVED: 1}
    ports: ["8000:8000"]
    volumes: ["data:/data", "other:/other"]
    labels: [a=1, b=1]
    networks: [default]
    tmpfs: /scratch
    healthcheck: {test: [CMD, before], interval: 5s}
    deploy: {replicas: 2, resources: {limits: {memory: 256m}}}
  metrics: {image: "app:1", profiles: [metrics]}
  debug: {image: "app:1", profiles: [debug]}
volumes: {data: , other: }
networks: {back: }
secrets: {from_variable: {environment: FROM_SHELL}}
