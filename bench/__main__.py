"""Runs the benchmark's sections, and prints their results. `make bench` runs this module."""

import argparse
import os
import sys
from pathlib import Path

from bench import report
from bench.measure import LOAD_CORE
from bench.sections.arrays import benchmark_arrays
from bench.sections.batches import benchmark_batches
from bench.sections.cli import benchmark_cli
from bench.sections.deployments import benchmark_deployments, benchmark_monitoring
from bench.sections.library import benchmark_library
from bench.sections.odds import benchmark_odds
from bench.sections.requests import benchmark_requests
from bench.sections.showdowns import benchmark_showdowns
from bench.servers import SERVE_COMMAND
from tests.utils.server import run_server

SECTIONS = {
    "requests": benchmark_requests,
    "monitoring": benchmark_monitoring,
    "deployments": benchmark_deployments,
    "python": benchmark_library,
    "showdowns": benchmark_showdowns,
    "arrays": benchmark_arrays,
    "odds": benchmark_odds,
    "batches": benchmark_batches,
    "cli": benchmark_cli,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure every feature against its target.")
    parser.add_argument(
        "sections",
        nargs="*",
        choices=SECTIONS,
        help="the sections to run (default: all, which also redraws docs/performance.png)",
    )
    selected_names = parser.parse_args().sections or SECTIONS
    os.sched_setaffinity(0, {LOAD_CORE})
    with run_server(*SERVE_COMMAND) as server:
        for name, run_section in SECTIONS.items():
            if name in selected_names:
                print(f"Measuring {name}...", file=sys.stderr)
                run_section(server)
    report.print_tables()
    if set(selected_names) == set(SECTIONS):
        report.save_plot(Path("docs/performance.png"))


if __name__ == "__main__":
    main()
