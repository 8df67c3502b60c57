"""usage: limits.py GROUP | NAME

Prints the input of that name. For a group, prints a line for each input: its name, what reads it,
and the exit code and a part of the output that are expected.
"""

import sys

MIB = 1024 * 1024
ONE_STAGE = "## Task 1: One\n\n"
FOREIGN_TASK = "### Task 1: One\n\n**Files:**\n- Create: `a.c`\n\n- [ ] **Step 1: Write it**\n"


def stage_map(stages, columns=3):
    extra = range(columns - 3)
    text = ["## Stage Map\n\n| Stage | Title | depends-on |" + "".join(f" c{i} |" for i in extra)]
    text.append("|" + "---|" * columns)
    for i in range(1, stages + 1):
        text.append(f"| {i} | Part {i} | {i // 2 or '(none)'} |" + " x |" * len(extra))
    for i in range(1, stages + 1):
        text.append(
            f"\n## Stage {i}\n\n### Files\n- `src/{i}.c`\n\n### Steps\n1. Write part {i}.\n\n"
            f"### Stage Validation\n- post: `test -s src/{i}.c`\n\n"
            "### Stage Exit Contract\n- It works.\n\n### Rollback\nRevert it."
        )
    return "\n".join(text) + "\n"


def task_list(stages):
    ids = range(1, stages + 1)
    headings = "".join(f"## Task T{i}: Part {i}\n\nWrite part {i}.\n\n" for i in ids)
    tasks = "".join(
        f"  - id: T{i}\n    depends_on: [{f'T{i // 2}' if i > 1 else ''}]\n    inputs: []\n"
        f"    outputs: [src/{i}.c]\n    ac: [AC-{i}]\n    test_command: test -s src/{i}.c\n"
        for i in ids
    )
    return f"{headings}## Dependency graph\n\n```yaml\ntasks:\n{tasks}```\n"


