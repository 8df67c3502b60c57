"""The place where the benchmark works: a folder, a HOME and a PATH of its own."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
KEPT_OFF_PATH = {"claude", "codex", "gemini", "gh", "git-okstra", "lefthook", "prek"}

Environment = dict[str, str]
Word = str | Path


class WrongAnswer(Exception):
    """A command did not do its job, so its time means nothing."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise WrongAnswer(otherwise)


@dataclass(frozen=True)
class Size:
    name: str
    few_files: int
    some_files: int
    many_files: int
    stages: int
    log_rows: int
    tasks: int
    commits: int
    graph_stages: int
    second: float  # How long a worker's second lasts.
    most_rounds: int


FULL = Size("full", 1_000, 10_000, 50_000, 1_000, 100_000, 200, 1_000, 40, 1.0, 1_000)
TINY = Size("tiny", 10, 10, 10, 4, 20, 2, 12, 3, 0.05, 1)


class Lab:
    def __init__(self, folder: Path, binary: Path, size: Size, cpu: bool, rounds: int | None):
        self.folder = folder
        self.binary = binary
        self.size = size
        self.cpu = cpu
        self._rounds = rounds
        self.bin = self.emptied("bin")
        self.environment: Environment = {
            "HOME": str(self.emptied("home")),
            "PATH": str(self.bin),
            "LC_ALL": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self._fill_path()
        settings = {"user.name": "Bench", "user.email": "bench@example.com", "gc.auto": "0"}
        for key, value in settings.items():
            self.git(folder, "config", "--global", key, value)

    def _fill_path(self) -> None:
        git = Path(shutil.which("git") or "/usr/bin/git")
        programs = [*Path("/bin").iterdir(), *Path("/usr/bin").iterdir(), git]
        for name, program in {program.name: program for program in programs}.items():
            if name not in KEPT_OFF_PATH:
                (self.bin / name).symlink_to(program)
        (self.bin / "git-okstra").symlink_to(self.binary)

    def rounds(self, usual: int) -> int:
        return self._rounds or min(usual, self.size.most_rounds)

    def emptied(self, name: str) -> Path:
        folder = self.folder / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def kept(self, name: str, build: Callable[[Path], None]) -> Path:
        """A folder that `build` fills, unless an earlier run has finished doing so."""
        finished = self.folder / name / "finished"
        if not finished.exists():
            build(self.emptied(name))
            finished.touch()
        return finished.parent

    def attempt(
        self, where: Path, *words: Word, feed: str = "", environment: Environment | None = None
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            words,
            cwd=where,
            env=environment or self.environment,
            input=feed,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def run(
        self, where: Path, *words: Word, feed: str = "", environment: Environment | None = None
    ) -> str:
        result = self.attempt(where, *words, feed=feed, environment=environment)
        command = " ".join(map(str, words))
        require(result.returncode == 0, f"'{command}' failed:\n{result.stdout}{result.stderr}")
        return result.stdout.strip()

    def git(self, where: Path, *words: Word, feed: str = "") -> str:
        return self.run(where, "git", *words, feed=feed)

    def okstra(self, where: Path, *words: Word) -> str:
        return self.run(where, self.binary, *words)
