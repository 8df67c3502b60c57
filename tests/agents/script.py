"""What the scripted model does. A script is a text file of scenes:

    when PATTERN      starts a scene, for requests whose "<model>\\n<prompt>" matches
    read FILE         asks for the CLI's own tool to read a file
    write FILE TEXT   ... to write one
    run COMMAND       ... to run a shell command
    delegate PROMPT   ... to start a subagent (Claude Code only)
    say TEXT          answers
    empty             answers with nothing
    status CODE       fails with an HTTP status
    hang              never answers

The first scene that matches is played, one turn for each request of the conversation, and its
last turn repeats. In TEXT, \\n is a newline.
"""

import re
from dataclasses import dataclass, field

ACTIONS = ("read", "write", "run", "delegate", "say", "empty", "status", "hang")


@dataclass
class Turn:
    action: str
    subject: str = ""
    text: str = ""


@dataclass
class Scene:
    pattern: str
    turns: list[Turn] = field(default_factory=list)


def parse_turn(action: str, rest: str) -> Turn:
    if action not in ACTIONS:
        raise ValueError(f"unknown action '{action}'")
    if action == "write":
        path, _, text = rest.partition(" ")
        return Turn(action, path, text.replace("\\n", "\n") + "\n")
    if action == "say":
        return Turn(action, text=rest.replace("\\n", "\n"))
    return Turn(action, rest)


def parse_script(text: str) -> list[Scene]:
    scenes: list[Scene] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        action, _, rest = line.partition(" ")
        if action == "when":
            scenes.append(Scene(rest))
        else:
            scenes[-1].turns.append(parse_turn(action, rest))
    return scenes


def next_turn(scenes: list[Scene], request: str, turns_played: int) -> Turn:
    for scene in scenes:
        if re.search(scene.pattern, request, re.DOTALL):
            return scene.turns[min(turns_played, len(scene.turns) - 1)]
    return Turn("status", "400")
