"""okstra's own share of `prove`: its tests take no time, and the repository is large."""

import json

from lab import Lab
from measure import Contender, race
from report import Table
from repositories import new_repository, settle_index, sources

ROUNDS = 9
TEST = '. ./sum.sh\ntest "$(sum 2 3)" = 5\n'


def prove(lab: Lab, table: Table) -> None:
    files = lab.size.some_files
    folder = lab.emptied("prove")
    project = {"sum.sh": "sum() {\n  echo 5\n}\n", "test.sh": TEST}
    repository = new_repository(lab, folder, sources(files) | project)
    settle_index(lab, repository)
    (repository / "sum.sh").write_text("sum() {\n  echo $(($1 + $2))\n}\n")
    (repository / "test.sh").write_text(TEST + 'test "$(sum 1 1)" = 2\n')
    plain = folder / "worktrees/plain"

    def is_proven(out: str) -> bool:
        proof = json.loads(out)
        return bool(proof["verdict"] == "proven" and proof["runs"] == 4)

    by_git = Contender(
        "git worktree add, and remove",
        repository,
        ["sh", "-c", 'git worktree add --quiet --detach "$0" && git worktree remove "$0"', plain],
        lambda _: not plain.exists(),
    )
    by_okstra = Contender(
        "okstra", repository, ["git", "okstra", "prove", "--json", "--budget", "0"], is_proven
    )
    floor, ours = race(lab, ROUNDS, by_git, by_okstra)
    table.show(f"prove, {files:,} files", floor, ours)
    table.at_most("seconds for okstra", ours.seconds, 1)
