from contextlib import ExitStack, closing

import pytest

from relaycore.cli import assembly
from relaycore.settings import load_settings


@pytest.fixture
def open_store():
    with ExitStack() as stack:
        yield lambda url, **flags: stack.enter_context(
            closing(assembly.open_store(load_settings(database_url=url, **flags)))
        )


@pytest.fixture
def url_of(request):
    def url_of(name):
        found = None if name == "sqlite" else request.getfixturevalue(name)
        return getattr(found, "url", found)

    return url_of
