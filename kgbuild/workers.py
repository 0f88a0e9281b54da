"""Runs one function on many jobs: in this process, on this machine's cores, or on a Dask cluster."""

import gc
import logging
import os
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple
from uuid import uuid4

from kgbuild.errors import KgbuildError
from kgbuild.progress import log
from kgbuild.resources import source_checksum

# Rows and tokens come by the million. Searching them for cycles again and again is wasted time.
GC_THRESHOLDS = 200_000, 20, 100
_FEWEST_JOBS = 3  # fewer are done before other processes have started
_MOST_WORKERS = 8  # beyond this they outrun the one process that writes
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_SAFE = "What was stored is safe."
_one_at_a_time = threading.Lock()  # a Dask worker may have several threads; models and plugins expect one


class _Pool(NamedTuple):
    submit: Callable[..., Any]  # gives a future
    size: int


def run_jobs[Job, Result](
    function: Callable[[Job], Result], jobs: Iterable[Job], on_cores: bool = True
) -> Iterator[tuple[Job, Result]]:
    """In order, with only a few in memory. Without `on_cores`, only a cluster is worth sending them to."""
    jobs, address = iter(jobs), os.environ.get("KGBUILD_SCHEDULER", "").strip()
    first = list(islice(jobs, _FEWEST_JOBS))
    if len(first) < _FEWEST_JOBS or not (address or on_cores and _worker_count() > 1):
        yield from ((job, function(job)) for job in chain(first, jobs))
        return
    with _cluster(address) if address else _processes() as pool:
        running: deque[tuple[Job, Any]] = deque()
        for job in chain(first, jobs):
            running.append((job, pool.submit(function, job)))
            if len(running) > 2 * pool.size:
                done, future = running.popleft()
                yield done, future.result()
        while running:
            done, future = running.popleft()
            yield done, future.result()


@contextmanager
def _processes() -> Iterator[_Pool]:
    from loky import BrokenProcessPool, ProcessPoolExecutor

    # loky replaces a worker that has grown, as one with a vocabulary does. That is no news to the user.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while some jobs")
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    pool = ProcessPoolExecutor(size := _worker_count(), env=_ONE_THREAD, initializer=_start_worker)
    try:
        yield _Pool(partial(pool.submit, _run_and_tidy), size)
    except BrokenProcessPool as error:
        advice = "If memory ran out, set KGBUILD_WORKERS=1 and run the command again."
        raise KgbuildError(f"A worker process died. {_SAFE} {advice}") from error
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[_Pool]:
    """The scheduler gives the jobs of a worker that dies to another."""
    try:
        import distributed
    except ImportError as error:
        raise KgbuildError("KGBUILD_SCHEDULER needs an extra: pip install 'kgbuild[cluster]'") from error
    from concurrent.futures import CancelledError

    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise KgbuildError(f"KGBUILD_SCHEDULER: no Dask scheduler answers at {address}. {error}") from error
    # Dask logs a traceback for each fault that it then raises.
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL), client:
        if not (size := len(client.nthreads())):
            log.warning("The scheduler at %s has no workers. Waiting for one.", address)

        def submit[Job, Result](function: Callable[[Job], Result], job: Job) -> Any:
            key = f"{getattr(function, 'func', function).__name__}-{uuid4().hex}"  # its name on the dashboard
            return client.submit(_run_checked, _version(), function, job, key=key)

        try:
            yield _Pool(submit, max(size, 2))
        except distributed.KilledWorker as error:
            raise KgbuildError(
                f"One job has killed several workers of {address}; they may lack memory. {_SAFE}"
            ) from error
        except (CancelledError, distributed.client.ClosedClientError) as error:
            raise KgbuildError(f"The scheduler at {address} is gone. {_SAFE} Run the command again.") from error


def _version() -> str:
    return source_checksum("*.py", "parse/*.py", "grammar/*.py", "schema/*.py", "ground/*.py", "inference/*.py")


def _run_checked[Job, Result](version: str, function: Callable[[Job], Result], job: Job) -> Result:
    if version != _version():
        raise KgbuildError("A Dask worker has another version of kgbuild. Install the same one everywhere.")
    with _one_at_a_time:
        return _run_and_tidy(function, job)


def _run_and_tidy[Job, Result](function: Callable[[Job], Result], job: Job) -> Result:
    result = function(job)
    gc.collect(1)  # sentences and their mentions point at each other
    return result


def _worker_count() -> int:
    from loky import cpu_count

    wanted = os.environ.get("KGBUILD_WORKERS", "")
    return max(1, int(wanted)) if wanted.isdigit() else min(int(cpu_count()), _MOST_WORKERS)


def _start_worker() -> None:
    """A worker whose parent was killed would else wait for work for ever."""
    import signal

    import psutil

    def watch_then_exit() -> None:
        try:
            while parent and parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(1)
        finally:
            os._exit(1)

    parent = psutil.Process().parent()
    gc.set_threshold(*GC_THRESHOLDS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    threading.Thread(target=watch_then_exit, daemon=True).start()
