from relaycore.pipeline.providers import setup_for
from relaycore.plugins import Plugins
from relaycore.settings import load_settings


def load(kind, name, **options):
    """As a server would, from the variables and these options."""
    provider = Plugins.installed().providers[kind, name]
    setup = setup_for(provider, load_settings(options={name: options}))
    provider.check(setup)
    return provider.load(setup)
