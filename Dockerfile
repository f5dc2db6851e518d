FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/memotide \
    && useradd --uid 1000 --create-home memotide \
    && install -d -o memotide -g memotide /data
ENV PATH=/opt/memotide/bin:$PATH MEMOTIDE_HOME=/data/home MEMOTIDE_CACHE=/data/cache

# The dependencies have a layer of their own, so that a change to the code does not fetch them again.
COPY requirements.txt /src/
RUN pip install --no-cache-dir --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src

USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
# The first start downloads PostgreSQL and the models into the volume.
HEALTHCHECK --start-period=10m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["memotide"]
CMD ["up", "--host", "0.0.0.0"]
