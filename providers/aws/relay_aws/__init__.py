"""The aws profile's providers. What they are given leaves the house."""

from relay_aws import account, bedrock, polly, transcribe
from relaycore import Provider, hookimpl


@hookimpl
def relay_providers() -> list[Provider]:
    return [
        Provider(
            "stt", "transcribe", transcribe.Transcribe, check=transcribe.check, options=transcribe.Options, cloud=True
        ),
        Provider(
            "llm", "bedrock", bedrock.Bedrock, check=account.check, options=bedrock.Options, cloud=True, acts=False
        ),
        Provider("tts", "polly", polly.Polly, check=account.check, options=polly.Options, cloud=True),
    ]
