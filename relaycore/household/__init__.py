"""A household's records, and its rules: plain functions that read and change a `Home`, which carries the time."""
