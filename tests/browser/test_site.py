"""The reading edition, built once and served as plain files under a path, as GitHub Pages does."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from docs.build import BUILD, DOCS, SITE
from svddlib import SVDD, datasets, labs
from tools import course

PAGES = [*course.CHAPTERS, *sorted(DOCS.glob("*.md"))]

# The parts of the article that cut off their content, or scroll sideways
TOO_WIDE = """article => [article, ...article.querySelectorAll(":not(mjx-container *)")]
    .filter(part => part === article || getComputedStyle(part).overflowX !== "visible")
    .filter(part => part.clientWidth > 1 && part.scrollWidth > part.clientWidth + 1)
    .map(part => `${part.scrollWidth} > ${part.clientWidth}: ${part.textContent.slice(0, 60)}`)"""


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(browser):
    if not shutil.which("npm") and not os.environ.get("CI"):
        pytest.skip("The site needs npm, to fetch MathJax.")
    subprocess.run([sys.executable, "-m", "docs.build"], cwd=course.ROOT, check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=BUILD)) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
        server.shutdown()


@pytest.fixture
def page(browser, site):
    """A phone's page. A request for anything but the site's own files fails the test."""
    context = browser.new_context(base_url=site, viewport={"width": 375, "height": 740})
    page, faults = context.new_page(), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith(site), refuse)
    page.on("websocket", lambda socket: faults.append(socket.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("response", lambda response: response.status < 400 or faults.append(response.url))
    yield page
    context.close()
    assert faults == []


def test_a_slider_moves_with_no_kernel(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("00-start-here.html")
    lab = page.locator(".lab").first
    slider, image = lab.get_by_role("slider", name="ν"), lab.locator("img")
    start = image.get_attribute("src")
    assert sum(url.endswith(".webp") for url in asked) <= 1  # frames wait for the reader

    slider.hover()
    page.mouse.down()
    page.mouse.move(374, slider.bounding_box()["y"], steps=8)
    page.mouse.up()
    expect(lab.locator("output")).to_have_text("1")
    expect(lab.locator(".lab-readout")).to_contain_text("119 outside")
    expect(image).not_to_have_attribute("src", start)

    slider.press("Home")
    for _ in range(6):
        slider.press("ArrowRight")
    model = SVDD(nu=float(lab.locator("output").inner_text())).fit(datasets.two_clusters())
    expect(lab.locator(".lab-readout")).to_contain_text(f"R² = {model.radius2_:.4g}")
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") == 1040


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_a_page_is_listed_is_typeset_and_fits_a_phone(page, path):
    page.goto(f"{path.stem}.html")
    assert page.locator(".bd-sidebar-primary a.current").count() == (path.stem != "index")
    page.evaluate("async () => { await window.MathJax?.startup?.promise }")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    article = page.locator("article.bd-article")
    assert article.locator(".math mjx-math").count() == article.locator(".math").count()
    assert article.locator("mjx-merror").all_text_contents() == []
    prose = article.evaluate("""article => {
        const copy = article.cloneNode(true);
        copy.querySelectorAll("pre, code, script, .math, .cell").forEach(part => part.remove());
        return copy.textContent;
    }""")
    assert not re.findall(r".*(?:\$|\\[a-z]{3}).*", prose)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert article.evaluate("article => article.scrollWidth - article.clientWidth") <= 1


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_nothing_scrolls_sideways_on_a_desktop(page, path):
    page.set_viewport_size({"width": 1200, "height": 800})
    page.goto(f"{path.stem}.html")
    page.evaluate("async () => { await window.MathJax?.startup?.promise }")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    for width in 1200, 1440, 1500, 1920:  # from 1500, the page's contents stand beside it
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator("article.bd-article").evaluate(TOO_WIDE) == [], width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        shrunk = page.locator(".cell_output img").evaluate_all(
            "images => images.filter(i => i.clientWidth < 0.9 * i.getAttribute('width')).length"
        )
        assert not shrunk, width


@pytest.mark.parametrize("width", [390, 1200, 1440])
def test_the_contents_drawer_leads_to_a_section(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("02-slack.html")
    page.locator(".secondary-toggle:visible").click()
    page.locator(".bd-sidebar-secondary").get_by_role("link", name="Recap").click()
    expect(page.locator(".bd-sidebar-secondary")).to_be_hidden()
    expect(page.locator("#recap h2")).to_be_in_viewport()


@pytest.mark.parametrize("path", course.CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_has_its_pictures_labs_folds_and_notebook(page, path):
    cells = course.read(path).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    stored = [out.metadata["image/png"] for out in outputs if "image/png" in out.get("data", {})]
    page.goto(f"{path.stem}.html")
    shown = page.locator(".cell_output img").evaluate_all(
        "images => images.map(image => ({alt: image.alt, width: +image.getAttribute('width')}))"
    )
    assert shown == stored

    expect(page.locator(".lab")).to_have_count(sum("svdd-still" in str(out) for out in outputs))
    for lab in page.locator(".lab").all():
        image, slider = lab.locator("img"), lab.get_by_role("slider")
        for key in ("End", "Home") if slider.input_value() == "0" else ("Home", "End"):
            before = image.get_attribute("src")
            slider.press(key)
            expect(image).not_to_have_attribute("src", before)

    solutions = page.locator("details").filter(has=page.get_by_text("Solution", exact=True))
    expect(solutions).to_have_count(len(course.solutions(course.read(path))))
    expect(solutions.first.locator("pre").last).to_be_hidden()
    solutions.first.locator("summary").click()
    expect(solutions.first.locator("pre").last).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("link", name="Download this notebook").click()
    assert download.value.suggested_filename == path.name
    assert download.value.path().read_bytes() == path.read_bytes()


def test_search_finds_a_chapter(page):
    page.goto("index.html")
    page.get_by_role("button", name="Search").locator("visible=true").first.click()
    page.keyboard.type("complementary slackness")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    page.locator('#search-results a[href^="05-kkt-classification.html"]').first.click()
    expect(page.locator("article h1")).to_contain_text("05")


def test_the_api_page_has_the_docstrings(page):
    page.goto("api.html")
    named = set(page.locator("dt .descname").all_inner_texts())
    assert named >= {"SVDD", "OCSVM", "CalibratedDetector", "read_table", "fit", *labs.__all__}
    assert "C_, nu_, sigma_, gamma_" in page.locator("dd strong").all_inner_texts()
    expect(page.locator("article.bd-article")).to_contain_text(SVDD.__doc__.splitlines()[0])


def test_the_menu_leads_to_a_chapter_on_a_phone(page):
    page.goto("glossary.html")
    page.locator(".primary-toggle:visible").click()
    page.locator('.bd-sidebar-primary a[href="02-slack.html"]').click()
    expect(page.locator("article h1")).to_contain_text("02")
