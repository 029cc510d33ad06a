services:
  alarum:
    build: .
    env_file: .env
    environment:
      ALARUM_DATABASE: /data/alarum.db
    volumes:
      - data:/data
    # Docker waits at most a minute between restarts, and 1,000 logins in a day reset the token.
    # A bad token or setting never reaches the gateway, so it does not count towards that.
    restart: unless-stopped
    stop_grace_period: 15s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    logging:
      options:
        max-size: 10m
        max-file: "3"

volumes:
  data:
