"""`run -j 8` with workers that only sleep, so that all other time is okstra's."""

import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

import ledgers
from lab import Lab, require
from measure import Contender, Result, run_once
from plans import Stage, stage_map
from report import Table
from repositories import new_repository, sources
from schedules import Job, longest_chain_first, lower_bound, random_graph

SLOTS = 8
# In the first graph, one long chain decides and any order will do. The second is the first whose
# optimum is proved and which the plan's own order would miss by over 10%, with no overhead at all.
SEEDS = {"one chain decides": 1, "the order decides": 34}
RUN = ["git-okstra", "run", "-j", str(SLOTS), "--executor", "sleeper"]


def prepare(lab: Lab, jobs: list[Job]) -> Path:
    folder = lab.emptied("run")
    repository = new_repository(lab, folder, sources(lab.size.few_files // 10))
    lab.okstra(repository, "init")
    worker = shlex.join(["sh", str(Path(__file__).resolve().with_name("worker.sh")), str(folder)])
    lab.git(repository, "config", "okstra.worker.sleeper.command", worker)
    stages = []
    for number, job in enumerate(jobs, start=1):
        (folder / str(number)).write_text(f"{job.tenths / 10 * lab.size.second:.3f}\n")
        needs = [index + 1 for index in job.needs]
        stages.append(Stage(number, [f"{number}.txt"], needs, f"test -s {number}.txt"))
    ledgers.approve(lab, repository, "plan", stage_map(stages))
    return repository


def whole_run(lab: Lab, jobs: list[Job]) -> float:
    """Wall time from the command to its end, with integration, reviews and verification."""
    repository = prepare(lab, jobs)

    def is_right(_: str) -> bool:
        names = lab.git(repository, "ls-tree", "--name-only", "okstra/bench/plan/result").split()
        return all(f"{number + 1}.txt" in names for number in range(len(jobs)))

    return run_once(lab, Contender("okstra run", repository, RUN, is_right)).wall


def cpu_seconds_of(pid: int) -> float:
    """Reads the clock that clock_getcpuclockid(3) names on Linux."""
    return time.clock_gettime(~pid << 3 | 2)


def cpu_while_waiting(lab: Lab) -> float | None:
    """Milliseconds of CPU for each second in which every slot holds a sleeping worker."""
    if sys.platform != "linux":
        return None
    count = min(SLOTS, lab.size.graph_stages)
    repository = prepare(lab, [Job(tenths=6000, needs=[])] * count)
    with subprocess.Popen(
        RUN, cwd=repository, env=lab.environment, stderr=subprocess.DEVNULL
    ) as okstra:
        try:
            while len(list(repository.parent.glob("*.asleep"))) < count:
                require(okstra.poll() is None, "the run ended before its workers began")
                time.sleep(0.05)
            time.sleep(lab.size.second)
            before, window = cpu_seconds_of(okstra.pid), 3 * lab.size.second
            time.sleep(window)
            return 1000 * (cpu_seconds_of(okstra.pid) - before) / window
        finally:
            okstra.terminate()


def run(lab: Lab, table: Table) -> None:
    for what, seed in SEEDS.items():
        jobs = random_graph(lab.size.graph_stages, seed)
        bound = lower_bound(jobs, SLOTS)
        kind = "the optimum" if longest_chain_first(jobs, SLOTS) == bound else "a lower bound"
        best = Result(kind, bound / 10 * lab.size.second, None)
        walls = [whole_run(lab, jobs) for _ in range(lab.rounds(3))]
        ours = Result("okstra", statistics.median(walls), None)
        table.show(f"run -j {SLOTS}, {len(jobs)} stages, {what}, always in wall time", best, ours)
        table.no_slower(ours, best, 1.1)
    table.at_most("ms of CPU for each second of waiting", cpu_while_waiting(lab), 0.1)
