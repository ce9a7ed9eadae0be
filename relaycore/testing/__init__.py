"""The conformance tests that the built-in providers pass, for pytest. What this module exports is public.

class TestMyRecogniser(STTContract):
    name = "mine"
    options = {"size": "small"}
"""

from relaycore.testing.contracts import (
    ChannelContract,
    EndOfTurnContract,
    LLMContract,
    OverlapContract,
    SpeakerContract,
    STTContract,
    TTSContract,
    VADContract,
    WakeContract,
)
from relaycore.testing.skill_contract import SkillContract
from relaycore.testing.streaming_contract import StreamingSTTContract

__all__ = [
    "ChannelContract",
    "EndOfTurnContract",
    "LLMContract",
    "OverlapContract",
    "STTContract",
    "SkillContract",
    "SpeakerContract",
    "StreamingSTTContract",
    "TTSContract",
    "VADContract",
    "WakeContract",
]
