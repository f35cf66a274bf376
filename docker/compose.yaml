# Chronicle on Celery workers that share no disk. Run docker/make-secrets first; see docs/cluster.md.
name: chronicle

x-environment: &environment
  CHRONICLE_WORKSPACE: s3://chronicle/news
  CHRONICLE_DATABASE_URL: postgresql://chronicle:${POSTGRES_PASSWORD:?run docker/make-secrets}@postgres:5432/chronicle
  CHRONICLE_OPENSEARCH_URL: http://opensearch:9200
  CHRONICLE_WATCH_QUEUE: hourly
  # These come from your shell, or from .env.
  CHRONICLE_ALERT_URL:
  CHRONICLE_DIGEST_URLS:
  CHRONICLE_GUARDIAN_KEY:
  CHRONICLE_MODEL_CONN_ID:
  CHRONICLE_MODEL_KEY:
  CHRONICLE_MODEL_NAME:
  CHRONICLE_MODEL_URL:
  CHRONICLE_OPENSEARCH_CONN_ID:
  CHRONICLE_THREADS:
  AWS_ENDPOINT_URL: http://storage:8333
  AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?run docker/make-secrets}
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run docker/make-secrets}
  AWS_DEFAULT_REGION: us-east-1
  AIRFLOW__CORE__EXECUTOR: CeleryExecutor
  AIRFLOW__CORE__LOAD_EXAMPLES: "False"
  AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
  AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?run docker/make-secrets}
  # The UI fetches each task's log from the worker that ran it.
  AIRFLOW__CORE__HOSTNAME_CALLABLE: airflow.utils.net.get_host_ip_address
  AIRFLOW__API__SECRET_KEY: ${API_SECRET:?run docker/make-secrets}
  AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?run docker/make-secrets}
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://chronicle:${POSTGRES_PASSWORD}@postgres:5432/airflow
  AIRFLOW__CELERY__RESULT_BACKEND: db+postgresql+psycopg://chronicle:${POSTGRES_PASSWORD}@postgres:5432/airflow
  AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run docker/make-secrets}@redis:6379/0
  AIRFLOW__CELERY__WORKER_CONCURRENCY: "1"

x-checking: &checking
  interval: 20s
  timeout: 30s
  retries: 5
  start_period: 2m

x-chronicle: &chronicle
  build: { context: .., dockerfile: docker/Dockerfile }
  environment: *environment
  init: true
  networks: [inside, outside]

x-airflow: &airflow
  <<: *chronicle
  restart: unless-stopped
  depends_on:
    prepare: { condition: service_completed_successfully }

x-server: &server
  restart: unless-stopped
  networks: [inside]

services:
  postgres:
    <<: *server
    image: postgres:18.1-bookworm
    environment:
      POSTGRES_USER: chronicle
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    configs:
      - { source: airflow-database, target: /docker-entrypoint-initdb.d/airflow.sql }
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      <<: *checking
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, chronicle]

  redis:
    <<: *server
    image: redis:8.2.2-bookworm
    user: redis
    command: [sh, -c, 'exec redis-server --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      <<: *checking
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  storage:
    <<: *server
    image: chrislusf/seaweedfs:4.18
    command: [server, -dir=/data, -ip=storage, -s3, -master.volumeSizeLimitMB=1024, -volume.max=0]
    environment:
      AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY}
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY}
    volumes: [storage:/data]
    healthcheck:
      <<: *checking
      test: [CMD, wget, -q, -O, /dev/null, "http://storage:8333/healthz"]

  opensearch:
    <<: *server
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
      # The image's own security comes with well-known users and keys. Only `inside` reaches this server.
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
    volumes: [opensearch:/usr/share/opensearch/data]
    healthcheck:
      <<: *checking
      test: [CMD, curl, -fs, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"]

  prepare:
    <<: *chronicle
    command:
      - sh
      - -ec
      - |
        python -c 'import s3fs; s3fs.S3FileSystem().makedirs("chronicle", exist_ok=True)'
        airflow db migrate
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
      storage: { condition: service_healthy }
      opensearch: { condition: service_healthy }

  api-server:
    <<: *airflow
    command:
      - sh
      - -ec
      - |
        umask 077
        printf '{"admin": "%s"}' "$$ADMIN_PASSWORD" > "$$AIRFLOW_HOME/simple_auth_manager_passwords.json.generated"
        exec airflow api-server
    environment:
      <<: *environment
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?run docker/make-secrets}
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *checking
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8080/api/v2/monitor/health")

  dag-processor:
    <<: *airflow
    command: [airflow, dag-processor]
    healthcheck:
      <<: *checking
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  scheduler:
    <<: *airflow
    command: [airflow, scheduler, --skip-serve-logs]
    healthcheck:
      <<: *checking
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  worker: &worker
    <<: *airflow
    command: [airflow, celery, worker]
    deploy: { replicas: 2 }
    stop_grace_period: 5m
    depends_on:
      api-server: { condition: service_healthy }
    healthcheck:
      <<: *checking
      test:
        - CMD-SHELL
        - celery --app airflow.providers.celery.executors.celery_executor.app inspect ping -d "celery@$$HOSTNAME"

  # So that neither the poll nor the watch waits behind a backfill.
  hourly-worker:
    <<: *worker
    command: [airflow, celery, worker, --queues, hourly, --concurrency, "2"]
    deploy: { replicas: 1 }

  # The command line: docker compose run --rm cli chronicle status
  cli:
    <<: *airflow
    restart: "no"
    profiles: [cli]

configs:
  airflow-database:
    content: CREATE DATABASE airflow;

networks:
  inside: { internal: true }
  outside:

volumes:
  postgres:
  storage:
  opensearch:
