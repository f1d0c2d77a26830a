# Relevo and its services on one Docker host. Start with deploy/write-env: see docs/deploy.md.
name: relevo

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-check: &check
  interval: 10s
  timeout: 8s
  retries: 6
  start_period: 2m

x-settings: &settings
  RELEVO_PUBLIC_URL: https://${DOMAIN:?run deploy/write-env first}
  RELEVO_ADMIN_EMAIL: ${ADMIN_EMAIL:?run deploy/write-env first}
  RELEVO_DATABASE_URL: postgresql://relevo:${POSTGRES_PASSWORD:?run deploy/write-env first}@postgres:5432/relevo
  RELEVO_TEMPORAL_URL: temporal:7233
  RELEVO_OPENSEARCH_URL: http://opensearch:9200
  RELEVO_S3_URL: http://s3:8333
  RELEVO_S3_ACCESS_KEY: ${S3_ACCESS_KEY:?run deploy/write-env first}
  RELEVO_S3_SECRET_KEY: ${S3_SECRET_KEY:?run deploy/write-env first}
  RELEVO_TRUSTED_PROXIES: ${EDGE_NETWORK:-172.30.86}.2
  RELEVO_PULSE_FILE: /tmp/pulse

x-relevo: &relevo
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  environment: *settings
  # Your own RELEVO_* settings. Not .env, which holds passwords that Relevo has no use for.
  env_file: [{ path: relevo.env, required: false }]
  # Every process needs the same master key, and the models are downloaded once.
  volumes: ["home:/var/lib/relevo", "cache:/var/cache/relevo"]
  # Streams get 5 s, then the activities of each queue get 10 s.
  stop_grace_period: 1m
  depends_on:
    setup: { condition: service_completed_successfully }

x-worker: &worker
  <<: *relevo
  healthcheck:
    <<: *check
    test: [CMD-SHELL, 'test -n "$$(find "$$RELEVO_PULSE_FILE" -mmin -1)"']

x-postgres: &postgres
  <<: *service
  image: postgres:18.6-bookworm
  shm_size: 512mb
  # Failed statements and their rows hold people's text, so they stay out of the log.
  command: >-
    postgres -c max_connections=400 -c shared_buffers=512MB -c random_page_cost=1.1 -c jit=off
    -c log_error_verbosity=terse -c log_min_error_statement=panic
  healthcheck:
    <<: *check
    # Over TCP, because the server that the image runs while it initialises answers on the socket.
    test: [CMD-SHELL, 'pg_isready -h 127.0.0.1 -U "$$POSTGRES_USER"']

x-temporal-tools: &temporal-tools
  <<: *service
  image: temporalio/admin-tools:1.31.0
  restart: on-failure:5

