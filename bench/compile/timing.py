"""Times commands, and prints the results as Markdown tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]
ARCH = "sm_90"
DEFAULT_MIRC = Path(__file__).resolve().parents[2] / "build/mirc"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: Command, folder: Path | None = None, **environment: str | Path) -> Cost:
    """The wall time and peak memory of one run, which must succeed."""
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=messages, stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            messages.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{messages.read().decode(errors='replace')}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def compare(commands: Sequence[Command], runs: int) -> list[Cost]:
    """The median cost of each. They take turns, so that a drift in the machine's speed touches all alike."""
    rounds = [[run(command) for command in commands] for _ in range(runs + 1)][1:]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f}" if seconds > 0.1 else f"{seconds * 1000:.1f}"
