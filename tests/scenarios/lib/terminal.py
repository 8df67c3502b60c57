"""Runs a command in a pseudo-terminal, and answers its questions.

    terminal.py QUESTION ANSWER ... -- COMMAND ...

Each answer is typed once its question has appeared; `^D` ends the input. It prints all that the
terminal showed, and exits as the command did, or with 99 if the dialogue went otherwise.
"""

import os
import pty
import select
import signal
import sys

PATIENCE_SECONDS = 60
OFF_SCRIPT = 99


def read_some(terminal):
    """Empty once the command has ended; None if it stays silent."""
    if not select.select([terminal], [], [], PATIENCE_SECONDS)[0]:
        return None
    try:
        return os.read(terminal, 4096)
    except OSError:
        return b""


def converse(pid, terminal, dialogue):
    unread = b""
    while output := read_some(terminal):
        sys.stdout.buffer.write(output.replace(b"\r", b""))
        unread += output
        if dialogue and dialogue[0][0].encode() in unread:
            _, answer = dialogue.pop(0)
            os.write(terminal, b"\x04" if answer == "^D" else answer.encode() + b"\n")
            unread = b""
    if output is None:
        os.kill(pid, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if output is None or dialogue:
        print(f"off script, with these unasked: {dialogue}", file=sys.stderr)
        return OFF_SCRIPT
    return code


def main(arguments):
    split = arguments.index("--")
    script, command = arguments[:split], arguments[split + 1 :]
    pid, terminal = pty.fork()
    if pid == 0:
        os.execvpe(command[0], command, {**os.environ, "TERM": "dumb"})
    return converse(pid, terminal, list(zip(script[::2], script[1::2])))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
