services:
  alarum:
    build: .
    env_file: .env
    environment:
      ALARUM_DATABASE: /data/alarum.db
    volumes:
      - data:/data
    # After a bad token, setting or database the bot idles, unhealthy, so only a crash or an outage restarts it.
    # "on-failure" would also stop the loop, but would not bring the bot back after a reboot.
    command: [run, --idle-on-fault]
    init: true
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
