import threading

from context.turn.deadline import Deadline


def test_a_call_that_ignores_its_timeout_is_left_behind():
    release, deadline = threading.Event(), Deadline(0.05)
    future = deadline.start(lambda seconds: release.wait(30))
    assert deadline.result("plan", future) is None
    assert (future.done(), deadline.degraded) == (False, ["plan"])
    release.set()


def test_nothing_is_started_once_the_time_is_up():
    calls, deadline = [], Deadline(0)
    future = deadline.start(calls.append)
    assert isinstance(future.exception(), TimeoutError)
    assert calls == []
