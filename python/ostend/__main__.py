"""The `ostend` command."""

import signal
import sys

from ._ostend import command


def main() -> None:
    # Python's handler would only note a Ctrl-C until the command is over.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(command(["ostend", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
