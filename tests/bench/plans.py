"""Writes plans in both formats."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Stage:
    number: int
    files: list[str]
    needs: list[int] = field(default_factory=list)
    post: str = "true"


def layered(count: int) -> list[Stage]:
    """Waves of ten, in which each stage has three files and needs two of the wave before."""
    return [
        Stage(
            number,
            files=[f"lib/part{number}.c", f"lib/part{number}.h", f"tests/part{number}.sh"],
            needs=[earlier for earlier in (number - 11, number - 10) if earlier > 0],
            post=f"sh tests/part{number}.sh",
        )
        for number in range(1, count + 1)
    ]


def map_row(stage: Stage) -> str:
    needs = ", ".join(map(str, stage.needs)) or "(none)"
    return f"| {stage.number} | Part {stage.number} | {needs} |\n"


def map_section(stage: Stage) -> str:
    files = "".join(f"- `{path}`\n" for path in stage.files)
    return (
        f"\n## Stage {stage.number}\n\n"
        f"### Files\n{files}\n"
        f"### Steps\n1. Write part {stage.number} and its test.\n\n"
        f"### Stage Validation\n- post: `{stage.post}`\n\n"
        "### Stage Exit Contract\n- The part works.\n\n"
        "### Rollback\nRevert the stage's commits.\n"
    )


def stage_map(stages: list[Stage], gate: str = "scope", settings: str = "") -> str:
    return (
        f"---\napproved: true\ngate: {gate}\n{settings}---\n\n# A plan\n\n## Stage Map\n\n"
        "| Stage | Title | depends-on |\n|---|---|---|\n"
        + "".join(map(map_row, stages))
        + "".join(map(map_section, stages))
    )


def task_entry(stage: Stage) -> str:
    return (
        f"  - id: T{stage.number}\n"
        f"    depends_on: [{', '.join(f'T{number}' for number in stage.needs)}]\n"
        "    inputs: []\n"
        f"    outputs: [{', '.join(stage.files)}]\n"
        f"    ac: [AC-{stage.number}]\n"
        f"    test_command: {stage.post}\n"
    )


def task_list(stages: list[Stage]) -> str:
    sections = "".join(f"## Task T{stage.number}: A part\n\nWrite it.\n\n" for stage in stages)
    entries = "".join(map(task_entry, stages))
    return f"# Tasks\n\n{sections}## Graph\n\n```yaml\ntasks:\n{entries}```\n"
