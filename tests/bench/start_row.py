"""`stage start`, beside the checkout that it cannot do without."""

from pathlib import Path

import ledgers
from lab import Lab
from measure import Contender, race
from plans import Stage, stage_map
from report import Table
from repositories import new_repository, sources

ROUNDS = 15


def start(lab: Lab, table: Table) -> None:
    files = lab.size.some_files
    folder = lab.emptied("start")
    repository = new_repository(lab, folder, sources(files))
    lab.okstra(repository, "init")
    # Every run, the warm-up too, takes a stage that was never started.
    stages = [Stage(number, [f"{number}.txt"]) for number in range(1, lab.rounds(ROUNDS) + 2)]
    ledgers.approve(lab, repository, "plan", stage_map(stages))
    plain = folder / "worktrees/plain"

    def is_filled(worktree: Path) -> bool:
        return sum(1 for _ in worktree.glob("src/*/*/*.txt")) == files

    def remove_plain() -> None:
        lab.git(repository, "worktree", "remove", plain)
        lab.git(repository, "branch", "--delete", "plain")

    def remove_stage() -> None:
        # A released stage would be the next to start, so this one stays reserved.
        (worktree,) = folder.glob("worktrees/*/bench/plan/stage-*")
        lab.git(repository, "worktree", "remove", "--force", "--force", worktree)

    by_git = Contender(
        "git worktree add",
        repository,
        ["git", "worktree", "add", "--quiet", "-b", "plain", plain],
        lambda _: is_filled(plain),
        tidy=remove_plain,
    )
    by_okstra = Contender(
        "okstra",
        repository,
        ["git", "okstra", "stage", "start"],
        lambda out: is_filled(Path(out.strip())),
        tidy=remove_stage,
    )
    floor, ours = race(lab, ROUNDS, by_git, by_okstra)
    table.show(f"stage start, {files:,} files", floor, ours)
    table.no_slower(ours, floor, 1.1)
