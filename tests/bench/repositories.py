"""Makes repositories and their histories with git fast-import."""

import time
from collections.abc import Iterable
from pathlib import Path

from lab import Lab

Files = dict[str, str]


def source_path(number: int) -> str:
    """A folder holds 25 files, and a package 40 folders."""
    return f"src/package{number // 1000}/folder{number // 25 % 40}/file{number}.txt"


def sources(count: int) -> Files:
    return {source_path(number): f"This is file {number}.\n" for number in range(count)}


def data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def commit(branch: str, message: str, files: Files, parent: str = "") -> str:
    """Without a parent, it follows the branch's last commit in the same import."""
    return (
        f"commit refs/heads/{branch}\n"
        "committer Bench <bench@example.com> 1700000000 +0000\n"
        + data(message)
        + (f"from {parent}\n" if parent else "")
        + "".join(f"M 100644 inline {path}\n{data(text)}" for path, text in files.items())
    )


def import_commits(lab: Lab, repository: Path, commits: Iterable[str]) -> None:
    lab.git(repository, "fast-import", "--quiet", feed="".join(commits))


def new_repository(lab: Lab, folder: Path, files: Files) -> Path:
    """Makes folder/repository with one commit. Its stages' worktrees go beside it."""
    repository = folder / "repository"
    lab.git(folder, "init", "--quiet", "--initial-branch=main", repository)
    lab.git(repository, "config", "okstra.worktreeRoot", folder / "worktrees")
    project = {".okstra/project.json": '{"schema": 1, "projectId": "bench"}\n'}
    import_commits(lab, repository, [commit("main", "Start", project | files)])
    lab.git(repository, "reset", "--quiet", "--hard")
    return repository


def settle_index(lab: Lab, worktree: Path) -> None:
    """Until its index is a second younger than its files, git reads them all for every command."""
    time.sleep(lab.size.second)
    lab.git(worktree, "update-index", "--really-refresh", "--force-write-index")
