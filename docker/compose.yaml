# In this folder: docker compose run --rm start
name: spanwake

x-spanwake-image: &spanwake-image
  build:
    context: ..
    dockerfile: docker/Dockerfile
    target: collector

services:
  # Makes the passwords, once, and each container's configuration.
  setup:
    <<: *spanwake-image
    entrypoint: [node, /app/dist/docker/setup.js, /stack, 'http://clickhouse:8123']
    healthcheck: { disable: true }
    volumes:
      - spanwake-config:/stack/spanwake
      - clickhouse-config:/stack/clickhouse
      - grafana-config:/stack/grafana

  clickhouse:
    image: clickhouse/clickhouse-server:26.7.5.10
    restart: unless-stopped
    depends_on:
      setup: { condition: service_completed_successfully }
    environment:
      CLICKHOUSE_SKIP_USER_SETUP: '1'
    ports:
      - 127.0.0.1:${SQL_PORT:-8123}:8123
    volumes:
      - clickhouse-data:/var/lib/clickhouse
      # Without nocopy, the image's own folder would give the new volume to root.
      - clickhouse-config:/etc/clickhouse-server/users.d:ro,nocopy
    ulimits:
      nofile: 262144
    healthcheck:
      test: [CMD, wget, --quiet, --spider, 'http://127.0.0.1:8123/ping']
      interval: 5s
      start_period: 60s

  spanwake:
    <<: *spanwake-image
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    depends_on:
      clickhouse: { condition: service_healthy }
    environment:
      SPANWAKE_CONFIG: /stack/spanwake/config.yaml
      SPANWAKE_DEMO: ${SPANWAKE_DEMO:-false}
      SPANWAKE_PUBLIC_URL: http://127.0.0.1:${HTTP_PORT:-4318}
    ports:
      - 127.0.0.1:${HTTP_PORT:-4318}:4318
      - 127.0.0.1:${GRPC_PORT:-4317}:4317
    volumes:
      - spanwake-data:/data
      - spanwake-config:/stack/spanwake:ro

  grafana:
    image: grafana/grafana:12.4.4
    restart: unless-stopped
    depends_on:
      spanwake: { condition: service_healthy }
    environment:
      GF_PATHS_PROVISIONING: /stack/grafana/provisioning
      GF_SECURITY_ADMIN_PASSWORD__FILE: /stack/grafana/admin-password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /stack/grafana/provisioning/dashboards/spanwake/overview.json
      GF_SERVER_ROOT_URL: http://127.0.0.1:${GRAFANA_PORT:-3000}/
      GF_PLUGINS_PREINSTALL_SYNC: grafana-clickhouse-datasource@4.20.0
      GF_PLUGINS_PREINSTALL_AUTO_UPDATE: 'false'
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    volumes:
      - grafana-data:/var/lib/grafana
      - grafana-config:/stack/grafana:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:3000/api/health']
      interval: 5s
      start_period: 180s

  # Brings up the rest, and prints the addresses and secrets. It runs only by name, which keeps them out of the logs.
  start:
    <<: *spanwake-image
    profiles: [start]
    depends_on:
      grafana: { condition: service_healthy }
    entrypoint:
      - node
      - /app/dist/docker/start.js
      - /stack
      - ${HTTP_PORT:-4318}
      - ${GRPC_PORT:-4317}
      - ${SQL_PORT:-8123}
      - ${GRAFANA_PORT:-3000}
    healthcheck: { disable: true }
    volumes:
      - spanwake-config:/stack/spanwake

volumes:
  spanwake-data:
  spanwake-config:
  clickhouse-data:
  clickhouse-config:
  grafana-data:
  grafana-config:
