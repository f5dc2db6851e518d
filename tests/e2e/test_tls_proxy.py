"""The admin behind a real nginx, which is given the server block from docs/deployment.md."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import httpx2
import pytest

from benchmarks.stack import free_port, wait_until
from tests.support.first_use import printed

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
GUIDE = Path(__file__).parents[2] / "docs/deployment.md"
CERTIFICATE = (
    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost "
    "-addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
)
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")

pytestmark = pytest.mark.skipif(
    not NGINX and not os.environ.get("CI"), reason="These tests need nginx."
)


def configuration(folder, outer, inner):
    server = re.search(r"```nginx\n(.+?)```", GUIDE.read_text(), re.DOTALL)[1]
    server = server.replace("listen 443", f"listen 127.0.0.1:{outer}")
    server = server.replace("/etc/ssl/memotide", str(folder)).replace(":8000", f":{inner}")
    paths = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    alone = "daemon off; master_process off; pid nginx.pid; events {}"
    return f"{alone} http {{ access_log off; {paths} {server} }}"


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def visitor(stack, tmp_path_factory):
    """Gives a new browser, which trusts only the proxy's certificate."""
    folder, outer, inner = tmp_path_factory.mktemp("nginx"), free_port(), free_port()
    url = f"https://localhost:{outer}"
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(configuration(folder, outer, inner))
    trusted = ssl.create_default_context(cafile=folder / "fullchain.pem")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(stack.env, "MEMOTIDE_URL", url)
        web = stack.spawn("web", "--port", str(inner))
    proxy = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until(lambda: listens(inner) and listens(outer), "the server and its proxy", 300)
        yield lambda: httpx2.Client(
            base_url=url, headers={"Origin": url}, verify=trusted, timeout=120, trust_env=False
        )
    finally:
        for process in (proxy, web):
            process.terminate()
            process.wait(60)


def log_in(browser, name, password):
    browser.get("/admin/login/")
    token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    return browser.post("/admin/login/", data={"username": name, "password": password, **token})


def test_the_printed_login_works_and_its_cookies_are_secure(stack, visitor):
    with visitor() as browser:
        log_in(browser, printed(stack, "Username"), printed(stack, "Password"))
        page = browser.get("/admin/")

        assert (page.status_code, "Dashboard" in page.text) == (200, True)
        assert "max-age" in page.headers["Strict-Transport-Security"]
        secure = {cookie.name for cookie in browser.cookies.jar if cookie.secure}
        assert secure == {"csrftoken", "sessionid"}


def test_one_names_typos_lock_only_that_name_though_all_share_the_proxys_address(stack, visitor):
    with visitor() as typist, visitor() as colleague:
        tries = [log_in(typist, "olga", "a typo").status_code for _ in range(5)]
        welcome = log_in(colleague, printed(stack, "Username"), printed(stack, "Password"))

        assert tries == [200] * 4 + [429]
        assert welcome.headers["Location"] == "/admin/"
        assert log_in(typist, "olga", "a typo").headers["Retry-After"] == "900"
