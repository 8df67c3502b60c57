"""A seeded graph of jobs, and how soon any scheduler could finish it. Times are whole tenths."""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    tenths: int
    needs: list[int]  # Indices of earlier jobs.


def random_graph(count: int, seed: int) -> list[Job]:
    """Each job takes 1 to 3 s, and needs up to two of those before it."""
    dice = random.Random(seed)
    return [
        Job(dice.randint(10, 30), sorted(dice.sample(range(index), min(index, dice.randint(0, 2)))))
        for index in range(count)
    ]


def chains(jobs: list[Job]) -> list[int]:
    """For each job, the length of the longest chain that starts with it."""
    lengths = [job.tenths for job in jobs]
    for index in reversed(range(len(jobs))):
        for need in jobs[index].needs:
            lengths[need] = max(lengths[need], jobs[need].tenths + lengths[index])
    return lengths


def lower_bound(jobs: list[Job], slots: int) -> float:
    """No schedule is shorter than the longest chain, or than the work shared out evenly."""
    return max(max(chains(jobs)), sum(job.tenths for job in jobs) / slots)


def longest_chain_first(jobs: list[Job], slots: int) -> int:
    """The length of one real schedule. Where it equals the lower bound, both are the optimum."""
    lengths = chains(jobs)
    waiting = sorted(range(len(jobs)), key=lambda index: -lengths[index])
    ends: dict[int, int] = {}
    now = 0
    while waiting:
        finished = {index for index, end in ends.items() if end <= now}
        ready = [index for index in waiting if finished.issuperset(jobs[index].needs)]
        for index in ready[: slots - (len(ends) - len(finished))]:
            ends[index] = now + jobs[index].tenths
            waiting.remove(index)
        now = min(end for end in ends.values() if end > now)
    return max(ends.values())