services:
  proxy:
    <<: *service
    image: caddy:2.11.2-alpine
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks:
      edge: { ipv4_address: "${EDGE_NETWORK:-172.30.86}.2" }
    healthcheck:
      <<: *check
      test: [CMD, nc, -z, 127.0.0.1, "443"]
    depends_on:
      api: { condition: service_healthy }

  setup:
    <<: *relevo
    command: [setup]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
      opensearch: { condition: service_healthy }
      s3: { condition: service_healthy }
      temporal-namespace: { condition: service_completed_successfully }

  api:
    <<: *relevo
    command: [serve, --host, 0.0.0.0, --port, "3000", --no-worker]
    deploy: { replicas: "${APIS:-2}" }
    networks: [default, edge]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:3000/health/ready', timeout=6)"]

  chat-worker:
    <<: *worker
    command: [worker, --queue, chat, --queue, agents]
    deploy: { replicas: "${CHAT_WORKERS:-2}" }

  bulk-worker:
    <<: *worker
    command: [worker, --queue, ingestion, --queue, background]
    deploy: { replicas: "${BULK_WORKERS:-1}" }
    # A quarter of the usual weight: on a full host, chat goes first.
    cpu_shares: 256

  postgres:
    <<: *postgres
    environment:
      POSTGRES_USER: relevo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql"]

  # The image has the k-NN plugin. Only Relevo's containers can reach it, which is all its protection.
  opensearch:
    <<: *service
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms${SEARCH_HEAP:-1g} -Xmx${SEARCH_HEAP:-1g}
    ulimits: { nofile: 65536 }
    volumes: ["opensearch:/usr/share/opensearch/data"]
    healthcheck:
      <<: *check
      test: [CMD, curl, -fsS, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]

  # Its inner servers ask for no key, so only the S3 one listens beyond the container.
  s3:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.peers=none -master.telemetry=false
      -master.volumePreallocate=false -master.volumeSizeLimitMB=1024 -volume.max=10000 -filer
      -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.iam=false -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY}
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY}
    volumes: ["s3:/data"]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  temporal-postgres:
    <<: *postgres
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${TEMPORAL_PASSWORD:?run deploy/write-env first}
    volumes: ["temporal:/var/lib/postgresql"]
    configs: [{ source: visibility, target: /docker-entrypoint-initdb.d/visibility.sql }]

  temporal-schema:
    <<: *temporal-tools
    environment:
      SQL_PASSWORD: ${TEMPORAL_PASSWORD}
    entrypoint:
      - sh
      - -ec
      - |
        migrate() {
          tool="temporal-sql-tool --plugin postgres12 --ep temporal-postgres -p 5432 -u temporal --db $$1"
          update="$$tool update-schema -d /etc/temporal/schema/postgresql/v12/$$2/versioned"
          $$update || { $$tool setup-schema -v 0.0; $$update; }
        }
        migrate temporal temporal
        migrate temporal_visibility visibility
    depends_on:
      temporal-postgres: { condition: service_healthy }

  temporal:
    <<: *service
    image: temporalio/server:1.31.0
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: temporal-postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_PASSWORD}
      BIND_ON_IP: 0.0.0.0
      # It can't be changed after the first start.
      NUM_HISTORY_SHARDS: "64"
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/relevo.yaml
      LOG_LEVEL: warn
    volumes: ["./deploy/temporal.yaml:/etc/temporal/relevo.yaml:ro"]
    healthcheck:
      <<: *check
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    <<: *temporal-tools
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    # A new namespace takes some seconds to reach the whole server.
    entrypoint:
      - sh
      - -ec
      - |
        for attempt in $$(seq 30); do
          temporal workflow count --namespace default && exit
          temporal operator namespace create --namespace default --retention 72h || true
          sleep 2
        done
        exit 1
    depends_on:
      temporal: { condition: service_healthy }

  # It has no sign-in, so it runs only on demand: docker compose run --rm -p 127.0.0.1:8080:8080 temporal-ui
  temporal-ui:
    <<: *service
    image: temporalio/ui:2.49.1
    profiles: [ui]
    restart: "no"
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NOTIFY_ON_NEW_VERSION: "false"
    depends_on:
      temporal: { condition: service_healthy }

  demo:
    <<: *relevo
    profiles: [demo]
    command: [setup, --demo]
    restart: "no"

  mysql:
    <<: *service
    image: mysql:8.4.8
    profiles: [demo]
    environment:
      MYSQL_DATABASE: valdeolmo
      MYSQL_ROOT_PASSWORD: ${MYSQL_PASSWORD:?run deploy/write-env first}
    volumes: ["mysql:/var/lib/mysql"]
    healthcheck:
      <<: *check
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]

  demo-mysql:
    <<: *relevo
    profiles: [demo]
    restart: "no"
    environment:
      <<: *settings
      MYSQL_PASSWORD: ${MYSQL_PASSWORD}
    entrypoint:
      - sh
      - -ec
      - >-
        echo "$$MYSQL_PASSWORD" |
        relevo demo database --code demo_mysql --password-stdin --url 'mysql://root@mysql/valdeolmo?sslmode=require'
    depends_on:
      demo: { condition: service_completed_successfully }
      mysql: { condition: service_healthy }

configs:
  visibility:
    content: CREATE DATABASE temporal_visibility;

networks:
  # The proxy reaches the APIs and nothing else. Its address lies outside the range that Docker hands out.
  edge:
    ipam:
      config: [{ subnet: "${EDGE_NETWORK:-172.30.86}.0/24", ip_range: "${EDGE_NETWORK:-172.30.86}.128/25" }]

volumes:
  home:
  cache:
  certificates:
  postgres:
  temporal:
  opensearch:
  s3:
  mysql:
