"""Measures the throughput and startup time of the three commands."""

import tempfile
from functools import partial
from pathlib import Path

from bench import report, workloads
from bench.measure import (
    measure_cli_seconds,
    measure_interleaved,
    measure_pokerkit_comparison_seconds,
)
from tests.utils.server import Server

CLI_LINE_COUNT = 1_000_000


def benchmark_cli(_: Server) -> None:
    for command, lines_per_case, target in (
        ("rank-only", 1, 5),
        ("suited", 2, None),
        ("full-house", 2, 2.5),
    ):
        case_count = CLI_LINE_COUNT // lines_per_case
        with tempfile.TemporaryDirectory() as directory:
            empty_file, large_file = Path(directory, "empty"), Path(directory, "large")
            empty_file.touch()
            large_file.write_text(
                "".join(workloads.make_cli_case(command) for _ in range(case_count))
            )
            seconds = measure_interleaved(
                pokerkit=measure_pokerkit_comparison_seconds,
                empty=partial(measure_cli_seconds, command, empty_file),
                large=partial(measure_cli_seconds, command, large_file),
            )
        case_seconds = seconds["large"] / case_count
        report.add_throughput(f"Command: {command}", case_seconds, seconds["pokerkit"], target)
        report.add_measurement(f"Command startup: {command}", seconds["empty"] * 1e3, "ms", 150)