def filled(piece, start=ONE_STAGE, end="\n", size=8 * MIB):
    room = size - len(start) - len(end)
    return start + piece * (room // len(piece.encode())) + end


def yaml(value):
    return f"---\nextra: {value}\n---\n{ONE_STAGE}"


def filled_yaml(piece, start=""):
    return filled(piece, "---\nextra: " + start, "\n---\n" + ONE_STAGE)


def answer(piece, end="STATUS: DONE\n"):
    return filled(piece, "", end, 64 * MIB)


def alias_bomb(seed):
    levels = "".join(f"\na{i}: &a{i} [*a{i - 1}, *a{i - 1}]" for i in range(1, 40))
    return yaml(f"&a0 {seed}{levels}")


def json(value):
    return f'{{"extra": {value}}}'


def nested(depth):
    return "[" * depth + "]" * depth


def listed(count):
    return "[" + "1," * (count - 1) + "1]"


READ = (0, '"waves"')
LINES = (1, "limit of 1000000 lines")
NESTING = (1, "limit of 1000 nested")
DEPTH = (1, "deeper than the limit of 64")
NODES = (1, "limit of a million nodes")
STAGES = (1, "10001 stages, over the limit of 10000")

# Just inside each limit, and just over it. The root of the YAML or JSON is a level and a node, and
# a YAML key is a node.
LIMITS = {
    "size-inside": ("plan", READ, lambda: filled("a")),
    "size-over": ("plan", (1, "limit of 8 MiB"), lambda: filled("a") + "a"),
    "size-over-as-json": ("validate", (1, '"rule":"size-limit"'), lambda: filled("a") + "a"),
    "review-over": ("review", (1, "limit of 8 MiB"), lambda: filled("a") + "a"),
    "stage-map-inside": ("plan", READ, lambda: stage_map(10_000)),
    "stage-map-over": ("plan", STAGES, lambda: stage_map(10_001)),
    "task-list-inside": ("plan", READ, lambda: task_list(10_000)),
    "task-list-over": ("plan", STAGES, lambda: task_list(10_001)),
    "columns-inside": ("plan", READ, lambda: stage_map(2, 64)),
    "columns-over": ("plan", (1, "65 columns, and the limit is 64"), lambda: stage_map(2, 65)),
    "lines-inside": ("plan", READ, lambda: ONE_STAGE + "a\n" * 999_999),
    "lines-over": ("plan", LINES, lambda: ONE_STAGE + "a\n" * 1_000_000),
    "cells-inside": ("plan", READ, lambda: ONE_STAGE + "a|b\n-|-\n" + "|" * 999_998),
    "cells-over": ("plan", (1, "1000000 table cells"), lambda: ONE_STAGE + "|" * 1_000_001),
    "brackets-inside": ("plan", READ, lambda: ONE_STAGE + "[" * 2_000_000),
    "brackets-over": ("plan", (1, "2000000 brackets"), lambda: ONE_STAGE + "[" * 2_000_001),
    "nesting-inside": ("plan", READ, lambda: ONE_STAGE + "> - " * 500 + "a"),
    "nesting-over": ("plan", NESTING, lambda: ONE_STAGE + "> - " * 500 + "> a"),
    "yaml-depth-inside": ("plan", READ, lambda: yaml(nested(63))),
    "yaml-depth-over": ("plan", DEPTH, lambda: yaml(nested(64))),
    "yaml-nodes-inside": ("plan", READ, lambda: yaml(listed(999_997))),
    "yaml-nodes-over": ("plan", NODES, lambda: yaml(listed(999_998))),
    "alias-bomb": ("plan", NODES, lambda: alias_bomb("[x, x]")),
    "alias-bomb-of-text": ("plan", NODES, lambda: alias_bomb("x" * MIB)),
    "json-depth-inside": ("project", (0, "valid"), lambda: json(nested(63))),
    "json-depth-over": ("project", DEPTH, lambda: json(nested(64))),
    "json-nodes-inside": ("project", (0, "valid"), lambda: json(listed(999_998))),
    "json-nodes-over": ("project", (1, "limit of 1000000 nodes"), lambda: json(listed(999_999))),
    "worker-inside": ("worker", (0, "stage 1"), lambda: answer("a" * 99 + "\n")),
    "worker-over": ("worker", (3, "limit of 64 MiB"), lambda: "a" * (64 * MIB + 1)),
}

# As much of one thing as the limit on size allows.
SHAPES = {
    "brackets": ("plan", (1, "2000000 brackets"), lambda: filled("[")),
    "links": ("plan", READ, lambda: filled("[ab](")),
    "quotes": ("plan", NESTING, lambda: filled(">")),
    "pipes": ("plan", (1, "table cells"), lambda: filled("|")),
    "backticks": ("plan", READ, lambda: filled("`", ONE_STAGE + "a")),
    "code-spans": ("plan", READ, lambda: filled("`a` ")),
    "emphasis": ("plan", READ, lambda: filled("*a _b ")),
    "comments": ("plan", READ, lambda: filled("a <!--")),
    "nested-lists": ("plan", NESTING, lambda: filled("- ", end="a\n")),
    "deep-lists": ("plan", READ, lambda: filled("- " * 1000 + "a\n")),
    "blank-lines": ("plan", READ, lambda: filled("\n")),
    "paragraphs": ("plan", READ, lambda: filled("a" + "\n" * 8)),
    "items": ("plan", READ, lambda: filled("- `a` bc\n")),
    "headings": ("plan", READ, lambda: filled("### a bc\n")),
    "tables": ("plan", READ, lambda: filled("abcdefghij|b\n-|-\n\n")),
    "fences": ("plan", READ, lambda: filled("```\nabcdefghijklmnopqrstuvwx\n```\n")),
    "decomposed": ("plan", READ, lambda: filled("\u1112\u1161\u11ab\u00a0")),
    "stage-headings": ("plan", (1, "over the limit of 10000"), lambda: filled("# Task 1\n")),
    "faulty-items": ("plan", (1, "further errors are left out"), lambda: filled("- abc def\n", stage_map(1).split("- `src")[0])),
    "yaml-brackets": ("plan", DEPTH, lambda: yaml("[" * MIB)),
    "yaml-dashes": ("plan", NESTING, lambda: filled_yaml("- ", "\n")),
    "yaml-maps": ("plan", NODES, lambda: filled_yaml("{},", "[")),
    "yaml-block-maps": ("plan", NODES, lambda: filled_yaml("\n- abcd: e")),
    "yaml-after-anchor": ("plan", NODES, lambda: filled_yaml("\n- abcd: e", "&a")),
    "json-brackets": ("project", DEPTH, lambda: filled("[", "")),
    "review-blocks": ("review", (1, "is nested in"), lambda: filled("<<<REVIEW\n", "")),
    "review-blank-lines": ("review", (1, "no review block"), lambda: filled("\n", "")),
    "approved-blank-lines": ("approve", (0, "approved"), lambda: filled("\n")),
    "approved-paragraphs": ("approve", (0, "approved"), lambda: filled("a" + "\n" * 8)),
    "imported-blank-lines": ("import", (0, "Stage Map"), lambda: filled("\n", FOREIGN_TASK)),
    "worker-blank-lines": ("worker", (0, "stage 1"), lambda: answer("\n")),
    "worker-words": ("worker", (0, "stage 1"), lambda: answer("a ", ":\nSTATUS: DONE\n")),
}

# For the time that reading a plan takes.
PLANS = {
    "one-stage": ("plan", READ, lambda: stage_map(1)),
    "stage-map-1000": ("plan", READ, lambda: stage_map(1000)),
    "task-list-1000": ("plan", READ, lambda: task_list(1000)),
}

GROUPS = {"limits": LIMITS, "shapes": SHAPES, "plans": PLANS}

if sys.argv[1] in GROUPS:
    for name, (reader, (code, part), _) in GROUPS[sys.argv[1]].items():
        print(name, reader, code, part)
else:
    sys.stdout.buffer.write({**LIMITS, **SHAPES, **PLANS}[sys.argv[1]][2]().encode())
