"""`stage done -m`, beside the commit that it cannot do without."""

import itertools
from pathlib import Path

import ledgers
from lab import Lab
from measure import Contender, race
from plans import Stage, stage_map
from report import Table
from repositories import new_repository, settle_index, source_path, sources

ROUNDS = 5
COMMIT = "git add -A && git -c core.hooksPath=/dev/null commit --quiet -m Work"


def done(lab: Lab, table: Table) -> None:
    files = lab.size.many_files
    folder = lab.emptied("done")
    repository = new_repository(lab, folder, sources(files))
    lab.okstra(repository, "init")
    # Every run, the warm-up too, edits one file and adds another.
    work = [[source_path(number), f"src/{number}.txt"] for number in range(lab.rounds(ROUNDS) + 1)]
    stages = [
        Stage(number, paths, post=f"test -s {paths[1]}") for number, paths in enumerate(work, 1)
    ]
    ledgers.approve(lab, repository, "plan", stage_map(stages))
    plain, current = folder / "worktrees/plain", folder / "current"
    lab.git(repository, "worktree", "add", "--quiet", "-b", "plain", plain)
    settle_index(lab, plain)
    for_git, for_okstra = itertools.count(), iter(stages)

    def edit(worktree: Path, paths: list[str]) -> None:
        for path in paths:
            (worktree / path).write_text("This is new.\n")

    def has_committed(worktree: Path) -> bool:
        changed = lab.git(worktree, "diff", "--name-only", "HEAD^", "HEAD").split()
        return len(changed) == 2 and not lab.git(worktree, "status", "--porcelain")

    def next_for_git() -> None:
        edit(plain, work[next(for_git) % len(work)])

    def next_for_okstra() -> None:
        if current.is_symlink():
            lab.git(repository, "worktree", "remove", "--force", "--force", current.readlink())
            current.unlink()
        if stage := next(for_okstra, None):
            current.symlink_to(lab.okstra(repository, "stage", "start", str(stage.number)))
            settle_index(lab, current)
            edit(current, stage.files)

    next_for_git()
    next_for_okstra()
    by_git = Contender(
        "git add -A && git commit",
        plain,
        ["sh", "-c", COMMIT],
        lambda _: has_committed(plain),
        tidy=next_for_git,
    )
    by_okstra = Contender(
        "okstra",
        current,
        ["git", "okstra", "stage", "done", "-m", "Work"],
        lambda out: "is done" in out and has_committed(current),
        tidy=next_for_okstra,
    )
    floor, ours = race(lab, ROUNDS, by_git, by_okstra)
    table.show(f"stage done, {files:,} files", floor, ours)
    table.no_slower(ours, floor, 1.5)
