"""Benchmarks of how names are heard and matched."""
