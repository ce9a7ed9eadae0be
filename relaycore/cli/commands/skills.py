import click

from relaycore.cli import assembly
from relaycore.cli.rows import print_rows


@click.command()
@assembly.profile_option
@assembly.json_option
def skills(profile: str | None, as_json: bool) -> None:
    """List the skills, and why any is unavailable."""
    found = assembly.load_skills(assembly.configure(profile=profile))
    # A plugin that could not be imported cannot say which skills it has, so it is listed by its own name.
    reasons = found.plugins.broken | {name: found.unavailable.get(name) for name in found.plugins.skills}
    print_rows(
        [{"name": name, "available": why is None, "reason": why} for name, why in sorted(reasons.items())], as_json
    )
