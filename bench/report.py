"""Collects benchmark results, prints them as Markdown tables, and plots the speedups."""

from collections.abc import Iterable
from pathlib import Path

from matplotlib.figure import Figure

_SPEEDUP_HEADER = "| Workload | Card Referee | Baseline | Ratio | Target |\n|---|---|---|---|---|"
_MEASUREMENT_HEADER = "| Measurement | Result | Limit |\n|---|---|---|"
_MISSED_MARKER = "**missed**"

_speedup_rows: list[str] = []
_measurement_rows: list[str] = []
_plotted_speedups: dict[str, float] = {}


def _format_value(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def _format_target(target_speedup: str, is_met: bool) -> str:
    return target_speedup if is_met else f"{target_speedup} {_MISSED_MARKER}"


def add_speedup(
    label: str, result: str, baseline_result: str, speedup: float, target_speedup: float | None
) -> None:
    """Add a row that compares two formatted results. Only rows with a `target` are plotted."""
    target_text = ""
    if target_speedup is not None:
        target_text = _format_target(f"{target_speedup}x", is_met=speedup >= target_speedup)
        _plotted_speedups[label] = speedup
    speedup_text = f"{speedup:.2f}x" if speedup < 10 else f"{speedup:.0f}x"
    _speedup_rows.append(
        f"| {label} | {result} | {baseline_result} | {speedup_text} | {target_text} |"
    )


def add_throughput(
    label: str, seconds: float, baseline_seconds: float, target_speedup: float | None
) -> None:
    """Add a row that compares operations per second, given the seconds per operation."""
    rate, baseline_rate = f"{1 / seconds:,.0f}/s", f"{1 / baseline_seconds:,.0f}/s"
    add_speedup(label, rate, baseline_rate, baseline_seconds / seconds, target_speedup)


def add_measurement(label: str, value: float, unit: str, limit: float) -> None:
    """Add a row whose `value` must not exceed `limit`."""
    limit_text = _format_target(f"{limit} {unit}", is_met=value <= limit)
    _measurement_rows.append(f"| {label} | {_format_value(value)} {unit} | {limit_text} |")


def add_series(label: str, values: Iterable[float], unit: str) -> None:
    """Add a row of several values that have no limit."""
    values_text = ", ".join(_format_value(value) for value in values)
    _measurement_rows.append(f"| {label} | {values_text} {unit} | |")


def has_missed_target() -> bool:
    return any(_MISSED_MARKER in row for row in _speedup_rows + _measurement_rows)


def print_tables() -> None:
    for header, rows in (
        (_SPEEDUP_HEADER, _speedup_rows),
        (_MEASUREMENT_HEADER, _measurement_rows),
    ):
        if rows:
            print(header, *rows, "", sep="\n", flush=True)


def save_plot(output_file: Path) -> None:
    labels, speedups = zip(*reversed(_plotted_speedups.items()), strict=True)
    figure = Figure(figsize=(8, 9), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(labels, [speedup - 0.5 for speedup in speedups], left=0.5, color="#7fb3d5")
    axes.bar_label(bars, [f"{speedup:.3g}x" for speedup in speedups], padding=4)
    axes.axvline(1, color="black", linewidth=1, label="equal to the baseline")
    axes.set(xscale="log", xlim=(0.5, 2500), xlabel="speed relative to the baseline (log scale)")
    axes.legend()
    figure.savefig(output_file, dpi=100)
