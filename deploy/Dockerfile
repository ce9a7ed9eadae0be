FROM public.ecr.aws/lambda/python:3.12
# A function can write only to /tmp, so the models that stay at home are fetched now.
ENV FR_CACHE_DIR=/opt/relay HF_HOME=/opt/hub FR_DATA_DIR=/tmp/relay
COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY configs /src/configs
COPY pipelines /src/pipelines
COPY providers /src/providers
COPY relaycore /src/relaycore
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[aws]" \
    && FR_TTS=browser relay models pull --profile local \
    && chmod -R a+rX /opt
ENV HF_HUB_OFFLINE=1
CMD ["relaycore.cli.aws_lambda.handler"]
