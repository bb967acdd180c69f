"""Times Ostend's compression and `stitch_core` (install it with pip) on the same 500 programs, each on one core."""

import json
import re
import subprocess
import time

import stitch_core

EXAMPLE = ["--release", "--quiet", "-p", "ostend-library", "--example", "compression_speed"]


def symbols(programs: list[str]) -> int:
    return sum(word != "lam" for program in programs for word in re.findall(r"[^\s()]+", program))


def main() -> None:
    built = subprocess.check_output(["cargo", "build", *EXAMPLE, "--message-format=json"], text=True)
    example = next(path for line in built.splitlines() if (path := json.loads(line).get("executable")))
    ours = json.loads(subprocess.check_output([example]))

    programs = [program.replace("lambda", "lam") for program in ours["programs"]]
    start = time.process_time()
    theirs = stitch_core.compress(programs, iterations=5, max_arity=3, threads=1, silent=True)
    their_seconds = time.process_time() - start
    print(f"ostend       {ours['seconds']:.3f} s by the clock; {ours['before']} -> {ours['after']} symbols")
    print(f"stitch_core  {their_seconds:.3f} s of CPU; {symbols(programs)} -> {symbols(theirs.rewritten)} symbols")


if __name__ == "__main__":
    main()
