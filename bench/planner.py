"""Compares the planner's choices with alternative plans, and fits its constants to the timings."""

import os
import re
import statistics
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import measure
import numpy
import scipy.optimize
from tables import format_table

CYCLES_HEADER = measure.ROOT / "core" / "split" / "plan" / "cycles.hpp"
# The constants are cycles at this clock frequency, which the planner uses to size its steps.
CYCLES_PER_SECOND = 3e9
# The number of units to sample, by n.
SAMPLE_COUNTS = {20: 12, 21: 12, 22: 10, 23: 8, 24: 6, 25: 4, 26: 3, 27: 2, 28: 2, 29: 2}


@dataclass(frozen=True)
class TimedPlan:
    n: int
    seed: int
    name: str
    is_chosen: bool
    seconds: float
    operation_counts: list[float]


def parse_timed_plans(lines: Iterable[str]) -> list[TimedPlan]:
    return [
        TimedPlan(
            int(n),
            int(seed),
            name,
            chosen == "1",
            float(seconds),
            list(map(float, operation_counts)),
        )
        for n, seed, name, chosen, seconds, *operation_counts in map(str.split, lines)
    ]


def time_plans() -> list[TimedPlan]:
    """Times the plans on all CPUs concurrently, so that caches are shared as in a count."""
    program = str(measure.BUILD / "nqueens_time_plans")
    jobs = [(n, seed) for n in reversed(SAMPLE_COUNTS) for seed in range(1, SAMPLE_COUNTS[n] + 1)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outputs = pool.map(
            lambda job: measure.run_and_capture_stdout(program, *map(str, job)), jobs
        )
    return parse_timed_plans(line for output in outputs for line in output.splitlines())


def group_by_sample(plans: list[TimedPlan]) -> list[list[TimedPlan]]:
    samples: dict[tuple[int, int], list[TimedPlan]] = {}
    for plan in plans:
        samples.setdefault((plan.n, plan.seed), []).append(plan)
    return [samples[key] for key in sorted(samples)]


def fit_cycles(plans: list[TimedPlan], prior_cycles: list[float]) -> list[float]:
    """Returns the cycles per operation, by non-negative least squares of the relative errors.

    An error common to all plans of a sample changes no choice, so deviations within a sample have
    more weight than its mean. Regularisation toward `prior_cycles` fixes the values that the
    timings leave underdetermined.
    """
    prior_weight = 0.4
    rows, targets = (
        [prior_weight * numpy.diag(1 / numpy.maximum(prior_cycles, 0.1))],
        [prior_weight] * len(prior_cycles),
    )
    means = []
    for sample in group_by_sample(plans):
        ratios = numpy.array(
            [numpy.divide(p.operation_counts, p.seconds * CYCLES_PER_SECOND) for p in sample]
        )
        means.append(ratios.mean(axis=0))
        rows += [3 * (ratios - means[-1]), 2 * means[-1]]
        targets += [0] * len(sample) + [2]
    cycles = scipy.optimize.nnls(numpy.vstack(rows), targets)[0]
    return list(cycles / numpy.mean(numpy.dot(means, cycles)))


def print_fitted_constants(plans: list[TimedPlan]) -> None:
    constants = re.findall(r"^ +([\d.e+-]+), +// (\w+)$", CYCLES_HEADER.read_text(), re.MULTILINE)
    fitted = fit_cycles(plans, [float(value) for value, _ in constants])
    print(f"fitted to {len(plans)} timings, for {CYCLES_HEADER.relative_to(measure.ROOT)}:")
    for value, (_, name) in zip(fitted, constants, strict=True):
        print(f"    {float(f'{value:.2g}'):g},  // {name}")


def format_choice_table(plans: list[TimedPlan]) -> str:
    rows = []
    for n in SAMPLE_COUNTS:
        samples = group_by_sample([plan for plan in plans if plan.n == n])
        ratios = [
            next(p.seconds for p in sample if p.is_chosen) / min(p.seconds for p in sample)
            for sample in samples
        ]
        rows.append([n, len(samples), f"{statistics.mean(ratios):.2f}", f"{max(ratios):.2f}"])
    return format_table(["n", "units", "mean over the best", "worst"], rows)


def measure_planner() -> str:
    plans = time_plans()
    print_fitted_constants(plans)
    return format_choice_table(plans)
