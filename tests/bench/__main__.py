"""Times okstra beside git and the hook managers, and holds it to its targets."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import commit_rows
import done_row
import merged_rows
import pool_rows
import prove_row
import push_row
import reading_rows
import run_row
import sandbox_row
import start_row
from lab import FULL, SOURCE, TINY, Lab, WrongAnswer
from report import Table, describe_machine

ROWS: dict[str, Callable[[Lab, Table], None]] = {
    "commit": commit_rows.few_files,
    "commit-large": commit_rows.many_files,
    "commit-checks": commit_rows.receipt_and_report,
    "commit-history": commit_rows.long_history,
    "plan": reading_rows.plan,
    "status": reading_rows.status,
    "update": reading_rows.update,
    "status-merged": merged_rows.status,
    "start": start_row.start,
    "done": done_row.done,
    "clean": merged_rows.clean,
    "setups": pool_rows.setups,
    "processes": pool_rows.processes,
    "chain": pool_rows.chain,
    "push": push_row.push,
    "prove": prove_row.prove,
    "run": run_row.run,
    "sandbox": sandbox_row.sandbox,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 tests/bench",
        description=__doc__,
        epilog="It exits with 1 if a target is missed, and with 2 if an answer is wrong.",
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    add("--binary", type=Path, help="the git-okstra to time (default: run ./install.sh)")
    add("--keep", type=Path, metavar="FOLDER", help="keep the repositories here for the next run")
    add("--cpu", action="store_true", help="measure CPU time, for a machine that is busy")
    add("--rounds", type=int, metavar="N", help="time each command N times")
    add("--smoke", action="store_true", help="tiny repositories; only a wrong answer fails")
    options = parser.parse_args()
    if unknown := [row for row in options.rows if row not in ROWS]:
        parser.error(f"there is no row '{unknown[0]}'")
    if options.rounds is not None and options.rounds < 1:
        parser.error("'--rounds' must be at least 1")
    if options.binary and not (options.binary.is_file() and os.access(options.binary, os.X_OK)):
        parser.error(f"'{options.binary}' is not a program")
    return options


def install_okstra(prefix: Path) -> Path:
    subprocess.run([SOURCE / "install.sh", "--prefix", prefix], stdout=sys.stderr, check=True)
    return prefix / "bin/git-okstra"


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="okstra-bench-") as scratch:
        size = TINY if options.smoke else FULL
        folder = (options.keep or Path(scratch)).resolve() / f"okstra-bench-{size.name}"
        binary = options.binary or install_okstra(Path(scratch))
        lab = Lab(folder, binary.resolve(), size, options.cpu, options.rounds)
        print(describe_machine(lab))
        table = Table()
        for row in options.rows or ROWS:
            ROWS[row](lab, table)
        print(f"\n{table.summary()}")
    return 1 if table.missed and not options.smoke else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (WrongAnswer, subprocess.CalledProcessError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        sys.exit(2)
