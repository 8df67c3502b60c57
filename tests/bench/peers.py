"""The hook managers that okstra is compared with. Each has one hook, which runs `true`."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from lab import SOURCE, Environment, Lab, require
from measure import Contender

# What each prints once it has run the hook.
SIGNS_OF_WORK = {"lefthook": "1 passed", "prek": "Passed", "pre-commit": "Passed"}

SETTINGS = {
    "lefthook.yml": """\
no_auto_install: true
pre-commit:
  commands:
    nothing:
      run: "true"
""",
    ".pre-commit-config.yaml": """\
repos:
  - repo: local
    hooks:
      - {id: nothing, name: nothing, entry: "true", language: system}
""",
}


@functools.cache
def provide(lab: Lab) -> None:
    """Puts them on the lab's PATH: the native programs, since npm's launchers start Node first."""
    tools = Path(os.environ.get("OKSTRA_TEST_TOOLS") or SOURCE / "build/tests/tools")
    subprocess.run(["sh", SOURCE / "tests/tools/install.sh", tools], stdout=sys.stderr, check=False)
    programs = {
        "lefthook": next(tools.glob("node_modules/lefthook-*/bin/lefthook"), None),
        "prek": next(tools.glob("node_modules/@j178/prek-*/prek"), None),
        "pre-commit": shutil.which("pre-commit", path=lab.bin) or shutil.which("pre-commit"),
    }
    for name, program in programs.items():
        require(program is not None, f"cannot find {name}; docs/speed.md says what is needed")
        if not (lab.bin / name).exists():
            (lab.bin / name).symlink_to(str(program))
    print("Peers:", ", ".join(lab.run(lab.folder, name, "--version") for name in programs))


def script_of(repository: Path, name: str) -> Path:
    return repository / ".git" / f"hooks-of-{name}" / "pre-commit"


def install(lab: Lab, repository: Path) -> None:
    """Each installs its own script, which is then moved aside to make room for the next."""
    provide(lab)
    for name in SIGNS_OF_WORK:
        lab.run(repository, name, "install")
        script_of(repository, name).parent.mkdir()
        (repository / ".git/hooks/pre-commit").rename(script_of(repository, name))


def contenders(lab: Lab, repository: Path, where: Path, as_hook: Environment) -> list[Contender]:
    def contender(name: str, sign: str) -> Contender:
        script = script_of(repository, name)
        return Contender(name, where, [script], lambda out: sign in out, as_hook)

    provide(lab)
    return [contender(name, sign) for name, sign in SIGNS_OF_WORK.items()]
