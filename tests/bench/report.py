"""Prints the figures, and keeps count of the targets."""

import os
import platform
import re
from collections.abc import Mapping
from pathlib import Path

from lab import Lab
from measure import Result


def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return model[1] if model else platform.machine()


def describe_machine(lab: Lab) -> str:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{processor()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()} {platform.release()}, load {os.getloadavg()[0]:.1f}\n"
        f"{lab.okstra(lab.folder, '--version')}, {lab.git(lab.folder, '--version')}\n"
        f"Medians of {'CPU' if lab.cpu else 'wall'} time, and the peak of the largest process"
    )


class Table:
    def __init__(self) -> None:
        self.met = 0
        self.missed = 0

    def show(self, title: str, *results: Result) -> None:
        """The first result is the yardstick."""
        print(f"\n{title}")
        for result in results:
            memory = "" if result.mebibytes is None else f"{result.mebibytes:8.1f} MiB"
            ratio = result.seconds / results[0].seconds
            print(f"  {result.name:<48}{result.seconds * 1000:10.2f} ms{ratio:8.2f}x{memory}")

    def show_counts(self, title: str, counts: Mapping[str, float]) -> None:
        print(f"\n{title}")
        for name, count in counts.items():
            print(f"  {name:<48}{count:10g}")

    def at_most(self, what: str, figure: float | None, limit: float) -> None:
        self._judge(what, figure, f"at most {limit:g}", figure is not None and figure <= limit)

    def no_slower(self, ours: Result, yardstick: Result, times: float) -> None:
        self.at_most(f"{ours.name} / {yardstick.name}", ours.seconds / yardstick.seconds, times)

    def faster(self, ours: Result, peer: Result, times: float) -> None:
        ratio = peer.seconds / ours.seconds
        self._judge(f"{peer.name} / {ours.name}", ratio, f"at least {times:g}", ratio >= times)

    def fits(self, ours: Result, mebibytes: float) -> None:
        self.at_most(f"MiB for {ours.name}", ours.mebibytes, mebibytes)

    def summary(self) -> str:
        return f"{self.met} of {self.met + self.missed} targets met"

    def _judge(self, what: str, figure: float | None, target: str, is_met: bool) -> None:
        self.met += is_met
        self.missed += not is_met
        shown = "cannot be measured here" if figure is None else f"{figure:.2f}"
        print(f"  {'met   ' if is_met else 'MISSED'} {what}: {shown} ({target})", flush=True)
