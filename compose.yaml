# Untested: see docs/deployment.md. Put the variables in .env, then: docker compose up --scale worker=3
x-webagent: &webagent
  build: .
  restart: unless-stopped
  stop_grace_period: 90s
  depends_on:
    db: {condition: service_healthy}
  environment:
    WEBAGENT_DB: postgres://webagent@db/webagent
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    WEBAGENT_KEY: ${WEBAGENT_KEY:?}
    WEBAGENT_TOKEN: ${WEBAGENT_TOKEN:?}
    WEBAGENT_MODEL: ${WEBAGENT_MODEL:?}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}

services:
  server:
    <<: *webagent
    command: serve --addr :8080 --concurrency 0
    ports: ["127.0.0.1:8080:8080"]
  worker:
    <<: *webagent
    command: worker --concurrency 10
    # Chrome's sandbox needs user namespaces, which Docker's default profile forbids.
    security_opt: ["seccomp=unconfined"]
  db:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: webagent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["db:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username webagent
      interval: 2s
      retries: 30

volumes:
  db:
