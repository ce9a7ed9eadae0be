"""The installed skills, in English, loaded once."""

from relaycore.household.registry.skills import SkillRegistry
from relaycore.plugins import Plugins

SKILLS = SkillRegistry(Plugins.installed())
