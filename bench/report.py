"""Measures, and rewrites the marked tables and the plot of BENCHMARKS.md."""

import argparse
import datetime
import platform
import re
import statistics
from collections.abc import Callable
from pathlib import Path

import any_board
import boards
import estimates
import half_turn
import lists
import long_counts
import matplotlib.figure
import measure
import one_solution
import planner
import sweep
from tables import format_duration, format_table

REPORT = measure.ROOT / "BENCHMARKS.md"


def describe_hardware() -> str:
    cpu = dict(
        re.findall(r"^(.+?):\s+(.+)$", measure.run_and_capture_stdout("lscpu"), re.MULTILINE)
    )
    cache = (measure.BUILD / "CMakeCache.txt").read_text()
    compiler = re.findall(r"^CMAKE_CXX_COMPILER:\w+=(.+)$", cache, re.MULTILINE)[0]
    model = f"family {cpu.get('CPU family', '?')}, model {cpu.get('Model', '?')}"
    properties = {
        "CPU": f"{cpu['Model name']} ({model}), {measure.get_info('threads')} CPUs",
        "Caches": f"L2 {cpu.get('L2 cache', '?')}, L3 {cpu.get('L3 cache', '?')}",
        "Hypervisor": cpu.get("Hypervisor vendor", "none"),
        "SIMD targets": measure.get_info("simd"),
        "System": platform.freedesktop_os_release()["PRETTY_NAME"],
        "Compiler": measure.run_and_capture_stdout(compiler, "--version").splitlines()[0],
        "Release": f"{measure.get_info('version')}, commit {measure.get_info('commit')}",
        "Date": str(datetime.date.today()),
    }
    return "\n".join(f"- {name}: {value}" for name, value in properties.items())


def plot_growth(seconds: dict[str, dict[int, float]]) -> None:
    figure = matplotlib.figure.Figure(figsize=(7, 4.2), layout="tight")
    axes = figure.subplots()
    for engine, by_n in seconds.items():
        label = "dfs-scalar (textbook)" if engine == "dfs-scalar" else engine
        axes.semilogy(list(by_n), list(by_n.values()), marker="o", label=label)
    axes.set(xlabel="n", ylabel="seconds on one thread", xticks=list(seconds["split"]))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(measure.ROOT / "docs" / "growth.svg", metadata={"Date": None})


def measure_growth() -> str:
    seconds: dict[str, dict[int, float]] = {}
    for timing in measure.run_benchmarks("growth", repetitions=1):
        seconds.setdefault(timing.engine, {})[timing.n] = timing.seconds
    plot_growth(seconds)
    rows = [
        [str(n), *(format_duration(by_n[n]) if n in by_n else "" for by_n in seconds.values())]
        for n in seconds["split"]
    ]
    return format_table(["n", *(f"`{engine}`" for engine in seconds)], rows)


def measure_engines() -> str:
    timings = sorted(
        measure.run_benchmarks("engines", repetitions=3), key=lambda timing: timing.seconds
    )
    return format_table(
        ["engine", "time"], [[f"`{t.engine}`", format_duration(t.seconds)] for t in timings]
    )


def measure_targets() -> str:
    jobs: dict[str, dict[str, str]] = {}
    for timing in measure.run_benchmarks("targets", repetitions=3):
        job = f"`{timing.job} {timing.n} --engine {timing.engine}`"
        jobs.setdefault(job, {})[timing.simd] = format_duration(timing.seconds)
    rows = [[job, *times.values()] for job, times in jobs.items()]
    return format_table(["job", *measure.get_info("simd").split()], rows)


def measure_threads() -> str:
    thread_count = int(measure.get_info("threads"))
    rows = []
    for job in ("count 19", "count 16 --engine dfs", "list 15 --engine dfs"):
        runs = ((1, 1), (1, thread_count), (thread_count, 1))
        rounds = [
            [
                measure.time_concurrent_processes(process_count, f"{job} -t {t}".split())
                for process_count, t in runs
            ]
            for _ in range(9)
        ]
        efficiency = statistics.median(
            process_time / thread_time for _, thread_time, process_time in rounds
        )
        times = (
            format_duration(statistics.median(column)) for column in zip(*rounds, strict=False)
        )
        rows.append([f"`{job}`", *times, f"{efficiency:.0%}"])
    header = [
        "job",
        "1 thread",
        f"{thread_count} threads",
        f"{thread_count} processes, per job",
        "efficiency",
    ]
    return format_table(header, rows)


def measure_counts(largest: int) -> str:
    runs = {n: measure.run_program("count", str(n)) for n in range(14, largest + 1)}
    rows = [
        [n, r.output, format_duration(r.seconds), f"{r.peak_mib:.0f} MiB"] for n, r in runs.items()
    ]
    return format_table(["n", "Q(n)", "time", "peak memory"], rows)


def rewrite_section(section: str, text: str) -> None:
    start, end = f"<!-- {section} -->\n", f"<!-- /{section} -->"
    prefix, suffix = REPORT.read_text().split(start)
    REPORT.write_text(f"{prefix}{start}{text}\n{suffix[suffix.index(end) :]}")


def main() -> None:
    sections: dict[str, Callable[[], str]] = {
        "hardware": describe_hardware,
        "growth": measure_growth,
        "engines": measure_engines,
        "estimates": estimates.measure_estimates,
        "targets": measure_targets,
        "sweep": lambda: sweep.measure_sweep(arguments.python),
        "formats": lists.measure_formats,
        "lists": lists.measure_full_lists,
        "visit": lists.measure_visit,
        "threads": measure_threads,
        "listing": lists.measure_memory,
        "constraints": boards.measure_constraints,
        "questions": any_board.measure_operations,
        "choices": any_board.measure_engine_choice,
        "finding": one_solution.measure_find,
        "shapes": one_solution.measure_shapes,
        "least": one_solution.measure_first_solution,
        "files": boards.measure_files,
        "reader": boards.measure_reader,
        "instances": lambda: boards.measure_instances(arguments.instances),
        "diagonals": lambda: boards.measure_diagonals(arguments.instances),
        "journal": long_counts.measure_journal,
        "shards": long_counts.measure_shards,
        "merge": long_counts.measure_merge,
        "simulation": long_counts.simulate_cluster,
        "calibration": lambda: long_counts.measure_calibration(arguments.largest),
        "projections": long_counts.measure_projections,
        "half-turn": half_turn.measure_engines,
        "half-turn-projections": half_turn.measure_projections,
        "planner": planner.measure_planner,
        "counts": lambda: measure_counts(arguments.largest),
    }
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(sections)} (default: all)")
    parser.add_argument("--largest", type=int, default=23, help="the maximum n to count in full")
    parser.add_argument("--instances", type=Path, help="a directory of CSPLib's .param files")
    parser.add_argument(
        "--python",
        default=str(measure.ROOT / "build" / "python-bench" / "bin" / "python"),
        help="an interpreter that can import nqueens (default: that of scripts/bench)",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(sections):
        parser.error(f"unknown section {unknown.pop()}")
    for section in arguments.sections or sections:
        if section in ("instances", "diagonals") and not arguments.instances:
            print(f"skipping {section}: it requires --instances")
            continue
        print(f"measuring {section}", flush=True)
        rewrite_section(section, sections[section]())


if __name__ == "__main__":
    main()
