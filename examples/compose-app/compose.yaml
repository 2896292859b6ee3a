name: notes
services:
  web:
    image: ghcr.io/example/notes:${TAG:-1.4}
    ports: ["8080:3000"]
    environment:
      DATABASE_URL: postgres://notes:only-for-this-example@db/notes
    depends_on:
      migrate: {condition: service_completed_successfully}
    deploy:
      replicas: 2
      resources:
        limits: {cpus: "0.5", memory: 512m}
  migrate:
    image: ghcr.io/example/notes:${TAG:-1.4}
    command: bin/migrate
    environment:
      DATABASE_URL: postgres://notes:only-for-this-example@db/notes
  db:
    image: postgres:17
    ports: ["5432:5432"]
    environment:
      POSTGRES_USER: notes
      POSTGRES_PASSWORD: only-for-this-example
    volumes: ["data:/var/lib/postgresql/data"]
volumes:
  data:
