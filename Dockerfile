FROM python:3.13-slim AS build
RUN python -m venv /opt/peldano && pip install --no-cache-dir uv==0.14.0
COPY . /source
# uv takes the pinned versions from the pyproject.toml of its working directory. pip would not.
WORKDIR /source
# For pronunciation without a cloud: --build-arg EXTRAS='[speech]'
ARG EXTRAS=""
RUN uv pip install --no-cache --compile-bytecode --python /opt/peldano ".${EXTRAS}"

FROM python:3.13-slim
# The local model needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/peldano /opt/peldano
RUN useradd --create-home --uid 10001 peldano && install -d -m 0700 -o peldano -g peldano /data
USER 10001
WORKDIR /home/peldano
ENV PATH=/opt/peldano/bin:$PATH PYTHONUNBUFFERED=1 PELDANO_DATA_DIR=/data HF_HOME=/data/models/hub
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/readyz')"]
CMD ["peldano", "serve", "--host", "0.0.0.0", "--port", "8000"]
