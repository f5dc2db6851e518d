import pytest

from benchmarks.faults import deployments
from benchmarks.faults.run import run


@pytest.mark.parametrize("deploy", [deployments.embedded, deployments.on_redis])
def test_every_acknowledged_message_is_processed_once_whatever_is_killed(deploy):
    with deploy() as deployment:
        report = run(deployment, messages=160, rounds=1)
        log = deployment.stack.output().partition("Memotide is ready")[2]
    assert report.acknowledged == 160
    assert report.problems == []
    assert "500" not in report.retries
    assert "starting it again" in log
    assert "Olya" not in log
