"""Time and memory, of whole processes and of the bare parse that times are divided by."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import tree_sitter_c_sharp
import tree_sitter_go
import tree_sitter_java
import tree_sitter_javascript
import tree_sitter_python
import tree_sitter_typescript
from tree_sitter import Language, Parser

GRAMMARS = {
    ".py": tree_sitter_python.language,
    ".go": tree_sitter_go.language,
    ".java": tree_sitter_java.language,
    ".cs": tree_sitter_c_sharp.language,
    ".tsx": tree_sitter_typescript.language_tsx,
    **dict.fromkeys((".ts", ".mts", ".cts"), tree_sitter_typescript.language_typescript),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), tree_sitter_javascript.language),
}
_SAMPLE_SECONDS = 0.02


class BareParse:
    """On one core, with the files already read and the trees dropped."""

    def __init__(self, files: list[Path]) -> None:
        parsers = {suffix: Parser(Language(grammar())) for suffix, grammar in GRAMMARS.items()}
        self._sources = [(parsers[file.suffix], file.read_bytes()) for file in files]

    def seconds(self) -> float:
        start = time.perf_counter()
        for parser, source in self._sources:
            parser.parse(source)
        return time.perf_counter() - start

    def ratio(self, measure: Callable[[], float], rounds: int = 3) -> float:
        """Of the medians of a time and a parse. They take turns, as a shared machine's speed drifts."""
        parses, times = [self.seconds()], []
        for _ in range(rounds):
            times.append(measure())
            parses.append(self.seconds())
        return median(times) / median(parses)


def bare_parse_seconds(files: list[Path]) -> float:
    parse = BareParse(files)
    return median(parse.seconds() for _ in range(3))


def seconds(work: list[str] | Callable[[], object], folder: Path | None = None) -> float:
    """Of a command or a function."""
    start = time.perf_counter()
    if callable(work):
        work()
    else:
        subprocess.run(work, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_memory(command: list[str]) -> int | None:
    """The most bytes resident in a process and its descendants at once, or None without Linux's /proc.

    Pages that processes share are counted for each, so the figure errs on the high side.
    """
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _resident(process.pid))
            time.sleep(_SAMPLE_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak or None


def _resident(pid: int | str) -> int:
    total = 0
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmRSS:"):
                total += int(line.split()[1]) * 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(_resident, children.read_text().split()))
    return total
