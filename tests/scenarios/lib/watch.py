"""Runs a command that redraws a pseudo-terminal, and prints its last frame.

    watch.py ROWS COLUMNS [TEXT ACTION]... -- COMMAND ...

Each action is taken once its text is in a frame: `^C` is typed, `ROWSxCOLUMNS` resizes the
terminal, and anything else is a shell command. It exits as the command did.
"""

import os
import pty
import re
import signal
import subprocess
import sys
import termios

from terminal import OFF_SCRIPT, read_some

FRAME = re.compile(rb"\x1b\[H(.*?)\x1b\[J", re.DOTALL)


def act(terminal, action):
    if action == "^C":
        os.write(terminal, b"\x03")
    elif size := re.fullmatch(r"(\d+)x(\d+)", action):
        termios.tcsetwinsize(terminal, (int(size[1]), int(size[2])))
    else:
        subprocess.run(action, shell=True, check=True, stdout=subprocess.DEVNULL)


def main(rows, columns, *arguments):
    split = arguments.index("--")
    script, command = list(arguments[:split]), arguments[split + 1 :]
    pid, terminal = pty.fork()
    if pid == 0:
        termios.tcsetwinsize(0, (int(rows), int(columns)))
        os.execvpe(command[0], command, {**os.environ, "TERM": "xterm"})
    shown = frame = b""
    while output := read_some(terminal):
        shown += output
        frame = b"".join(FRAME.findall(shown)[-1:])
        if script and script[0].encode() in frame:
            act(terminal, script[1])
            del script[:2]
    if output is None:
        os.kill(pid, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    sys.stdout.buffer.write(frame.replace(b"\x1b[2K", b"").replace(b"\r", b""))
    sys.stderr.buffer.write(FRAME.sub(b"", shown).replace(b"^C", b"").strip())
    return OFF_SCRIPT if script else code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
