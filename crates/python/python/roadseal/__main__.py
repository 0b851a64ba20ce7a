"""The `roadseal` command."""

import os
import signal
import sys

from ._native import command


def main() -> int:
    """Runs the command line, in a process that is set up as the native program's is."""
    # Python's handler only leaves a note for the interpreter, which is not running meanwhile.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Python and Rust both ignore SIGPIPE, but only Python ignores this one.
    if hasattr(signal, "SIGXFSZ"):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # The next file to be opened would take the place of a closed stream, and get its text.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.open(os.devnull, os.O_RDWR)
    return command(["roadseal", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
