"""Phone calls to the house."""
