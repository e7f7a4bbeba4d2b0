# Untested: no container engine was at hand where this was written.
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home consensus \
    && install -d -o consensus -m 700 /data

COPY pyproject.toml constraints.txt README.md /src/
COPY packages /src/packages
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src && rm -rf /src

USER consensus
ENV CONSENSUS_HOME=/data CONSENSUS_LOG_FORMAT=json
VOLUME /data
EXPOSE 3500
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:3500/api/health')"]
ENTRYPOINT ["consensus"]
CMD ["serve", "--scope", "Public", "--port", "3500", "--no-open"]
