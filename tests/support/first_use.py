"""What a new user does with the output of a first start."""

import re
import shlex

import httpx2

FACT = "My sister Olya lives in Lviv."
QUESTION = "Where does my sister live?"


def printed(stack, label):
    return re.search(rf"{label}: +(\S+)", stack.output())[1]


def run_printed_curl_lines(stack):
    """Send what each line says, and return the last answer."""
    for line in re.findall(r"^ *curl .*", stack.output(), re.MULTILINE):
        _, url, *words = shlex.split(line)
        options = list(zip(words[::2], words[1::2], strict=True))
        headers = dict(value.split(": ") for flag, value in options if flag == "-H")
        body = dict(options)["-d"]
        answer = httpx2.post(url, headers=headers, content=body, timeout=120, trust_env=False)
        answer.raise_for_status()
    return answer.json()


def admin_styles(stack):
    """Log in as told, and return the status of each style sheet and script on the first page."""
    with httpx2.Client(base_url=stack.url, follow_redirects=True, trust_env=False) as browser:
        browser.get("/admin/")
        form = {
            "username": printed(stack, "Username"),
            "password": printed(stack, "Password"),
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        page = browser.post("/admin/login/?next=/admin/", data=form, timeout=60).raise_for_status()
        assert page.url.path == "/admin/"
        assets = re.findall(r'"(/static/[^"]+\.(?:css|js))"', page.text)
        return {asset: browser.get(asset).status_code for asset in assets}


def prompt(client, person):
    body = {"person": person, "session": f"later-{person}", "text": QUESTION}
    client.post("/sessions/", json={"id": body["session"], "kind": "chat", "people": [person]})
    context = client.post("/context/", json=body).raise_for_status().json()
    return "\n".join(message["content"] for message in context["messages"])


def tell(client, person, text=FACT, session="s1"):
    body = {"session": session, "messages": [{"person": person, "text": text}]}
    assert client.post("/messages/?wait=true", json=body).raise_for_status().json()["processed"]
