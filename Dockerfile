FROM debian:bookworm-slim

# No bubblewrap: Docker forbids the namespaces that it needs, so programs are confined by Landlock and seccomp.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates python3 python3-venv libseccomp2 gcc libc6-dev g++ fp-compiler fp-units-fcl default-jdk-headless \
        make libasan8 libubsan1 valgrind python3-pytest junit5 \
    && rm -rf /var/lib/apt/lists/*

RUN useradd --system --uid 10001 --user-group --home-dir /var/lib/labjudge --shell /usr/sbin/nologin labjudge \
    && install -d -o labjudge -g labjudge -m 0700 /var/lib/labjudge /var/cache/labjudge

COPY . /usr/src/labjudge
RUN python3 -m venv /opt/labjudge \
    && /opt/labjudge/bin/pip install --no-cache-dir "/usr/src/labjudge[postgres]"

ENV PATH=/opt/labjudge/bin:$PATH \
    LANG=C.UTF-8 \
    LABJUDGE_DATA_DIR=/var/lib/labjudge \
    LABJUDGE_CACHE_DIR=/var/cache/labjudge

USER 10001
WORKDIR /var/lib/labjudge
VOLUME ["/var/lib/labjudge", "/var/cache/labjudge"]
EXPOSE 8000

HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["python3", "-I", "-c", \
    "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]

CMD ["labjudge", "serve", "--host", "0.0.0.0", "--port", "8000"]
