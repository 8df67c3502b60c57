"""Runs contenders in turn, checks every answer, and takes medians."""

import os
import random
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lab import Environment, Lab, Word, require


@dataclass(frozen=True)
class Contender:
    name: str
    where: Path
    words: Sequence[Word]  # The first is a path, or a program on the lab's PATH.
    is_right: Callable[[str], bool]  # Judges standard output. The exit code has to be 0 as well.
    environment: Environment | None = None
    feed: str = ""
    tidy: Callable[[], None] = lambda: None  # Follows each run, off the clock.


@dataclass(frozen=True)
class Sample:
    wall: float
    cpu: float


@dataclass(frozen=True)
class Result:
    name: str
    seconds: float
    mebibytes: float | None  # The peak of its largest process; unknown without GNU time.


def run_once(lab: Lab, contender: Contender, wrapper: Sequence[Word] = ()) -> Sample:
    """The clock covers the start of the process and its end, and none of Python's pipe handling."""
    words = [*wrapper, lab.bin / contender.words[0], *contender.words[1:]]
    environment = contender.environment or lab.environment
    feed, out, err = (lab.folder / name for name in ("stdin", "stdout", "stderr"))
    feed.write_text(contender.feed)
    os.chdir(contender.where)
    with feed.open() as stdin, out.open("w") as stdout, err.open("w") as stderr:
        streams = enumerate((stdin, stdout, stderr))
        actions = [(os.POSIX_SPAWN_DUP2, file.fileno(), number) for number, file in streams]
        began = time.perf_counter()
        pid = os.posix_spawn(words[0], words, environment, file_actions=actions)
        _, status, usage = os.wait4(pid, 0)
        wall = time.perf_counter() - began
    os.chdir(lab.folder)
    answer = out.read_text()
    require(
        status == 0 and contender.is_right(answer),
        f"{contender.name} gave a wrong answer:\n{answer[:2000]}{err.read_text()[-2000:]}",
    )
    contender.tidy()
    return Sample(wall, usage.ru_utime + usage.ru_stime)


def warm_up(lab: Lab, contender: Contender) -> float | None:
    """Gives its peak memory. A child of Python's starts with Python's peak, so GNU time asks."""
    gnu_time, figure = lab.bin / "time", lab.folder / "peak"
    if not gnu_time.exists() or "GNU" not in lab.attempt(lab.folder, gnu_time, "-V").stdout:
        run_once(lab, contender)
        return None
    run_once(lab, contender, [gnu_time, "--format=%M", f"--output={figure}"])
    return int(figure.read_text()) / 1024


def race(lab: Lab, rounds: int, *contenders: Contender) -> list[Result]:
    """Each round runs them all in a new order, so that none always follows the same one."""
    peaks = [warm_up(lab, contender) for contender in contenders]
    times: list[list[float]] = [[] for _ in contenders]
    shuffler = random.Random(1)
    for _ in range(lab.rounds(rounds)):
        for index in shuffler.sample(range(len(contenders)), len(contenders)):
            sample = run_once(lab, contenders[index])
            times[index].append(sample.cpu if lab.cpu else sample.wall)
    return [
        Result(contender.name, statistics.median(seconds), peak)
        for contender, seconds, peak in zip(contenders, times, peaks)
    ]
