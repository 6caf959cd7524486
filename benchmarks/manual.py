"""Runs the manual's examples as a reader would, and checks the output that it shows.

    python -m benchmarks.manual [PAGE...]

Name pages to run those instead, such as an earlier release's.
Each `sh` and `python` block runs in turn, and each line of a `text` block must be in the output of
the block before it. The ports that the pages name must be free. A new PostgreSQL server stands in
for the reader's.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.postgres import running_server

DOCS = Path(__file__).resolve().parents[1] / "docs"
PAGES = (
    *("tutorial", "one-database", "locating", "completeness", "mending", "extraction", "changes"),
    *("server", "many-machines", "commands", "settings", "exports", "source-files"),
)
SERVER = re.compile(r"smartcrawler (demo --serve|serve) .*\n")
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("SMARTCRAWLER_")},
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "COLUMNS": "100",
    "NO_PROXY": "*",
}


class Reader:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._folder = stack.enter_context(TemporaryDirectory(prefix="smartcrawler-manual-"))
        self._output = ""

    def follow(self, language: str, block: str) -> None:
        if language == "text":
            shown = {" ".join(line.split()) for line in self._output.splitlines()}
            for line in block.splitlines():
                if " ".join(line.split()) not in shown:
                    sys.exit(f"FAILED: no line is {line!r} in:\n{self._output}")
        elif language == "python":
            self._run(sys.executable, "-c", block)
        elif SERVER.fullmatch(block):
            self._leave_running(block)
        else:
            self._run("bash", "-ec", f"{block}\necho; pwd")
            self._folder = self._output.splitlines()[-1]

    def _start(self, *command: str, errors: int) -> subprocess.Popen[str]:
        pipes = {"stdout": subprocess.PIPE, "stderr": errors, "text": True}
        return subprocess.Popen(command, cwd=self._folder, env=ENVIRONMENT, **pipes)

    def _run(self, *command: str) -> None:
        process = self._start(*command, errors=subprocess.STDOUT)
        self._output = process.communicate()[0]
        if process.returncode or '{"error"' in self._output:
            sys.exit(f"FAILED:\n{command[-1]}\n{self._output}")

    def _leave_running(self, block: str) -> None:
        server = self._start("bash", "-c", f"exec {block}", errors=subprocess.DEVNULL)
        self._stack.enter_context(server)
        self._stack.callback(server.terminate)
        if not server.stdout.readline():
            sys.exit(f"FAILED: it did not start, so is its port taken?\n{block}")


def main() -> None:
    with ExitStack() as stack:
        reader, database = Reader(stack), stack.enter_context(running_server())
        for page in [*map(Path, sys.argv[1:])] or [DOCS / f"{name}.md" for name in PAGES]:
            blocks = re.findall(r"^```(sh|python|text)\n(.*?)^```", page.read_text(), re.M | re.S)
            for language, block in blocks:
                reader.follow(language, re.sub(r"postgresql://\S+", database, block))
                print(f"ok  {page.name}  {language:6}  {block.splitlines()[0][:70]}", flush=True)


if __name__ == "__main__":
    main()
