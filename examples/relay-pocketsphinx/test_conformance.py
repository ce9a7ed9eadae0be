from relaycore.testing import STTContract


class TestPocketSphinx(STTContract):
    name = "pocketsphinx"
