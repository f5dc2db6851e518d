from django.db import OperationalError

from operations.monitoring import health


def test_probes_answer_any_host_name_over_plain_http(db, client, settings):
    settings.SECURE_SSL_REDIRECT = True
    for path in ("/healthz", "/livez"):
        assert client.get(path, headers={"Host": "pod-7:8000"}).status_code == 200


def test_without_a_database_it_is_alive_but_not_ready(client, monkeypatch):
    def fail():
        raise OperationalError

    monkeypatch.setattr(health, "active_model", fail)
    assert client.get("/livez").status_code == 200
    answer = client.get("/healthz")
    assert (answer.status_code, answer.json()["cause"]) == (503, "database")
