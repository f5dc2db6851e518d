services:
  memotide:
    build: .
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    # A setting with no value is passed on from your shell or from .env, if it is set there.
    environment:
      MEMOTIDE_ALLOWED_HOSTS: memotide
      MEMOTIDE_URL:
      MEMOTIDE_LLM_MODEL:
      OPENAI_BASE_URL:
      OPENAI_API_KEY:
    init: true
    restart: unless-stopped
    # The servers finish their work, and then PostgreSQL writes a checkpoint.
    stop_grace_period: 1m

volumes:
  data:
