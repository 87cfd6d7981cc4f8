"""The two HTML pages, in Chromium."""

import json

import pytest

from dsh_lifeline import FailureCapsules
from support.chromium import chromium  # noqa: F401
from support.command_line import run
from support.long_failure import REQUEST, long_failure, missing_from
from support.stored_capsules import FORMAT_1, hostile_capsule

pytestmark = pytest.mark.browser

PHONE, LAPTOP = {"width": 390, "height": 740}, {"width": 1280, "height": 640}


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    return long_failure(tmp_path_factory.mktemp("long"))


@pytest.fixture
def open_page(chromium, tmp_path):  # noqa: F811
    """Afterwards, checks that the page asked for nothing else and that nothing was blocked."""
    path, requests, messages = tmp_path / "page.html", [], []

    def open_page(source, command="show", **options):
        assert run(command, source, "--html", path).exit_code == 0
        page = chromium.new_page(**options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(path.as_uri())
        return page

    yield open_page
    assert (set(requests), messages) == ({path.as_uri()}, [])


def width_of(page):
    return page.evaluate("document.documentElement.scrollWidth")


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_first_screen_has_the_request_the_call_the_error_and_the_next_step(
    open_page, long, viewport
):
    page = open_page(long, viewport=viewport)
    overview = page.locator("#overview")
    for part in (
        REQUEST,
        "write  app.py",
        "320 lines",
        "app.py is read-only",
        "Check the permission",
    ):
        assert part in overview.inner_text()
    box = overview.bounding_box()
    assert box["y"] + box["height"] < viewport["height"]
    assert width_of(page) == viewport["width"]
    chart = page.locator(".chart")
    assert chart.evaluate("chart => chart.getBoundingClientRect().right") < viewport["width"]
    assert "2 failures over 2 minutes 30 seconds" in page.locator("#attempts").inner_text()


def test_the_timeline_is_a_conversation_whose_events_open_whole(open_page, long):
    page = open_page(long)
    shown = page.locator("#timeline").inner_text()
    assert "First:\n1. read\n2. write" in shown
    assert ("step/start" in shown, "The very end." in shown) == (False, False)
    page.locator("article", has_text="a line of output").get_by_role("link").click()
    assert "The very end." in page.locator(":target").inner_text()


def test_each_changed_file_links_to_its_folded_diff(open_page, long):
    page = open_page(long)
    assert (page.locator(".diff").count(), page.locator(".diff[open]").count()) == (125, 0)
    page.get_by_role("link", name="lines.txt").click()
    diff = page.locator(".diff[open]")
    lines = [diff.locator(each).inner_text().strip() for each in (".removed", ".added")]
    assert lines == ["-one\n-two", "+one␍\n+two␍"]


def test_printing_opens_everything_and_clips_nothing(open_page, long):
    page = open_page(long, color_scheme="dark")
    assert missing_from(page.locator("body").inner_text(), long)
    page.emulate_media(media="print")
    assert missing_from(page.locator("body").inner_text(), long) == []
    is_clipped = "all => all.some(each => each.scrollHeight > each.clientHeight + 1)"
    assert not page.locator("pre, section").evaluate_all(is_clipped)


def test_the_users_frame_is_open_and_not_a_librarys(open_page, tmp_path):
    (tmp_path / "job.py").write_text("json.loads('{')\n")
    try:
        exec(compile("json.loads('{')", str(tmp_path / "job.py"), "exec"), {"json": json})
    except ValueError as error:
        with FailureCapsules() as capsules:
            capsule = capsules.session(cwd=tmp_path).report(error).result()
    stack = open_page(capsule).locator("#stack")
    assert "job.py" in stack.locator("details[open] > summary").inner_text()
    assert "3 library frames" in stack.inner_text()
    assert "decoder.py" not in stack.inner_text()


def test_the_page_draws_the_attempts_and_colours_the_diff(open_page):
    def backgrounds(page):
        read = "element => getComputedStyle(element).backgroundColor"
        return [page.locator(each).first.evaluate(read) for each in ("body", ".added", ".removed")]

    light, dark = (open_page(FORMAT_1, color_scheme=scheme) for scheme in ("light", "dark"))
    assert len({*backgrounds(light), *backgrounds(dark)}) == 6
    assert len({dot.bounding_box()["x"] for dot in light.locator("svg circle").all()}) == 6
    assert "throw" in light.locator(".here").first.inner_text()


def test_capsule_text_stays_text_in_the_page(open_page, tmp_path):
    page = open_page(hostile_capsule(tmp_path / "a.zip"), viewport=PHONE)
    assert page.locator("img, script").count() == 0
    for part in ("h1", "#call", "#error", "#attempts", "#stack", "#timeline", "#changes"):
        assert (
            r"<img src=x onerror=alert(1)>```{{7*7}}[red]\x1b" in page.locator(part).text_content()
        )
    assert width_of(page) == PHONE["width"]


def test_the_night_has_a_chart_and_an_example_of_each_cause(open_page, long, tmp_path):
    hostile_capsule(tmp_path / "a.zip")
    for name in ("b.zip", "c.zip"):
        (tmp_path / name).write_bytes(long.read_bytes())
    page = open_page(tmp_path, "list", viewport=PHONE)
    assert page.locator(".count").all_inner_texts() == ["2", "1"]
    heights = [bar.bounding_box()["height"] for bar in page.locator("#over-time rect").all()]
    assert heights[0] == pytest.approx(2 * heights[1], abs=3)
    assert REQUEST not in page.locator("#causes").inner_text()
    for example in page.locator(".example > summary").all():
        example.click()
    assert REQUEST in page.locator("#causes").inner_text()
    assert (page.locator("img, script").count(), width_of(page)) == (0, PHONE["width"])


def test_the_policy_would_stop_markup_that_got_through(chromium, tmp_path):  # noqa: F811
    path = tmp_path / "page.html"
    run("show", FORMAT_1, "--html", path)
    path.write_bytes(path.read_bytes() + b"<script>document.title = 'ran'</script>")
    page = chromium.new_page()
    page.goto(path.as_uri())
    assert "QUOTA" in page.title()
