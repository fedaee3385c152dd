"""Turns samples into Markdown tables."""

import statistics

from comparison.measure import Sample
from comparison.suites import Suite, Table


def progress_line(sample: Sample) -> str:
    figures = " ".join(
        f"{name}={sample.figures[name]:.0f}" for name in ("warm_ms", "process_ms", "peak_mb") if name in sample.figures
    )
    return f"{' '.join(sample.key)}: {'FAILED, ' + sample.failure if sample.failure else figures}"


def failures(samples: list[Sample]) -> list[str]:
    lines = [f"{sample.program} on {sample.vm}: {sample.failure}" for sample in samples if sample.failure]
    outputs = {(sample.program, sample.output_hash) for sample in samples}
    programs = [program for program, _ in outputs]
    return lines + [f"{name}: the outputs differ" for name in sorted(set(programs)) if programs.count(name) > 1]


def median_and_spread(values: list[float]) -> str:
    if not values:
        return "-"
    median = statistics.median(values)
    text = f"{median:,.0f}" if median >= 100 else f"{median:.3g}"
    return f"{text} ±{(max(values) - min(values)) / 2 / median:.0%}" if len(values) > 1 and median else text


def row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def format_table(suite: Suite, table: Table, samples: list[Sample]) -> list[str]:
    others = suite.vms[1:]
    headings = [table.title, *(vm.label for vm in suite.vms), *(f"Tamp / {vm.label}" for vm in others), "Runs"]
    lines = [row(headings), "|---|" + "--:|" * (len(headings) - 1)]
    ratios: list[list[float]] = [[] for _ in others]
    for program in suite.programs:
        figure = table.figure if isinstance(table.figure, str) else table.figure[program]
        own = [sample for sample in samples if sample.program == program and not sample.failure]
        values = [[sample.figures[figure] for sample in own if sample.vm == vm.name] for vm in suite.vms]
        if not own:
            continue
        cells = [program if figure == table.figure else f"{program}, `{figure}`", *map(median_and_spread, values)]
        for column, theirs in zip(ratios, values[1:]):
            if values[0] and theirs and min(values[0] + theirs) > 0:
                column.append(statistics.median(values[0]) / statistics.median(theirs))
                cells.append(f"{column[-1]:.2f}")
            else:
                cells.append("-")
        lines.append(row([*cells, "/".join(str(len(runs)) for runs in values)]))
    if isinstance(table.figure, str) and any(ratios):
        means = [
            f"**{statistics.geometric_mean(column):.2f}** of {len(column)}" if column else "-" for column in ratios
        ]
        lines.append(row(["Geometric mean", *("" for _ in suite.vms), *means, ""]))
    return [*lines, ""]


def tables(suite: Suite, samples: list[Sample]) -> str:
    lines = [f"### {suite.title}", ""]
    if not samples:
        return "\n".join([*lines, "No samples.", ""])
    for table in suite.tables:
        lines += format_table(suite, table, samples)
    return "\n".join(lines + [f"FAILED: {failure}" for failure in failures(samples)])
