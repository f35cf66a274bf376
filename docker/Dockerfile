# One image for Airflow's services, its workers and the command line. Build it from the repository's root.
FROM python:3.11.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/chronicle UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-cache --no-dev --extra cluster --no-install-project
COPY README.md LICENSE ./
COPY chronicle chronicle
COPY dags dags
RUN uv sync --frozen --no-cache --no-dev --extra cluster --no-editable \
    && /opt/chronicle/bin/chronicle reader fetch /opt/reader

FROM python:3.11.11-slim-bookworm
COPY --from=build /opt/chronicle /opt/chronicle
COPY --from=build /opt/reader /opt/reader
COPY dags /opt/dags
COPY docker/plugins /opt/plugins
ENV PATH=/opt/chronicle/bin:$PATH \
    CHRONICLE_READER=/opt/reader \
    AIRFLOW_HOME=/home/chronicle/airflow \
    AIRFLOW__CORE__DAGS_FOLDER=/opt/dags \
    AIRFLOW__CORE__PLUGINS_FOLDER=/opt/plugins
RUN useradd --uid 50000 --create-home chronicle \
    && install -d -o chronicle -g chronicle /home/chronicle/airflow
USER 50000
WORKDIR /home/chronicle
CMD ["chronicle", "--help"]
