"""Gives tasks a long past, by writing the files of docs/files.md directly."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from lab import Lab
from plans import Stage, stage_map
from repositories import commit, import_commits

Row = dict[str, object]


def approve(lab: Lab, repository: Path, name: str, plan: str) -> str:
    """Gives the task's key."""
    (repository / f"{name}.md").write_text(plan)
    lab.okstra(repository, "approve", "--yes", f"{name}.md", "--task", f"bench/{name}")
    return f"bench/{name}"


def state_dir(repository: Path, task: str) -> Path:
    return repository / ".git/okstra/tasks" / task


def append_rows(repository: Path, task: str, rows: Iterable[Row]) -> None:
    with (state_dir(repository, task) / "consumers.jsonl").open("a") as log:
        for row in rows:
            whole = {"schema": 1, **row, "at": "2024-01-01T00:00:00Z", "by": "Bench"}
            print(json.dumps(whole, separators=(",", ":")), file=log)


def add_dispatches(repository: Path, task: str, count: int) -> None:
    row: Row = {"kind": "dispatch", "stages": ["1"], "role": "implementer", "worker": "script"}
    append_rows(repository, task, (row | {"duration_ms": number} for number in range(count)))


def record_done(repository: Path, task: str, stage: str, base: str, head: str, tree: str) -> None:
    work: Row = {"stage": stage, "head": head, "tree": tree, "commits": [head]}
    carry = json.dumps({"schema": 1, "task": task, "base": base, **work})
    carry_path = f"carry/stage-{stage}.json"
    (state_dir(repository, task) / "carry").mkdir(exist_ok=True)
    (state_dir(repository, task) / carry_path).write_text(carry)
    site = {
        "branch": f"okstra/{task}/stage-{stage}",
        "worktree": str(repository.parent / "cleaned" / stage),
        "base": base,
    }
    receipt = {"carry_path": carry_path, "carry_hash": hashlib.sha256(carry.encode()).hexdigest()}
    rows: list[Row] = [
        {"kind": "stage", "status": "started", "stage": stage, **site, "driver": "person"},
        {"kind": "prepared", "stage": stage, "needs_setup": False},
        {"kind": "stage", "status": "done", **work, **receipt},
    ]
    append_rows(repository, task, rows)


def finish_stages(lab: Lab, repository: Path, task: str, stages: list[Stage]) -> None:
    """Each gets a commit on top of the one before, its refs, its carry and its rows."""
    base = lab.git(repository, "rev-parse", "main")
    commits = (
        commit("work", f"Part {stage.number}", {stage.files[0]: task}, "" if index else base)
        for index, stage in enumerate(stages)
    )
    import_commits(lab, repository, commits)
    history = lab.git(repository, "log", "--reverse", "--format=%P %H %T", "main..work")
    updates = "delete refs/heads/work\n"
    for stage, line in zip(stages, history.splitlines()):
        parent, head, tree = line.split()
        record_done(repository, task, str(stage.number), parent, head, tree)
        for space in ("refs/heads/okstra", "refs/okstra/heads"):
            updates += f"create {space}/{task}/stage-{stage.number} {head}\n"
    lab.git(repository, "update-ref", "--stdin", feed=updates)


def add_past_tasks(lab: Lab, repository: Path, count: int) -> None:
    """Tasks of five stages, finished and cleaned: their state stays, their branches are gone."""
    stages = [Stage(number, [f"past/{number}.txt"]) for number in range(1, 6)]
    task = approve(lab, repository, "past", stage_map(stages))
    finish_stages(lab, repository, task, stages)
    branches = [f"okstra/{task}/stage-{stage.number}" for stage in stages]
    lab.git(repository, "branch", "--delete", "--force", *branches)
    for number in range(1, count):
        shutil.copytree(state_dir(repository, task), state_dir(repository, f"{task}-{number}"))
