"""Time the product and its peers in one run: `python -m benchmarks --help`."""
