FROM python:3.14-slim-trixie

RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[postgres]" && rm -rf /source

RUN useradd --system --create-home crosscheck \
    && install -d -o crosscheck -m 700 /data /models /backups
USER crosscheck
ENV CROSSCHECK_DATA_DIR=/data CROSSCHECK_MODEL_DIR=/models HF_HOME=/models/hub

ENTRYPOINT ["crosscheck"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
