"""Prints what the hazard checks cost, as ratios to --no-checks in the same run.

usage: compare.py SAMEBROT CHECKS_BENCHMARK [--scale N] [--threads N] [NAME...]
"""

import argparse
import os
import statistics
import subprocess
import time


def measure(command: list[str]) -> tuple[float, int, str]:
    """Returns the seconds, the most memory in bytes, and what it printed."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status != 0:
        raise SystemExit(f"{command} has failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samebrot")
    parser.add_argument("benchmark")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--scale", default="10")
    parser.add_argument("--threads", default=str(os.cpu_count()))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_intermixed_args()
    emulate = [options.samebrot, "emulate", "--threads", options.threads]
    ratios = []
    print("kernel      seconds without  time  memory over data")
    for name in options.names or measure([*emulate, "--", options.benchmark])[2].split():
        program = ["--", options.benchmark, name, options.scale]
        runs = [
            (measure([*emulate, "--no-checks", *program]), measure([*emulate, *program]))
            for _ in range(options.runs)
        ]
        (plain, plain_bytes, data), (checked, checked_bytes, _) = map(min, zip(*runs, strict=True))
        ratios.append(checked / plain)
        shadow, mebibytes = (checked_bytes - plain_bytes) / int(data), int(data) / 2**20
        print(f"{name:10} {plain:16.3f} {ratios[-1]:5.1f} {shadow:7.1f} of {mebibytes:.1f} MiB")
    print(f"geometric mean {statistics.geometric_mean(ratios):18.1f}")


main()
