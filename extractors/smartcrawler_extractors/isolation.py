"""Work on a large page, done in a worker process under a limit of time and memory.

No thread can be stopped while the parser runs, and some markup keeps it busy for minutes or fills
the memory. A process can be, and it also uses another core.
"""

import atexit
import gc
import os
import pickle
import resource
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, ParamSpec, TypeVar, cast

from selectolax.lexbor import SelectolaxError

from smartcrawler_extractors.errors import PageLimitError

P = ParamSpec("P")
T = TypeVar("T")

MOST_SECONDS = 60.0
"""Of CPU, so that a busy machine refuses no more than an idle one."""
MOST_MEGABYTES = 1000
_HARMLESS_TAGS = 4_000
"""However they are arranged, so few are parsed in a fraction of a second."""
_RSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10

_idle: list["subprocess.Popen[bytes]"] = []
_is_worker = False
os.register_at_fork(after_in_child=_idle.clear)


def is_large(page: str | bytes) -> bool:
    source = page.encode(errors="ignore") if isinstance(page, str) else page  # counted faster
    return source.count(b"<") > _HARMLESS_TAGS


def needs_isolating(page: str) -> bool:
    return not _is_worker and is_large(page)


def isolated(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Blocks until a worker has done it. All is pickled. Raises `PageLimitError`."""
    job = pickle.dumps((MOST_SECONDS, MOST_MEGABYTES, work, args, kwargs))
    worker = _free_worker()
    orders, answers = cast(IO[bytes], worker.stdin), cast(IO[bytes], worker.stdout)
    try:
        orders.write(job)
        orders.flush()
        result, error = pickle.load(answers)
    except (EOFError, OSError, pickle.UnpicklingError):
        raise _why_it_ended(_end(worker)) from None
    except BaseException:
        worker.kill()
        _end(worker)
        raise
    _idle.append(worker)
    if error:
        raise error
    return cast(T, result)


@contextmanager
def parsing_within(seconds: float) -> Iterator[None]:
    """A shorter limit for the parser alone, so that tangled markup is refused quickly."""
    if _is_worker:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        if _is_worker:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _free_worker() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (worker := _idle.pop()).poll() is not None:
            _end(worker)
        return worker
    # -P keeps the working directory off the import path, and Ctrl-C reaches only our own session.
    return subprocess.Popen(
        (sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,
    )


def _end(worker: "subprocess.Popen[bytes]") -> int:
    """A worker ends when its input does, as it also does when we are killed."""
    with suppress(OSError):
        worker.communicate()
    return worker.wait()


@atexit.register
def _end_idle_workers() -> None:
    while _idle:
        _end(_idle.pop())


def _why_it_ended(code: int) -> PageLimitError:
    reasons: dict[int, str] = {
        signal.SIGVTALRM: "the page's tags are nested too deeply to be parsed in good time",
        signal.SIGPROF: f"the page takes more than {MOST_SECONDS:g} s to read",
        signal.SIGUSR1: f"the page is too large, or nested too deeply, for {MOST_MEGABYTES:,} MB",
    }
    return PageLimitError(reasons.get(-code, f"the process that read the page ended with {code}"))


def _serve() -> None:
    global _is_worker
    _is_worker = True
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    gc.set_threshold(100_000)
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            return
        sys.stdout.buffer.write(_answer(*job))
        sys.stdout.buffer.flush()
        del job
        gc.collect()
        gc.freeze()  # what is left are modules, which the next collection can pass over


def _answer(
    seconds: float, megabytes: int, work: Callable[..., Any], args: Any, kwargs: Any
) -> bytes:
    most = max(megabytes * _RSS_PER_MEGABYTE, _peak())  # a process starts with its parent's peak
    with suppress(ValueError):  # the system's own limit is lower
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20 * 5 // 4, hard))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        outcome: tuple[Any, Exception | None] = (work(*args, **kwargs), None)
    except Exception as error:
        outcome = (None, error)
    # The parser may answer with less when it is refused memory, so no answer counts after that.
    if isinstance(outcome[1], MemoryError | SelectolaxError) or _peak() > most:
        signal.raise_signal(signal.SIGUSR1)
    answer = pickle.dumps(outcome)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return answer


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
