# docker compose up --detach --wait
# docker compose exec smartcrawler cat /data/token     then sign in at http://localhost:8000

services:
  smartcrawler:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - 127.0.0.1:8000:8000
    environment:
      SMARTCRAWLER_SEARXNG_URL: http://searxng:8080
      # These are passed on from your shell or from .env, if they are set there.
      SMARTCRAWLER_TOKEN:
      SMARTCRAWLER_CONTACT:
      SMARTCRAWLER_SCOPE:
    volumes:
      - crawls:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging: &rotated
      driver: local
    depends_on:
      - searxng

  # It publishes no port, so only the crawler can reach it.
  searxng:
    image: docker.io/searxng/searxng:latest
    restart: unless-stopped
    # Its key signs nothing that outlives a run, so each start makes a new one.
    entrypoint:
      - sh
      - -c
      - SEARXNG_SECRET=$$(head -c 30 /dev/urandom | base64) exec /usr/local/searxng/entrypoint.sh
    configs:
      - source: searxng
        target: /etc/searxng/settings.yml
    logging: *rotated

configs:
  searxng:
    content: |
      use_default_settings: true
      server: {limiter: false, public_instance: false}
      search: {formats: [html, json]}

volumes:
  crawls:
