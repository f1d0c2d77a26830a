FROM node:24.14.0-bookworm-slim AS node

FROM python:3.11.15-slim-bookworm AS base

FROM base AS build
COPY --from=node /usr/local /opt/node
ENV PATH=$PATH:/opt/node/bin UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
RUN pip install --no-cache-dir --disable-pip-version-check uv==0.14.0 && uv venv /opt/relevo
WORKDIR /source
# The lock is a constraint here, so its test tools and PyTorch's CUDA libraries are left out.
COPY pyproject.toml requirements.lock ./
RUN uv pip install --python /opt/relevo --torch-backend cpu --requirements pyproject.toml --constraints requirements.lock
# Building the wheel builds the panel.
COPY . .
RUN uv pip install --python /opt/relevo --no-deps .

FROM base
RUN useradd --uid 10001 --create-home relevo \
    && install -d -o relevo -g relevo -m 700 /var/lib/relevo /var/cache/relevo
COPY --from=build /opt/relevo /opt/relevo
ENV PATH=/opt/relevo/bin:$PATH RELEVO_HOME=/var/lib/relevo RELEVO_CACHE=/var/cache/relevo
USER 10001
WORKDIR /home/relevo
EXPOSE 3000
ENTRYPOINT ["relevo"]
CMD ["serve", "--host", "0.0.0.0"]
