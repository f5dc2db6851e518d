import stat
from concurrent.futures import ThreadPoolExecutor

from config.launcher.secrets import secret_key


def test_first_starts_that_race_agree_on_one_private_key(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMOTIDE_HOME", str(tmp_path / "home"))
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(lambda _: secret_key(), range(8)))
    assert len(key) >= 50
    (file,) = (tmp_path / "home").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
