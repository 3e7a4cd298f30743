# Crosscheck for a whole school. docs/administration.md says how to fill in .env and start it.

x-crosscheck: &crosscheck
  build: .
  init: true
  restart: unless-stopped
  environment:
    CROSSCHECK_DATABASE_URL: postgresql+psycopg://crosscheck:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/crosscheck
    CROSSCHECK_BROKER_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis/0
    CROSSCHECK_PUBLIC_URL: ${CROSSCHECK_PUBLIC_URL:?Set CROSSCHECK_PUBLIC_URL in .env, such as https://debrief.example.org}
    CROSSCHECK_ZONE: ${CROSSCHECK_ZONE:?Set CROSSCHECK_ZONE in .env, such as Asia/Singapore}
    # A proxy on the host connects from the network's gateway. No other address may set X-Forwarded-*.
    CROSSCHECK_TRUSTED_PROXIES: ${CROSSCHECK_NETWORK_PREFIX:-172.29.83}.1
    CROSSCHECK_PHYSIOLOGY: ${CROSSCHECK_PHYSIOLOGY:-}
    CROSSCHECK_SENTENCE_MODEL: ${CROSSCHECK_SENTENCE_MODEL:-}
    CROSSCHECK_SPEAKER_MODEL: ${CROSSCHECK_SPEAKER_MODEL:-}
    CROSSCHECK_SPEECH_MODEL: ${CROSSCHECK_SPEECH_MODEL:-}
  volumes:
    - data:/data
    - models:/models
    - backups:/backups
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *crosscheck
  healthcheck:
    test: [CMD, crosscheck, ready]
    interval: 60s
    timeout: 20s

services:
  web:
    <<: *crosscheck
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-browser, --no-workers]
    ports:
      - 127.0.0.1:${CROSSCHECK_PORTS:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/v1/ready')"]
      interval: 15s
      timeout: 10s
      start_period: 30s

  signal-worker:
    <<: *worker
    command: [worker, signals, long]

  speech-worker:
    <<: *worker
    command: [worker, speech]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: crosscheck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, crosscheck]
      interval: 5s
      retries: 12

  # It keeps nothing on disk: the jobs table is the truth, and a lost message is sent again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

# The subnet is fixed so that the gateway's address is known.
networks:
  default:
    ipam:
      config:
        - subnet: ${CROSSCHECK_NETWORK_PREFIX:-172.29.83}.0/24
          gateway: ${CROSSCHECK_NETWORK_PREFIX:-172.29.83}.1

volumes:
  data:
  models:
  backups:
  postgres:
