"""What the sandbox adds to a dispatch. Each worker of a run at once reports a rate limit."""

import subprocess

import ledgers
from lab import Lab
from measure import Contender, race
from plans import Stage, stage_map
from report import Table
from repositories import new_repository, sources

ROUNDS = 21
DISPATCHES = 5
LEVELS = ["protect", "confine"]
TRIAL = "bwrap --unshare-user-try --unshare-net --unshare-pid --ro-bind / / --proc /proc true"
WORKER = 'test -w .git && echo "it is free" >&2 || echo "it is held" >&2; exit 75'


def sandbox(lab: Lab, table: Table) -> None:
    if subprocess.run(TRIAL, shell=True, capture_output=True, check=False).returncode != 0:
        for level in LEVELS:
            table.at_most(f"ms that '{level}' adds", None, 30)
        return
    repository = new_repository(lab, lab.emptied("sandbox"), sources(lab.size.few_files))
    lab.okstra(repository, "init")
    for number in range(DISPATCHES):
        lab.git(repository, "config", f"okstra.worker.w{number}.command", WORKER)
        lab.git(repository, "config", "--add", "okstra.role.implementer.fallback", f"w{number}")
    ledgers.approve(lab, repository, "plan", stage_map([Stage(1, ["1.txt"], [], "test -s 1.txt")]))

    def run_at(level: str) -> Contender:
        command = f"git -c okstra.sandbox={level} okstra run --executor w0 2>&1; test $? = 3"
        words = "it is free" if level == "off" else "it is held"
        last = f"'w{DISPATCHES - 1}' has hit a rate limit"
        return Contender(
            level, repository, ["sh", "-c", command], lambda out: words in out and last in out
        )

    floor, *levels = race(lab, ROUNDS, *map(run_at, ["off", *LEVELS]))
    table.show(f"a run of {DISPATCHES} dispatches, at each level of the sandbox", floor, *levels)
    for ours in levels:
        added = 1000 * (ours.seconds - floor.seconds) / DISPATCHES
        table.at_most(f"ms that '{ours.name}' adds", added, 30)
