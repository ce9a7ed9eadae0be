"""What happens as time passes: work that falls due, fading, and a clock that is set."""
