"""Speed and memory, beside the usual tools. Run `python -m benchmarks`."""
