services:
  overridden:
    image: app:2
    command: [after]
    environment: {CHANGED: 2, ADDED: 2, REMOVED: !reset null}
    ports: !override ["9000:9000"]
    volumes: ["other:/data"]
    labels: {b: 2}
    tmpfs: /scratch
    networks: {back: {aliases: [renamed]}}
    healthcheck: {test: [CMD, after]}
    deploy: {resources: {limits: {cpus: 1}}}
  child: {environment: [INHERITED]}
  added: {image: "app:1", environment: {URL: "http://renamed:9000"}, networks: [back]}
