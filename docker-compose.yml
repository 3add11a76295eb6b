# One container on SQLite:        docker compose up -d
# With PostgreSQL and workers:    put POSTGRES_PASSWORD=… in .env, then
#                                 docker compose --profile postgres up -d --scale worker=3

name: labjudge

x-labjudge: &labjudge
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Programs are compiled and run here. The size also bounds what a compiler can write.
  tmpfs: ["/tmp:exec,mode=1777,size=2g"]
  stop_grace_period: 20s

services:
  labjudge:
    <<: *labjudge
    ports: ["${LABJUDGE_LISTEN:-127.0.0.1:8000}:8000"]
    environment:
      LABJUDGE_DATABASE_URL: ${POSTGRES_PASSWORD:+postgresql://labjudge@postgres/labjudge}
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
      LABJUDGE_PUBLIC_URL:
      LABJUDGE_TRUSTED_PROXIES:
      LABJUDGE_TIME_ZONE:
      LABJUDGE_CODE_PAGE:
      LABJUDGE_METRICS_TOKEN:
      LABJUDGE_SLOTS:
      LABJUDGE_OIDC_ISSUER:
      LABJUDGE_OIDC_CLIENT_ID:
      LABJUDGE_OIDC_CLIENT_SECRET:
      LABJUDGE_OIDC_CLAIM:
      LABJUDGE_OIDC_MATCH:
      LABJUDGE_OIDC_SCOPES:
      LABJUDGE_PASSWORDS:
    volumes:
      - data:/var/lib/labjudge
      - cache:/var/cache/labjudge
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  worker:
    <<: *labjudge
    profiles: [postgres]
    command: [labjudge, worker]
    environment:
      LABJUDGE_DATABASE_URL: postgresql://labjudge@postgres/labjudge
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
      # So that `--scale worker=N` takes N cores.
      LABJUDGE_SLOTS: 1
    healthcheck:
      disable: true
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15-bookworm
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: labjudge
      # There is no default: with none, this container refuses to start.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, labjudge]
      interval: 5s
      retries: 12

volumes:
  data:
  cache:
  postgres:
