"""Prepares whole runs, whose workers are worker.sh."""

import shlex
import shutil
from pathlib import Path

from lab import Lab
from plans import Stage

RUN = ["git-okstra", "run", "--executor", "sleeper"]


def add_worker(lab: Lab, repository: Path) -> None:
    lab.okstra(repository, "init")
    script = Path(__file__).resolve().with_name("worker.sh")
    command = shlex.join(["sh", str(script), str(repository.parent)])
    lab.git(repository, "config", "okstra.worker.sleeper.command", command)


def sleeping_stage(repository: Path, number: int, needs: list[int], seconds: float = 0) -> Stage:
    """Its worker sleeps for so long, and then writes that time into the stage's one file."""
    (repository.parent / str(number)).write_text(f"{seconds:.6f}\n")
    return Stage(number, [f"{number}.txt"], needs, f"test -s {number}.txt")


def instant_chain(repository: Path, length: int) -> list[Stage]:
    return [
        sleeping_stage(repository, number + 1, [number] if number else [])
        for number in range(length)
    ]


def has_result(lab: Lab, repository: Path, task: str, stages: int) -> bool:
    names = lab.git(repository, "ls-tree", "--name-only", f"okstra/{task}/result").split()
    return all(f"{number + 1}.txt" in names for number in range(stages))


def delete_worktrees(repository: Path) -> None:
    for folder in (repository.parent / "worktrees", repository / ".git/worktrees"):
        shutil.rmtree(folder, ignore_errors=True)
