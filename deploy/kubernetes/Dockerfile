# syntax=docker/dockerfile:1
# The drift job's image. It runs no program, so it needs only the projects' Pulumi files.
# From the folder of your projects, with TOOL as this repository's path or git URL:
#   docker build --build-context assistant=TOOL --file Dockerfile --tag drift-job:1 .
ARG PULUMI_VERSION=3.277.0
FROM pulumi/pulumi-base:${PULUMI_VERSION} AS pulumi

FROM python:3.12-slim
COPY --from=pulumi /pulumi/bin/pulumi /usr/local/bin/pulumi
RUN --mount=from=assistant,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home --uid 10001 drift
USER 10001
WORKDIR /home/drift/projects
COPY --chown=10001 . .
CMD ["assistant", "drift", "--all"]
