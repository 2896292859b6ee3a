services:
  ancestor:
    image: app:${TAG}
    volumes: ["./settings.ini:/etc/app/settings.ini", "data:/data"]
  parent:
    extends: ancestor
    env_file: parent.env
    environment: [OWN=parent, INHERITED=parent]
    ports: ["8001:8001"]
    command: [parent, --flag]
