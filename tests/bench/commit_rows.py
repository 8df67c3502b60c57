"""The pre-commit hook, in a stage's worktree with one file staged."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import ledgers
import peers
from lab import SOURCE, Environment, Lab, Word, require
from measure import Contender, race
from plans import Stage, layered, stage_map
from report import Table
from repositories import Files, new_repository, source_path, sources

EDITED = source_path(0)
STRAY = source_path(1)
RUN_DIR = ".okstra/tasks/health/scan-orders/runs/improvement-discovery/001"
REPORT = f"{RUN_DIR}/final-report.md"


def example(name: str) -> str:
    return (SOURCE / "tests/examples" / name).read_text()


def project_files(count: int) -> Files:
    log = "state/phase-1.5-grilling.md"
    documents = {
        ".okstra/briefs/health/scan-orders.md": example("brief.md"),
        f"{RUN_DIR}/{log}": example(f"report/{log}"),
    }
    return sources(count) | peers.SETTINGS | documents


def environment_of_hook(lab: Lab, worktree: Path) -> Environment:
    """Begins a real commit to see what its hook gets, and leaves the index as the hook saw it."""
    folder = lab.emptied("spy")
    (folder / "pre-commit").write_text(f"#!/bin/sh\nenv -0 >'{folder}/environment'\nexit 1\n")
    (folder / "pre-commit").chmod(0o755)
    lab.attempt(worktree, "git", "-c", f"core.hooksPath={folder}", "commit", "--message=Work")
    entries = (folder / "environment").read_text().split("\0")[:-1]
    environment = dict(entry.split("=", 1) for entry in entries)
    del environment["GIT_CONFIG_PARAMETERS"]
    return environment


@dataclass(frozen=True)
class PendingCommit:
    lab: Lab
    repository: Path
    worktree: Path
    environment: Environment

    @staticmethod
    def open(lab: Lab, folder: Path, name: str) -> "PendingCommit":
        repository, worktree = folder / "repository", (folder / name).resolve()
        lab.okstra(repository, "init")
        pending = PendingCommit(lab, repository, worktree, environment_of_hook(lab, worktree))
        pending.require_refusal(STRAY, "A stray edit.\n", f"may not change '{STRAY}'")
        return pending

    @property
    def hook(self) -> Path:
        return self.repository / ".git/hooks/pre-commit"

    def require_refusal(self, path: str, text: str, reason: str) -> None:
        """Stages the text in a copy of the index, to show that this gate is really at work."""
        index = shutil.copy(self.environment["GIT_INDEX_FILE"], self.lab.folder / "index")
        environment = self.environment | {"GIT_INDEX_FILE": str(index)}
        blob = self.lab.git(self.worktree, "hash-object", "-w", "--stdin", feed=text)
        staging = ("git", "update-index", "--cacheinfo", f"100644,{blob},{path}")
        self.lab.run(self.worktree, *staging, environment=environment)
        verdict = self.lab.attempt(self.worktree, self.hook, environment=environment)
        require(
            verdict.returncode == 1 and reason in verdict.stderr,
            f'the gate did not say "{reason}":\n{verdict.stderr}',
        )

    def gate(self) -> Contender:
        return self._contender("okstra", [self.hook], lines=0)

    def floor(self) -> Contender:
        command = "git diff --cached --raw"
        return self._contender(command, command.split(), lines=1)

    def _contender(self, name: str, words: Sequence[Word], lines: int) -> Contender:
        return Contender(
            name, self.worktree, words, lambda out: out.count("\n") == lines, self.environment
        )


def begin_stage(lab: Lab, repository: Path, task: str, path: str, text: str) -> None:
    """Stages one file in the worktree of stage 1, which gets a link beside the repository."""
    worktree = Path(lab.okstra(repository, "stage", "start", "1", "--task", task))
    (worktree / path).write_text(text)
    lab.git(worktree, "add", path)
    (repository.parent / Path(task).name).symlink_to(worktree)


def project(lab: Lab, files: int) -> Path:
    def build(folder: Path) -> None:
        repository = new_repository(lab, folder, project_files(files))
        peers.install(lab, repository)
        lab.okstra(repository, "init")
        for name, gate, path, text in (
            ("scope", "scope", EDITED, "An edit.\n"),
            ("receipt", "receipt", EDITED, "An edit.\n"),
            ("report", "scope", REPORT, example("report/final-report.md")),
        ):
            task = ledgers.approve(lab, repository, name, stage_map([Stage(1, [path])], gate))
            begin_stage(lab, repository, task, path, text)
        lab.okstra(folder / "receipt", "stage", "test")

    return lab.kept(f"commit-{files}", build)


def against_peers(lab: Lab, table: Table, files: int, of_floor: float, faster: float) -> None:
    commit = PendingCommit.open(lab, project(lab, files), "scope")
    others = peers.contenders(lab, commit.repository, commit.worktree, commit.environment)
    floor, ours, lefthook, *rest = race(lab, 41, commit.floor(), commit.gate(), *others)
    table.show(f"pre-commit, {files:,} files", floor, ours, lefthook, *rest)
    table.no_slower(ours, floor, of_floor)
    table.faster(ours, lefthook, faster)


def few_files(lab: Lab, table: Table) -> None:
    against_peers(lab, table, lab.size.few_files, of_floor=2, faster=3.5)


def many_files(lab: Lab, table: Table) -> None:
    against_peers(lab, table, lab.size.many_files, of_floor=1.4, faster=7)


def receipt_and_report(lab: Lab, table: Table) -> None:
    broken_report = example("report/final-report.md").replace("| I-002", "| I-2")
    for files, of_floor in ((lab.size.few_files, 3), (lab.size.many_files, 2)):
        for name, title, breakage in (
            ("receipt", "a receipt required", (EDITED, "Untested.\n", "has no receipt")),
            ("report", "a report staged", (REPORT, broken_report, "[candidate-id]")),
        ):
            commit = PendingCommit.open(lab, project(lab, files), name)
            commit.require_refusal(*breakage)
            floor, ours = race(lab, 101, commit.floor(), commit.gate())
            table.show(f"pre-commit with {title}, {files:,} files", floor, ours)
            table.no_slower(ours, floor, of_floor)


def long_history(lab: Lab, table: Table) -> None:
    size = lab.size

    def build(folder: Path) -> None:
        repository = new_repository(lab, folder, project_files(size.few_files))
        lab.okstra(repository, "init")
        plan = stage_map([Stage(1, [EDITED]), *layered(size.stages)[1:]])
        task = ledgers.approve(lab, repository, "scope", plan)
        ledgers.add_dispatches(repository, task, size.log_rows)
        begin_stage(lab, repository, task, EDITED, "An edit.\n")
        ledgers.add_past_tasks(lab, repository, size.tasks)

    plain = PendingCommit.open(lab, project(lab, size.few_files), "scope")
    laden = PendingCommit.open(lab, lab.kept("commit-history", build), "scope")
    small, large = race(lab, 301, replace(plain.gate(), name="the small case"), laden.gate())
    burden = f"{size.stages:,} stages, {size.log_rows:,} rows and {size.tasks} other tasks"
    table.show(f"pre-commit with {burden}", small, large)
    table.no_slower(large, small, 1.1)
    table.fits(large, 16)
