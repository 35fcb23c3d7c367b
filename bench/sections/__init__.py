"""One module for each section of the benchmark. Each adds its rows to `bench.report`."""
