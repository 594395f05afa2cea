"""The section on estimates."""

import json

import measure
from tables import format_significant, format_table

SECONDS = "10"
PUBLISHED = {
    28: "42.3882 (exact)",
    29: "44.8103 (exact)",
    30: "47.2675",
    32: "52.26 ± 0.03",
    64: "145.5 ± 0.13",
    128: "376.7 ± 0.26",
    256: "926.7 ± 0.5",
    512: "2205.7 ± 1.5",
    1024: "5104.6 ± 3.1",
}


def measure_estimates() -> str:
    rows = []
    for n in (28, 29, 30, 31, *(2**power for power in range(5, 12))):
        run = measure.run_program("estimate", str(n), "--seconds", SECONDS, "--seed", "1", "--json")
        result = json.loads(run.output)
        error = format_significant(result["ln_error"], 2) + (
            "" if result["error_reliable"] else ", unreliable"
        )
        decimals = 4 if n <= 64 else 2
        estimate = f"{result['ln_count']:.{decimals}f}"
        rows.append([n, estimate, error, f"{result['samples']:,}", PUBLISHED.get(n, "")])
    return format_table(
        ["n", "estimate of ln Q(n)", "standard error", "samples", "published"], rows
    )
