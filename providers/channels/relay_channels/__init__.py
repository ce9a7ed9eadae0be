"""Email, SMS, iMessage, phone calls and push. Each is off until it has its keys."""

from relay_channels import bluebubbles, mail, push, twilio, twilio_streams
from relaycore import Provider, hookimpl


@hookimpl
def relay_providers() -> list[Provider]:
    return [
        Provider("channel", "email", mail.load, check=mail.check, options=mail.Options, cloud=True),
        *(
            Provider(
                "channel", name, load, check=twilio.check, options=twilio.Options, cloud=True, options_table="twilio"
            )
            for name, load in (("sms", twilio.Texts), ("call", twilio.Calls))
        ),
        Provider(
            "channel",
            "imessage",
            bluebubbles.IMessages,
            check=bluebubbles.check,
            options=bluebubbles.Options,
            cloud=True,
        ),
        Provider("channel", "push", push.Push, check=push.check, options=push.Options, cloud=True),
        Provider(
            "telephone",
            "twilio",
            twilio_streams.MediaStreams,
            check=twilio_streams.check,
            options=twilio.Options,
            cloud=True,
        ),
    ]
