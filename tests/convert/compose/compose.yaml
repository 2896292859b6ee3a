# Model-written, to use as much of Compose as can be carried over. Every secret value has `canary` in it.
version: "3.9"
name: Shop
x-logging: &usual
  restart: unless-stopped
services:
  proxy:
    <<: *usual
    image: nginx:1.27
    ports:
      - {target: 80, published: "8080", protocol: tcp, app_protocol: http, mode: host, name: web}
      - 127.0.0.1:8081:8081
    volumes:
      - {type: bind, source: ./nginx.conf, target: /etc/nginx/conf.d/default.conf, read_only: true, bind: {create_host_path: true}}
      - {type: volume, source: uploads, target: /srv/uploads, volume: {nocopy: true}}
      - {type: tmpfs, target: /var/cache/nginx, tmpfs: {size: 64m}}
    configs:
      - {source: robots, target: /srv/www/robots.txt}
    networks: [front]
    depends_on:
      shop_api: {condition: service_healthy, restart: true, required: true}
  shop_api:
    build: {context: ., target: release, args: {MODE: release}}
    entrypoint: [node, --enable-source-maps]
    command: server.js --greeting "hello there" --cache-host cache
    working_dir: /app
    user: "1000:1000"
    env_file:
      - {path: ./api.env, required: true}
    environment:
      DATABASE_URL: postgres://shop:canary-database@database:5432/shop
      CACHE_DRIVER: cache
    healthcheck: {test: [CMD, curl, -f, "http://localhost:3000/up"], interval: 500ms, timeout: 1m30s, retries: 5, start_period: 20s}
    secrets: [signing_key]
    volumes: ["uploads:/app/uploads"]
    stop_grace_period: 45s
    post_start:
      - command: node warm-up.js
    labels: {team: shop}
    networks:
      front: {aliases: [api]}
      back:
    deploy:
      replicas: 3
      resources:
        limits: {cpus: "0.5", memory: 1.5g}
        reservations: {cpus: "0.25", memory: 512mb}
    x-cpln:
      supportDynamicTags: true
  db:
    image: postgres:17
    container_name: database
    environment: [POSTGRES_USER=shop, POSTGRES_PASSWORD=canary-database]
    healthcheck:
      test: psql "postgres://shop:canary-database@localhost/shop" -c 'select 1'
    ports: ["5432:5432"]
    volumes: ["db_data:/var/lib/postgresql/data"]
    networks: [back]
  cache:
    image: redis:7
    command: [redis-server, --requirepass, canary-cache]
    networks: [back]
volumes:
  db_data: {driver: local}
  uploads:
networks:
  front: {driver: bridge}
  back: {internal: true}
secrets:
  signing_key: {file: ./signing-key.txt}
configs:
  robots:
    content: |
      User-agent: *
      Disallow: /
