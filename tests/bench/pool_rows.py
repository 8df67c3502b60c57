"""What each stage of a run costs: its setups, its processes, and its time in a big repository."""

import json
import re
import shlex
import statistics
import subprocess
import time
from pathlib import Path

import ledgers
from lab import Lab, require
from measure import Contender, Result, run_once
from plans import Stage, stage_map
from report import Table
from repositories import new_repository, settle_index, sources
from runs import RUN, add_worker, delete_worktrees, has_result, instant_chain, sleeping_stage

# What each of six stages needs. No more than three can run at once.
SIX_STAGES = [[], [1], [1], [1], [2, 3, 4], [5]]
POOL = {"without the pool": "false", "okstra": "true"}


def small_project(lab: Lab, name: str, reuse: str) -> Path:
    files = {".gitignore": "/installed\n", "requirements.txt": "six\n"}
    repository = new_repository(lab, lab.emptied(name), sources(lab.size.few_files // 10) | files)
    add_worker(lab, repository)
    lab.git(repository, "config", "okstra.reuseWorktrees", reuse)
    settle_index(lab, repository)
    return repository


def most_at_once(repository: Path, task: str) -> int:
    running: set[str] = set()
    most = 0
    for line in (ledgers.state_dir(repository, task) / "consumers.jsonl").read_text().splitlines():
        if (row := json.loads(line))["kind"] == "stage":
            (running.add if row["status"] == "started" else running.discard)(row["stage"])
            most = max(most, len(running))
    return most


def count_setups(lab: Lab, review_mode: str, reuse: str) -> tuple[int, int]:
    """Also gives the most stages that ran at once. No check passes without the setup."""
    repository = small_project(lab, "setups", reuse)
    tally = repository.parent / "tally"
    stages = []
    for number, needs in enumerate(SIX_STAGES, start=1):
        stage = sleeping_stage(repository, number, needs)
        stages.append(Stage(number, stage.files, needs, f"test -e installed && {stage.post}"))
    setup = f"touch installed && echo >>{shlex.quote(str(tally))}"
    settings = f"review_mode: {review_mode}\nsetup: {json.dumps(setup)}\n"
    task = ledgers.approve(lab, repository, "plan", stage_map(stages, settings=settings))
    lab.run(repository, *RUN, "-j", "8")
    require(has_result(lab, repository, task, len(stages)), "the result lacks a stage's file")
    return tally.read_text().count("\n"), most_at_once(repository, task)


def setups(lab: Lab, table: Table) -> None:
    for mode in ("end-loaded", "per-task"):
        counts = {name: count_setups(lab, mode, reuse) for name, reuse in POOL.items()}
        title = f"setups in a run of six stages, with {mode} reviews"
        table.show_counts(title, {name: count for name, (count, _) in counts.items()})
        count, at_once = counts["okstra"]
        table.at_most(f"setups, with up to {at_once} stages at once", count, at_once + 1)


def count_processes(lab: Lab, length: int, reuse: str) -> int:
    repository = small_project(lab, "processes", reuse)
    task = ledgers.approve(lab, repository, "plan", stage_map(instant_chain(repository, length)))
    run = lab.attempt(repository, *RUN, environment=lab.environment | {"OKSTRA_TRACE": "1"})
    count = len(re.findall(r"^trace: .*?: git ", run.stderr, re.MULTILINE))
    require(
        run.returncode == 0 and count > 0 and has_result(lab, repository, task, length),
        f"the traced run went wrong:\n{run.stderr[-2000:]}",
    )
    return count


def processes(lab: Lab, table: Table) -> None:
    short, long = 2, min(10, lab.size.graph_stages)
    counts = {
        name: (count_processes(lab, long, reuse) - count_processes(lab, short, reuse))
        / (long - short)
        for name, reuse in POOL.items()
    }
    table.show_counts("git processes for each further stage of a run", counts)
    table.at_most("git processes for a stage", counts["okstra"], 8)


def time_chain(lab: Lab, repository: Path, name: str, length: int) -> tuple[float, list[float]]:
    """The whole run, and each gap from one stage's end to the next one's dispatch."""
    task = ledgers.approve(lab, repository, name, stage_map(instant_chain(repository, length)))
    lines: list[str] = []
    gaps: list[float] = []
    ended = None
    began = time.perf_counter()
    with subprocess.Popen(
        [*RUN, "--task", task],
        cwd=repository,
        env=lab.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as okstra:
        for line in okstra.stdout or ():
            lines.append(line)
            if re.match(r"stage \d+ .* is done", line):
                ended = time.perf_counter()
            elif ended is not None and re.match(r"stage \d+ .*: implementing", line):
                gaps.append(time.perf_counter() - ended)
    wall = time.perf_counter() - began
    require(
        okstra.returncode == 0
        and len(gaps) == length - 1
        and has_result(lab, repository, task, length),
        f"the chain went wrong:\n{''.join(lines[-40:])}",
    )
    return wall, gaps


def chain_by_git(repository: Path, length: int) -> Contender:
    """The least that git itself can do for the same promises: no checks, hooks or reviews."""
    script = f"""set -e
        git worktree add --quiet --detach ../worktrees/work
        cd ../worktrees/work
        for number in $(seq {length}); do
          echo work >$number.txt
          git add -A
          git -c core.hooksPath=/dev/null commit --quiet -m Work
        done
        git worktree add --quiet --detach ../verdict
        ls ../verdict/*.txt
        git worktree remove --force ../verdict"""
    return Contender(
        "git alone: two checkouts, the commits, a removal",
        repository,
        ["sh", "-c", script],
        lambda out: len(out.split()) == length,
        tidy=lambda: delete_worktrees(repository),
    )


def chain(lab: Lab, table: Table) -> None:
    files, length = lab.size.many_files, min(10, lab.size.graph_stages)
    repository = new_repository(lab, lab.emptied("chain"), sources(files))
    add_worker(lab, repository)
    settle_index(lab, repository)
    plain = repository.parent / "worktrees/plain"
    by_git = Contender(
        "git worktree add",
        repository,
        ["git", "worktree", "add", "--quiet", "--detach", plain],
        lambda _: sum(1 for _ in plain.glob("src/*/*/*.txt")) == files,
        tidy=lambda: delete_worktrees(repository),
    )
    checkouts, by_hand, walls, starts = [], [], [], []
    for number in range(lab.rounds(3)):
        checkouts.append(run_once(lab, by_git).wall)
        by_hand.append(run_once(lab, chain_by_git(repository, length)).wall)
        wall, gaps = time_chain(lab, repository, f"plan{number}", length)
        delete_worktrees(repository)
        walls.append(wall)
        starts += gaps
    floor = Result(by_git.name, statistics.median(checkouts), None)
    start = Result("starting a later stage", statistics.median(starts), None)
    whole = Result("the whole run", statistics.median(walls), None)
    least = Result(chain_by_git(repository, length).name, statistics.median(by_hand), None)
    title = f"a chain of {length} stages, {files:,} files, always in wall time"
    table.show(title, floor, start, least, whole)
    table.faster(start, floor, 10)
    table.no_slower(whole, floor, 4)
