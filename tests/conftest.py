import gc
import os
import shutil
from contextlib import ExitStack, closing

import hypothesis
import pytest

from benchmarks.corpus import SHARED
from relaycore.household import preferences
from relaycore.protocols import OPTIONAL_KINDS
from relaycore.rooms import loudspeaker, responder
from relaycore.rooms.connected import Rooms
from tests.stand_ins import service
from tests.stand_ins.aws import aws_stand_ins
from tests.stand_ins.openai import openai_stand_in
from tests.stand_ins.twilio import twilio_stand_in
from tests.support import databases, voices
from tests.support.browser import NODE_MODULES, RETRY_HELD_TAPS, SharedBrowser, lean_chromium
from tests.support.conversation import house, hub_settings, shared_hub  # noqa: F401 - fixtures
from tests.support.family import open_family
from tests.support.home_assistant import PYTHON as HOME_ASSISTANT_PYTHON
from tests.support.home_assistant import running_home_assistant
from tests.support.hub import open_hub
from tests.support.links import follow
from tests.support.mail import DOVECOT, mail_servers
from tests.support.processes import serving
from tests.support.rooms import HUMMED, entered, hummed

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow, installs or torch")


def pytest_configure(config):
    if not config.option.all and not config.option.markexpr:
        config.option.markexpr = "not (slow or installs or torch)"


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests often wait for a server or a browser."""
    return (yield) + 1


def pytest_collection_modifyitems(items):
    """The longest go first, so that no worker is left with one at the end. Tests of models share what they load."""
    # Among the slow ones, these take minutes each.
    items.sort(key=lambda item: item.path.name not in ("test_benchmarks.py", "test_scenario.py"))
    items.sort(key=lambda item: [not item.get_closest_marker(name) for name in ("installs", "slow", "models")])


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported lives to the end, so searching it for garbage again and again would only take time."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        # At the default of 700, collecting is a tenth of a short test's time.
        gc.set_threshold(50_000)
        gc.enable()


@pytest.fixture(autouse=True)
def isolated(request, monkeypatch, tmp_path):
    """No test reads the user's settings or AWS account, or touches their home's data. Downloaded models are shared."""
    for name in [name for name in os.environ if name.startswith(("FR_", "AWS_")) and name != "FR_CACHE_DIR"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FR_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setenv("FR_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("FR_DEFAULT_TIMEZONE", "UTC")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "no-aws"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    # Nothing listens here, so every machine tests with the same recogniser.
    monkeypatch.setenv("FR_OPTIONS__PARAKEET__SOURCE", "http://127.0.0.1:9")
    # Or the house would sound different on each run, and a test that listens to it would now and then mishear.
    monkeypatch.setenv("FR_OPTIONS__PIPER__STEADY", "true")
    if not request.node.get_closest_marker("models"):
        # A test that swaps a profile's models for stand-ins need not name the optional ones.
        for kind in OPTIONAL_KINDS:
            monkeypatch.setenv(f"FR_{kind.upper()}", "none")
    monkeypatch.chdir(tmp_path)
    # So that a test hears the same voices whichever others have run.
    voices.reseed()


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture(scope="session")
def require():
    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture(scope="session")
def shared(require):
    require(SHARED.is_dir(), "the test data in ../shared")
    return SHARED


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def make_family():
    with ExitStack() as stack:
        yield lambda *plugins, **settings: stack.enter_context(open_family(*plugins, **settings))


@pytest.fixture
def family(make_family):
    """A home in the demo profile, where the caller says who is speaking."""
    return make_family(profile="demo")


@pytest.fixture
def make_hub():
    with ExitStack() as stack:
        yield lambda *plugins, **settings: stack.enter_context(open_hub(*plugins, **settings))


@pytest.fixture
def twilio(monkeypatch):
    """A strict stand-in, which `sms` and `call` are set to use."""
    with twilio_stand_in() as service:
        for key, value in service.options.items():
            monkeypatch.setenv(f"FR_OPTIONS__TWILIO__{key.upper()}", value)
        yield service


@pytest.fixture
def stand_in_models(request):
    if request.node.get_closest_marker("models"):
        service.load_models()


@pytest.fixture
def aws(monkeypatch, stand_in_models):
    """Transcribe, Bedrock and Polly, on loopback."""
    # The stand-ins share a busy processor with the tests.
    for provider in ("TRANSCRIBE", "POLLY"):
        monkeypatch.setenv(f"FR_OPTIONS__{provider}__TIMEOUT_S", "60")
    with aws_stand_ins(monkeypatch) as services:
        yield services


@pytest.fixture
def box(monkeypatch, stand_in_models):
    """An OpenAI-compatible server on loopback, which `chat`, `remote_stt` and `remote_tts` are set to use."""
    with openai_stand_in() as server:
        for provider in ("CHAT", "REMOTE_STT", "REMOTE_TTS"):
            monkeypatch.setenv(f"FR_OPTIONS__{provider}__URL", server.url)
            monkeypatch.setenv(f"FR_OPTIONS__{provider}__API_KEY", server.key)
            monkeypatch.setenv(f"FR_OPTIONS__{provider}__TIMEOUT_S", "60")
        monkeypatch.setenv("FR_OPTIONS__CHAT__MODEL", "small")
        yield server


@pytest.fixture(scope="session")
def postgres_server(require):
    require(databases.postgres_programs(), "PostgreSQL's server programs")
    with databases.postgres_server() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    """The URL of a new database."""
    return postgres_server.new_database()


@pytest.fixture
def dynamodb(monkeypatch):
    with databases.dynamodb_table(monkeypatch) as table:
        yield table


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **variables: stack.enter_context(serving(*arguments, **variables))


@pytest.fixture
def mail(require, monkeypatch):
    """Servers that `email` is set to use."""
    require(DOVECOT.exists(), "Dovecot's IMAP server")
    with mail_servers(monkeypatch) as servers:
        yield servers


@pytest.fixture(scope="session")
def home_assistant(require):
    """Tests share it, so each sets the states that it relies on and removes what it adds."""
    require(HOME_ASSISTANT_PYTHON.exists(), "Home Assistant, from `scripts/install-home-assistant`")
    with running_home_assistant() as running:
        yield running


@pytest.fixture(scope="session")
def node_modules(require):
    require(NODE_MODULES.is_dir() and shutil.which("node"), "Node.js, and `npm ci`")
    return NODE_MODULES


@pytest.fixture(scope="session")
def chromium(require, tmp_path_factory):
    found = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(found, "Chromium on PATH")
    folder = tmp_path_factory.mktemp("programs")
    with pytest.MonkeyPatch.context() as patch:
        # For the browser that the server starts.
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        yield lean_chromium(found, folder)


@pytest.fixture(scope="session")
def shared_browser(chromium):
    with closing(SharedBrowser(chromium)) as shared:
        yield shared


@pytest.fixture
def open_page(shared_browser):
    """The test fails if any page throws, breaks its security policy or asks another site for anything.

    It taps the button of a one-time link, unless `taps` is false. It may also go to addresses that begin with `visits`.
    `options` are for Playwright's `new_page`.
    """
    faults = []
    with shared_browser.in_use(), ExitStack() as stack:

        def open_page(link, *flags, script="", size=(768, 480), taps=True, visits="data:", **options):
            browser = stack.enter_context(shared_browser.launch(*flags)) if flags else shared_browser.browser
            page = browser.new_page(
                viewport={"width": size[0], "height": size[1]}, locale="en-US", reduced_motion="reduce", **options
            )
            stack.callback(page.context.close)
            own = ("/".join(link.split("/")[:3]), "data:", visits)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
            page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
            page.add_init_script(RETRY_HELD_TAPS + script)
            follow(page, link) if taps else page.goto(link)
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def make_kitchen(make_family, monkeypatch):
    # Or a slow machine would hear a filler that a fast one does not.
    monkeypatch.setattr(responder, "STALLS", {})
    # Or it would give up on a reply that a test keeps playing.
    monkeypatch.setattr(loudspeaker, "_LATE", 600)
    with ExitStack() as stack:

        def make(*providers, consent=True, devices=("kitchen",), stand_ins=HUMMED, **settings):
            family = make_family(hummed(*providers), **stand_ins | settings)
            if consent is not None:
                family.apply(preferences.set_consent, consent)
            rooms = Rooms(family.host)
            made = [stack.enter_context(entered(family, rooms, device)) for device in devices]
            return made if len(made) > 1 else made[0]

        yield make
