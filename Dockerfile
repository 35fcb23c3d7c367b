ARG BASE=python:3.14-slim

FROM ${BASE} AS build
# Set to "telemetry" to include OpenTelemetry's exporters.
ARG REQUIREMENTS=run
WORKDIR /src
COPY requirements/${REQUIREMENTS}.txt requirements.txt
RUN python -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir --require-hashes -r requirements.txt
COPY pyproject.toml README.md ./
COPY app app
COPY openapi-examples openapi-examples
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps .

FROM ${BASE}
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH CARD_REFEREE_HOST=0.0.0.0 PORT=8000
# To require an API key, pass -e CARD_REFEREE_API_KEYS="$KEY" to `docker run`.
# Never store a key in the image.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=5s \
  CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
CMD ["card-referee", "serve"]
