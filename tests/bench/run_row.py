"""`run -j 8` with workers that only sleep, so that all other time is okstra's."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import ledgers
import runs
from lab import Lab, require
from measure import Contender, Result, run_once
from plans import stage_map
from report import Table
from repositories import new_repository, sources
from schedules import Job, longest_chain_first, lower_bound, random_graph

SLOTS = 8
# In the first graph, one long chain decides and any order will do. The second is the first whose
# optimum is proved and which the plan's own order would miss by over 10%, with no overhead at all.
SEEDS = {"one chain decides": 1, "the order decides": 34}
RUN = [*runs.RUN, "-j", str(SLOTS)]


def prepare(lab: Lab, jobs: list[Job]) -> Path:
    repository = new_repository(lab, lab.emptied("run"), sources(lab.size.few_files // 10))
    runs.add_worker(lab, repository)
    stages = []
    for number, job in enumerate(jobs, start=1):
        needs = [index + 1 for index in job.needs]
        seconds = job.tenths / 10 * lab.size.second
        stages.append(runs.sleeping_stage(repository, number, needs, seconds))
    ledgers.approve(lab, repository, "plan", stage_map(stages))
    return repository


def whole_run(lab: Lab, jobs: list[Job]) -> float:
    """Wall time from the command to its end, with integration, reviews and verification."""
    repository = prepare(lab, jobs)

    def is_right(_: str) -> bool:
        return runs.has_result(lab, repository, "bench/plan", len(jobs))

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
        table.no_slower(ours, best, 1.04)
    table.at_most("ms of CPU for each second of waiting", cpu_while_waiting(lab), 0.1)
