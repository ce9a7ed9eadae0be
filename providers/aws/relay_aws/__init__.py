"""The aws profile's providers. What they are given leaves the house."""

from relay_aws import account, bedrock, nova_sonic, polly, transcribe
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
        Provider(
            "llm",
            "nova_sonic",
            nova_sonic.NovaSonic,
            check=nova_sonic.check,
            options=nova_sonic.Options,
            cloud=True,
            takes_audio=True,
            acts=False,
        ),
        Provider("tts", "nova_sonic", nova_sonic.Voice, check=nova_sonic.check, options=nova_sonic.Options, cloud=True),
    ]
