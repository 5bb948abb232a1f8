"""Prints the emulator's time on everyday kernels over PoCL's, if their results are equal."""

import argparse
import os
import statistics
import subprocess


def output_of(command: list[str], threads: str) -> list[str]:
    environment = os.environ | {"POCL_CPU_MAX_CU_COUNT": threads}
    return subprocess.check_output(command, env=environment, text=True).split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samebrot")
    parser.add_argument("on_opencl")
    parser.add_argument("on_cuda", nargs="+", help="one build for each compiler")
    parser.add_argument("--kernels", nargs="+")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--launches", default="10")
    options = parser.parse_args()
    emulate = [options.samebrot, "emulate", "--threads", options.threads]
    commands = [
        [*emulate, *checks, "--", program]
        for checks in (["--no-checks"], [])
        for program in options.on_cuda
    ]
    print("kernel     PoCL, ms   each build without checks, then with; (first launch, ms)")
    rows = []
    for kernel in options.kernels or output_of([options.on_opencl], options.threads):
        (_, peer, expected), *runs = (
            output_of([*command, kernel, options.launches], options.threads)
            for command in ([options.on_opencl], *commands)
        )
        if any(digest != expected for _, _, digest in runs):
            raise SystemExit(f"the results of {kernel} differ")
        rows.append([float(best) / float(peer) for _, best, _ in runs])
        cells = (
            f"{ratio:7.2f} ({1000 * float(run[0]):4.0f})"
            for ratio, run in zip(rows[-1], runs, strict=True)
        )
        print(f"{kernel:10} {1000 * float(peer):8.2f}", *cells, flush=True)
    means = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
    print("geometric mean     ", *(f"{mean:7.2f}       " for mean in means))


main()
