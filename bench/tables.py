"""Formats measurements as Markdown."""

from collections.abc import Iterable, Sequence


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def format_significant(value: float, digit_count: int = 3) -> str:
    rounded = float(f"{value:.{digit_count}g}")
    return f"{rounded:,.0f}" if rounded >= 10 ** (digit_count - 1) else f"{rounded:g}"


def format_duration(seconds: float) -> str:
    return (
        f"{format_significant(seconds * 1000)} ms"
        if seconds < 1
        else f"{format_significant(seconds)} s"
    )
