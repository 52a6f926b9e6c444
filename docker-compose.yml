# The scaled set-up on one machine. docs/reference/scaling.md has the steps.
name: peldano

x-peldano: &peldano
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 70s # replies in progress get 60 s to finish
  env_file:
    - path: .env # provider keys, and any other setting
      required: false
  environment:
    PELDANO_DATA_DIR: /data
    PELDANO_BASE_URL: ${PELDANO_BASE_URL:-http://localhost:8000}
    # A proxy on the host, or in another container, reaches web from this network.
    PELDANO_TRUSTED_PROXIES: ${PELDANO_TRUSTED_PROXIES:-172.29.77.0/24}
    DATABASE_URL: postgres://peldano@postgres:5432/peldano
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a new POSTGRES_PASSWORD in .env; openssl rand -hex 24 makes one}
    REDIS_URL: redis://:${REDIS_PASSWORD:?Put a new REDIS_PASSWORD in .env; openssl rand -hex 24 makes one}@redis:6379/0
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *peldano
    command: [peldano, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000 # for the TLS proxy on this machine
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/readyz')"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *peldano
    command: [peldano, worker]
    healthcheck:
      test: [CMD, peldano, doctor, --only, queue]
      interval: 60s
      timeout: 30s
      start_period: 60s

  beat:
    <<: *peldano
    command: [peldano, beat]
    healthcheck:
      test: [CMD, peldano, doctor, --only, cache]
      interval: 60s
      timeout: 30s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: peldano
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: the server that the image starts to set itself up listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, peldano]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 20

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.77.0/24

volumes:
  data:
  postgres:
  redis:
