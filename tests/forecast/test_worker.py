"""The process that plays fights for a kernel. A job here is `eval` over some lines, which any Python can unpickle."""

import os
import signal
import subprocess
import sys
from dataclasses import replace
from queue import SimpleQueue

import psutil
import pytest

from mechatron.forecast import worker as module
from mechatron.forecast.chances import Sharpening
from mechatron.forecast.worker import Worker
from tests.forecast.lineups import house, versus
from tests.server import eventually

pytestmark = pytest.mark.slow
FOR_EVER = "[0 for _ in iter(int, 1) if False]"


@pytest.fixture(scope="module")
def worker():
    yield (made := Worker())
    made.close()


def begin(worker, job):
    """The job's number, and a function that waits for its next news."""
    heard = SimpleQueue()
    return worker.begin(job, heard.put), lambda: heard.get(timeout=120)


def test_it_plays_what_this_process_would_under_house_rules_and_gives_way(worker):
    plain = versus("Guard Robot", "Sentinel")
    rules = house({("bestiary", "Guard Robot", "armor"): 12})
    job = Sharpening(replace(plain, scene=replace(plain.scene, rules=rules)))
    assert (worker.process, len(module._packed(job)) < 5000) == (None, True)
    _, news = begin(worker, job)
    (kind, there), (here,), (usual,) = news(), job, Sharpening(plain)
    assert (kind, there.wins, there.encounter, news()) == ("step", here.wins, job.encounter, ("done", None))
    assert there.wins[0].low > usual.wins[0].high
    assert psutil.Process(worker.process.pid).nice() != psutil.Process().nice()


def test_a_job_is_dropped_in_the_middle_of_a_step(worker):
    number, news = begin(worker, map(eval, ["1", FOR_EVER]))
    assert news() == ("step", 1)
    _, later = begin(worker, [2])
    worker.drop(number)
    assert (later(), later()) == (("step", 2), ("done", None))


def test_a_long_job_holds_up_no_other_and_repeats_are_not_sent(worker):
    number, _ = begin(worker, iter(int, 1))
    _, news = begin(worker, "aab")
    assert [news() for _ in range(3)] == [("step", "a"), ("step", "b"), ("done", None)]
    worker.drop(number)


def test_a_refusal_a_fault_and_a_notebooks_interrupt_do_not_end_it(worker):
    assert begin(worker, Sharpening(versus("Guard Robot", "Sentinel").with_side(0, _walled())))[1]()[0] == "refused"
    kind, trace = begin(worker, map(eval, ["print('aside') or 1 / 0"]))[1]()
    assert (kind, "ZeroDivisionError" in trace) == ("fault", True)
    os.kill(pid := worker.process.pid, signal.SIGINT)
    assert begin(worker, map(eval, ["__import__('os').getpid()"]))[1]() == ("step", pid)


def _walled():
    return versus("Guard Robot", "Sentinel").sides[0].but(cover="No such cover")


def test_one_that_dies_says_so_and_is_replaced(worker):
    assert begin(worker, map(eval, ["__import__('os')._exit(3)"]))[1]()[0] == "fault"
    assert begin(worker, [1])[1]() == ("step", 1)


def test_it_dies_with_a_parent_that_is_killed_while_it_is_busy():
    program = f"""from mechatron.forecast.worker import Worker
worker = Worker()
worker.begin(map(eval, ["1", {FOR_EVER!r}]), lambda news: print(worker.process.pid, flush=True))
input()"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    assert eventually(lambda: _is_gone(child))


def _is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
