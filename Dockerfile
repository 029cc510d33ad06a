# Any Debian-like image with Python 3.11 or later and its venv module will do.
ARG BASE_IMAGE=python:3.13-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY bot bot
COPY rules rules
COPY storage storage
RUN python3 -m venv /opt/alarum && /opt/alarum/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM ${BASE_IMAGE}
RUN useradd --uid 10001 --no-create-home alarum && install -d -o alarum -g alarum /data
COPY --from=build /opt/alarum /opt/alarum
ENV PATH=/opt/alarum/bin:$PATH ALARUM_DATABASE=/data/alarum.db
USER alarum
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --timeout=20s --start-period=60s CMD ["alarum", "health"]
ENTRYPOINT ["alarum"]
CMD ["run"]
