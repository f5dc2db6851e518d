"""The admin in headless Chromium, against a real HTTP server."""

import os
import shutil
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect, sync_playwright

from conversations.models import Person, Session
from core.models import Workspace
from operations.templatetags.links import page_url
from playbooks.models import Trace
from tests.operations.admin.test_review import unsure
from tests.support.admin_world import furnish, list_pages, row_pages
from tests.support.staff import hire_curator

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
ONLY_LOCALHOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"

expect.set_options(timeout=30_000)

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(
        not BROWSER and not os.environ.get("CI"),
        reason="The browser tests need chromium on PATH.",
    ),
]


@pytest.fixture(scope="module")
def browser():
    # Playwright runs an event loop in this thread, which Django takes for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=BROWSER, args=[ONLY_LOCALHOST])


@pytest.fixture
def page(browser, live_server, workspace):
    """Logged in. A script error, a dialog, a missing asset or a foreign one fails the test."""
    hire_curator("olga", workspace)
    context = browser.new_context(base_url=live_server.url, viewport={"width": 1400, "height": 900})
    page, trouble = context.new_page(), []
    page.on("request", lambda sent: sent.url.startswith(live_server.url) or trouble.append(sent))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("response", lambda reply: reply.status >= 400 and trouble.append(reply.url))
    page.goto("/admin/")
    page.get_by_label("Username").fill("olga")
    page.get_by_label("Password").first.fill("a long password")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("/admin/")
    yield page
    context.close()
    assert not trouble


def go(page, section):
    page.locator("#nav-sidebar-apps").get_by_role("link", name=section).click()


def test_correcting_a_memo(page, api):
    api.say("ana", "I have a dog called Rex.")

    go(page, "Memos")
    page.get_by_placeholder("Search by meaning").fill("pets")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?q=pets")
    page.get_by_role("link", name="I have a dog called Rex.").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Text").fill("I have a dog called Max.")
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_role("heading", name="I have a dog called Max.")).to_be_visible()
    expect(page.locator("#history")).to_contain_text("Edited by olga")
    assert api.texts("ana") == ["I have a dog called Max."]


def test_working_through_the_review_queue_from_the_keyboard(page, api):
    earlier = (timezone.now() - timedelta(days=9)).isoformat()
    api.remember("ana", "I live in Berlin.", pinned=True, at=earlier)
    api.say("ana", "I live in Paris.")
    unsure(api, "I keep bees.", "the hive is so quiet")

    go(page, "Review")
    page.wait_for_url("**/conflict/")
    page.keyboard.press("s")
    page.wait_for_url("**/conflict/*/change/")
    older, newer = (page.get_by_label(f"The {age} memo") for age in ("older", "newer"))
    expect(older).to_contain_text("Berlin")
    assert older.bounding_box()["y"] == newer.bounding_box()["y"]
    page.keyboard.press("2")
    page.wait_for_url("**/laterlink/*/change/")
    page.keyboard.press("1")

    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert sorted(api.texts("ana")) == ["I keep bees.", "I live in Paris."]


def test_inspecting_a_turn(page, api):
    api.patch("/people/ana/", {"preferences": {"topics_to_avoid": ["war"]}})
    api.remember("ana", "My brother lives in Oslo.")
    api.remember("ana", "My brother fought in the war.")

    go(page, "Inspector")
    page.locator("#id_person + .select2").click()
    page.get_by_role("option", name="ana").click()
    page.get_by_label("Message").fill("Tell me about my brother.")
    page.get_by_label("Mode").select_option("chat")
    page.get_by_role("button", name="Build the context").click()

    expect(page.locator("#kept")).to_contain_text("My brother lives in Oslo.")
    expect(page.locator("#dropped")).to_contain_text("My brother fought in the war.")
    expect(page.locator("#prompt")).to_contain_text("Oslo")
    expect(page.locator("#budget svg")).to_be_visible()
    assert not api.workspace.traces.exists()


def test_rolling_a_playbook_back(page, api):
    api.patch("/people/ana/", {})
    api.post("/people/ana/playbook/bullets/", {"action": "favour", "memos": {"kinds": ["goal"]}})
    page.goto(page_url(Person.objects.get(), "bullet"))
    page.get_by_label("event", exact=True).check()
    page.get_by_label("Action").select_option("exclude")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Always: leave out past events.")).to_be_visible()

    page.get_by_role("link", name="Version 1").click()
    page.get_by_role("button", name="Roll back to this version").click()

    expect(page.get_by_text("Rolled back by olga")).to_be_visible()
    playbook = api.get("/people/ana/playbook/")
    assert (playbook["version"], playbook["context_rules"]) == (3, [])
    assert len(playbook["retrieval_strategies"]) == 1


def test_no_page_runs_a_memos_script_or_fetches_from_another_host(page, api):
    hostile = "<script>alert(1)</script><img src=x onerror=alert(2)>{{ 7 }}"
    rows = furnish(api, hostile)

    for url in [*list_pages(), *(url for url in row_pages(rows) if url.endswith("/change/"))]:
        page.goto(url)

    page.goto(page_url(rows[Person]))
    expect(page.get_by_role("link", name=f"I keep bees. {hostile}").last).to_be_visible()


def test_nothing_runs_off_a_phones_screen(page, api):
    rows = furnish(api, "long" * 24)
    Workspace.objects.update(name="long" * 24)
    page.set_viewport_size({"width": 375, "height": 700})
    beyond = """[...document.querySelectorAll(".mt-page :is(a, button, .mt-tag, .mt-card)")]
        .filter(part => part.getBoundingClientRect().right > innerWidth)
        .map(part => part.outerHTML)"""

    for url in ["/admin/", *(page_url(rows[model]) for model in (Session, Workspace, Trace))]:
        page.goto(url)
        assert page.evaluate(beyond) == [], url


def test_a_double_click_makes_one_key_and_shows_it(page, workspace):
    page.goto(page_url(workspace, "key"))
    page.get_by_label("Name").fill("app")

    page.get_by_role("button", name="Create the key").dblclick()

    expect(page.locator("#key")).to_contain_text(".")
    assert page.locator("#key").inner_text().startswith(workspace.api_keys.get().prefix)
