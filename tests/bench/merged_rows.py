"""`status` and `clean` once the work is merged, each beside a smaller case of itself."""

import json
import statistics
from collections.abc import Callable
from pathlib import Path

import ledgers
from lab import Lab
from measure import Contender, Result, race, run_once
from plans import Stage, stage_map
from report import Table
from repositories import new_repository, sources
from runs import RUN, add_worker, sleeping_stage


def squashed_tasks(lab: Lab, count: int) -> Path:
    """Each was run and then squashed into main, and the next one changed the same file again."""

    def build(folder: Path) -> None:
        repository = new_repository(lab, folder, sources(lab.size.few_files // 10))
        add_worker(lab, repository)
        for number in range(count):
            stage = sleeping_stage(repository, 1, [], seconds=number / 1e6)
            task = ledgers.approve(lab, repository, f"plan{number}", stage_map([stage]))
            lab.run(repository, *RUN, "--task", task)
            lab.git(repository, "merge", "--quiet", "--squash", f"okstra/{task}/result")
            lab.git(repository, "commit", "--quiet", "-m", f"Task {number}")

    repository = lab.kept(f"squashed-{count}", build) / "repository"
    lab.okstra(repository, "init")
    return repository


def poll(name: str, repository: Path, count: int, tidy: Callable[[], None]) -> Contender:
    def is_right(out: str) -> bool:
        steps = [task["next"] for task in json.loads(out)["tasks"]]
        return len(steps) == count and all(step.startswith("git okstra clean") for step in steps)

    words = ["git", "okstra", "status", "--json"]
    return Contender(name, repository, words, is_right, tidy=tidy)


def status(lab: Lab, table: Table) -> None:
    count = max(lab.size.tasks // 2, 2)
    few, many = squashed_tasks(lab, 1), squashed_tasks(lab, count)

    def forget() -> None:
        (many / ".git/okstra/merged").unlink(missing_ok=True)

    (first,) = race(lab, 5, poll(f"{count} tasks, for the first time", many, count, forget))
    one, hundred = race(
        lab,
        21,
        poll("one task", few, 1, lambda: None),
        poll(f"{count} tasks", many, count, lambda: None),
    )
    table.show("status --json, with squash-merged tasks", one, hundred, first)
    table.no_slower(hundred, one, 3)


def time_clean(lab: Lab, count: int) -> float:
    """Every stage has its worktree and its branch still, and the result is merged."""
    repository = new_repository(lab, lab.emptied("clean"), sources(lab.size.few_files // 100))
    stages = [Stage(number, [f"{number}.txt"]) for number in range(1, count + 1)]
    task = ledgers.approve(lab, repository, "plan", stage_map(stages))
    for stage in stages:
        worktree = Path(lab.okstra(repository, "stage", "start", str(stage.number)))
        (worktree / stage.files[0]).write_text("Work\n")
        lab.okstra(worktree, "stage", "done", "-m", "Work")
    lab.okstra(repository, "integrate")
    lab.git(repository, "merge", "--quiet", f"okstra/{task}/result")

    def is_clean(_: str) -> bool:
        branches = lab.git(repository, "branch", "--format=%(refname:short)")
        return branches == "main" and len(lab.git(repository, "worktree", "list").splitlines()) == 1

    sample = run_once(lab, Contender("okstra clean", repository, ["git-okstra", "clean"], is_clean))
    return sample.cpu if lab.cpu else sample.wall


def clean(lab: Lab, table: Table) -> None:
    quarter = max(lab.size.stages // 20, 1)
    rounds = [
        (time_clean(lab, quarter), time_clean(lab, 4 * quarter)) for _ in range(lab.rounds(1))
    ]
    few, many = (
        Result(f"{count} stages", statistics.median(seconds), None)
        for count, seconds in zip((quarter, 4 * quarter), zip(*rounds))
    )
    table.show("clean", few, many)
    table.no_slower(many, few, 4.4)  # Linear, with a tenth to spare.
