"""The household's rules: plain functions over a `Home`, which carries the time."""
