"""The pre-push hook, on the many commits of one stage."""

from dataclasses import replace
from pathlib import Path

import ledgers
from lab import Lab, require
from measure import Contender, race, run_once
from plans import Stage, stage_map
from report import Table
from repositories import commit, import_commits, new_repository, source_path, sources

DONE, OPEN = "okstra/bench/done/stage-1", "okstra/bench/open/stage-1"


def work_on(lab: Lab, repository: Path, name: str) -> Path:
    """Starts the only stage of a new task, and gives it commits that each change one file."""
    task = ledgers.approve(lab, repository, name, stage_map([Stage(1, ["src/"])]))
    worktree = Path(lab.okstra(repository, "stage", "start", "--task", task))
    base = lab.git(worktree, "rev-parse", "HEAD")
    commits = (
        commit(
            f"okstra/{task}/stage-1",
            f"Change {number}\n\nOkstra-Task: {task}\nOkstra-Stage: 1\n",
            {source_path(number % lab.size.few_files): f"Change {number} of {task}.\n"},
            "" if number else base,
        )
        for number in range(lab.size.commits)
    )
    import_commits(lab, repository, commits)
    lab.git(worktree, "reset", "--quiet", "--hard")
    return worktree


def build(lab: Lab, folder: Path) -> None:
    repository = new_repository(lab, folder, sources(lab.size.few_files))
    lab.git(folder, "init", "--quiet", "--bare", "remote.git")
    lab.git(repository, "remote", "add", "origin", folder / "remote.git")
    lab.git(repository, "push", "--quiet", "origin", "main")
    lab.okstra(repository, "init")
    lab.okstra(work_on(lab, repository, "done"), "stage", "done")
    work_on(lab, repository, "open")
    ledgers.add_past_tasks(lab, repository, lab.size.tasks)
    lab.git(repository, "repack", "--quiet", "-a", "-d", "-f")


def hook(lab: Lab, repository: Path, source: str, destination: str) -> Contender:
    tip = lab.git(repository, "rev-parse", source)
    words = [repository / ".git/hooks/pre-push", "origin", repository.parent / "remote.git"]
    feed = f"{source} {tip} refs/heads/{destination} {'0' * len(tip)}\n"
    return Contender("okstra", repository, words, lambda out: not out, feed=feed)


def git_processes(lab: Lab, contender: Contender) -> int:
    trace = lab.emptied("trace") / "git"
    trace.touch()
    run_once(lab, replace(contender, environment=lab.environment | {"GIT_TRACE": str(trace)}))
    return trace.read_text().count("trace: built-in:")


def push(lab: Lab, table: Table) -> None:
    count = lab.size.commits
    repository = lab.kept("push", lambda folder: build(lab, folder)) / "repository"
    lab.okstra(repository, "init")
    early = hook(lab, repository, OPEN, "feature")
    verdict = lab.attempt(repository, *early.words, feed=early.feed)
    require("that stage is not done" in verdict.stderr, "the gate let unfinished work through")

    for title, source, destination in (("a done", DONE, "feature"), ("an open", OPEN, OPEN)):
        log = Contender(
            "git log --raw",
            repository,
            ["git", "log", "--raw", f"origin/main..{source}"],
            lambda out: out.count("\n:100644") == count,
        )
        gate = hook(lab, repository, source, destination)
        floor, ours = race(lab, 21, log, gate)
        beside = f"beside {lab.size.tasks} other tasks"
        table.show(f"pre-push, {count:,} commits of {title} stage, {beside}", floor, ours)
        table.no_slower(ours, floor, 3)
        first_commit = hook(lab, repository, f"{source}~{count - 1}", destination)
        more = git_processes(lab, gate) - git_processes(lab, first_commit)
        table.at_most("git processes beyond those for one commit", more, 0)
