# The journal page and the HTTP API, with no TensorFlow. docs/install.md says how to run it.
FROM python:3.13-slim AS build
RUN python -m venv /opt/icodle
WORKDIR /source
COPY requirements-inference.txt .
RUN /opt/icodle/bin/pip install --no-cache-dir -r requirements-inference.txt
COPY . .
RUN /opt/icodle/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
COPY --from=build /opt/icodle /opt/icodle
RUN useradd --create-home --uid 10001 icodle
# By number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/icodle
ENV PATH=/opt/icodle/bin:$PATH
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
# It refuses to start without ICODLE_TOKEN or ICODLE_PUBLIC=1.
ENTRYPOINT ["icodle", "serve", "--host", "0.0.0.0"]
