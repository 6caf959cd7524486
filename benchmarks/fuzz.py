"""Coverage-guided fuzzing of one parser. It needs `pip install atheris`.

    python -m benchmarks.fuzz forms -max_total_time=600

The parsers are in `tests/trust/parsers.py`. Other flags go to libFuzzer.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["smartcrawler", "smartcrawler_extractors"]):
    from tests.trust import parsers

if __name__ == "__main__":
    parser = getattr(parsers, sys.argv[1])
    with tempfile.TemporaryDirectory() as corpus:
        for number, text in enumerate(parsers.GOOD_INPUTS[parser]):
            Path(corpus, str(number)).write_text(text, "utf-8")
        arguments = [sys.argv[0], corpus, "-timeout=30", *sys.argv[2:]]
        atheris.Setup(arguments, lambda data: parser(data.decode(errors="replace")))
        atheris.Fuzz()
