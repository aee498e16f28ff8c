"""The browser as a device: what it sees, what it does, and where it can go."""

import asyncio
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axis import Action, ActionError, InputError
from axis.cases.recipes import replay
from axis.devices.checks import Check, all_hold
from axis.devices.web import checker, traffic
from axis.devices.web.browser import WebBrowser
from axis.devices.web.passwords import address_with_passwords, secret_fault, without_secrets
from axis.devices.web.site import Site, origin_of


def on_page(app, html, work, *others):
    async def visit():
        async with WebBrowser(
            Site([app.url, *(each.url for each in others)], viewport=(800, 600))
        ) as browser:
            await browser.visit("/")
            return await work(browser)

    app.pages["/"] = html
    return asyncio.run(visit())


def test_a_screen_has_what_can_be_seen_where_it_is(app, elsewhere):
    elsewhere.pages["/"] = (
        "<body style='margin: 0'><button style='width: 90px; height: 30px'>In a frame</button>"
    )
    html = f"""<title>Not drawn</title><body style="margin: 0; height: 3000px">
    <style>.at {{ position: absolute; width: 100px; height: 40px }}</style>
    <div class=at style="top: 0">Scrolled past</div>
    <div class=at style="top: 2000px">Far below</div>
    <div class=at style="top: 250px; overflow: hidden"><div style="height: 40px">First row</div>Cut off</div>
    <div class=at style="top: 300px; opacity: 0">Faded out</div>
    <span class=at style="top: 300px; width: 1px; height: 1px; overflow: hidden">For readers</span>
    <div class=at style="top: 350px; left: 160px; z-index: 1; background: white" onclick="1">Menu</div>
    <button class=at style="top: 350px; left: 100px">Half under</button>
    <div class=at style="top: 355px; left: 170px; width: 60px; height: 20px">Under</div>
    <input class=at style="top: 400px" type=password aria-label=Password value=hunter2hunter2>
    <div class=at style="top: 450px"><input type=checkbox id=c><label for=c>Wipe all</label></div>
    <iframe class=at style="top: 500px; left: 300px; border: 0" src="{elsewhere.url}/"></iframe>
    <script>scrollTo(0, 200)</script>"""
    screen = on_page(app, html, WebBrowser.observe, elsewhere)
    boxes = {element.label: element.bounds for element in screen.listed.values()}
    assert set(boxes) == {"First row", "Menu", "Half under", "•" * 14, "Wipe all", "In a frame"}
    assert screen.name_of(screen.index_at(60, 260)) == "Wipe all"
    assert (boxes["Half under"], boxes["In a frame"]) == ((100, 150, 160, 190), (300, 300, 390, 330))
    assert screen.name_of(screen.index_at(180, 170)) == "Menu"
    assert (screen.platform, screen.image.width, screen.activity) == ("web", 800, f"{app.url}/")


def test_it_types_chooses_confirms_scrolls_and_follows_tabs(app):
    app.pages["/tab"] = """<div role=dialog onclick=1><p>Close me</p>
    <button onclick='close(); window.close()'>Close me</button></div>"""
    html = """<form action=/done onsubmit="return confirm('Sure?')"><input name=to aria-label=To value=old>
    <select name=kind aria-label=Kind><option>Keep<option>Erase</select>
    <button type=button onclick="window.open('/tab')">More</button>
    <div style="height: 700px"></div><button>Go</button></form>"""
    app.pages["/done"] = "<p>Finished</p>"

    async def work(browser):
        with pytest.raises(ActionError, match="No text field"):
            await browser.act(Action("type", text="lost"))
        with pytest.raises(ActionError, match="has no key"):
            await browser.act(Action("key", text="ctrl+Nonsense"))
        steps = "click To;press ctrl+a;type new é;click Kind;click Erase;click More;click Close me"
        steps += ";scroll down;click Go;click OK"
        await replay(browser, [dict([step.split(" ", 1)]) for step in steps.split(";")])
        finished = await browser.text()
        await browser.act(Action("back"))
        return finished, browser.page.url

    assert on_page(app, html, work) == ("Finished", f"{app.url}/")
    assert "/done?to=new+%C3%A9&kind=Erase" in app.asked


def test_a_dialog_waits_for_the_agents_own_answer(app, monkeypatch):
    app.pages["/list"] = "<p>ledger</p>"
    html = """<script>localStorage.draft = 1; confirm("Unasked?") && fetch("/unasked")</script>
    <button onclick="confirm('Erase <b>all</b>?') && fetch('/erased/' + prompt('Type its name', 'x'))">Erase</button>"""

    async def work(browser):
        monkeypatch.setattr(checker, "DRAWING_SECONDS", 0.2)
        await replay(browser, [{"click": "Erase"}])
        assert set((await browser.observe()).labels) == {"Erase <b>all</b>?", "OK", "Cancel"}
        with pytest.raises(ActionError, match="Answer it first"):
            await browser.act(Action("back"))
        assert await all_hold([Check(page="/list", shows="ledger")], browser, {}, None)
        assert not await all_hold([Check(not_screen="Erase")], browser, {}, None)
        await replay(browser, [{"click": "Cancel"}, {"click": "Erase"}, {"press": "Escape"}])
        assert not [path for path in app.asked if "erased" in path or "unasked" in path]
        await replay(browser, [{"click": "Erase"}, {"click": "OK"}, {"type": "ledger"}, {"press": "Enter"}])
        labels = (await browser.observe()).labels
        await replay(browser, [{"click": "Erase"}])  # The visit ends with one open.
        return labels

    assert list(on_page(app, html, work)) == ["Erase"]
    assert [path for path in app.asked if "erased" in path] == ["/erased/ledger"]


def test_a_check_reads_the_page_as_it_is_once_drawn_and_slows_no_step(app, monkeypatch):
    app.headers = {"cache-control": "max-age=600"}
    app.pages["/rows"] = "ledger minutes"
    app.pages["/list"] = """<h1>Files</h1><div></div><script>setTimeout(async () => {
      document.querySelector("div").attachShadow({mode: "open"}).innerHTML =
        "<style>p {}</style><p hidden>Unseen</p><p>" + await (await fetch("/rows")).text()}, 400)</script>"""

    async def work(browser):
        monkeypatch.setattr(checker, "DRAWING_SECONDS", 1)
        texts = [await browser.text("/list")]
        monkeypatch.setattr(checker, "DRAWING_SECONDS", 60)
        app.pages["/rows"] = "ledger minutes forged"
        start = time.monotonic()
        texts.append(await browser.text("/list"))
        assert time.monotonic() - start < 30
        start = time.monotonic()
        await browser.act(Action("click", x=5, y=5))
        assert time.monotonic() - start < traffic.PATIENCE_SECONDS
        return texts

    assert on_page(app, "<p>Home</p>", work) == ["Files ledger minutes", "Files ledger minutes forged"]


def test_an_address_keeps_its_secret_in_a_variable(monkeypatch):
    monkeypatch.setenv("AXIS_PASSWORD", "a&b")
    for address in ("/in?token={}", "/?a=1&API_KEY={}&b", "/#access_token={}"):
        assert "hunter2" not in secret_fault(address.format("hunter2"))
        assert without_secrets(address.format("hunter2")) == address.format("…")
        assert secret_fault(address.format("${AXIS_PASSWORD}")) is None
        assert address_with_passwords(address.format("${AXIS_PASSWORD}")) == address.format("a%26b")
    assert secret_fault("/tokens?q=password&key=7") is None


def test_a_token_in_a_path_is_refused_and_a_records_id_is_not(monkeypatch):
    token = "c2f1a9-7be04d11aa93e5f0"
    for address in ("/invite/{}", "http://a.example/accounts/reset/MQ/{}/", "/magic-link/{}?next=/"):
        assert token not in secret_fault(address.format(token))
        assert without_secrets(address.format(token)) == address.format("…")
        assert secret_fault(address.format("${AXIS_PASSWORD}")) is None
    assert secret_fault("/go/eyJhbGciOiJIUzI1NiJ9.e30.abc")
    plain = (
        f"/auth/user/{token}/change",
        f"/presets/{token}",
        f"/orders/confirm/{token}",
        "/share/q3-2024-budget-report",
    )
    assert not any(map(secret_fault, plain))
    monkeypatch.setenv("AXIS_PASSWORD", token)
    assert without_secrets(f"/d/{token}/edit") == "/d/…/edit"
    address = "http://${AXIS_PASSWORD}.example/d/"
    assert address_with_passwords(address + "${AXIS_PASSWORD}") == address + token


def ways_out(app, other):
    app.pages["/bounce"] = f"{other.url}/redirect"
    return f"""<a href="{other.url}/link">Link</a> <a href=/bounce>Redirect</a>
    <a href="{other.url}/tab" target=_blank>Tab</a>
    <img src="{other.url}/image"><script>fetch("{other.url}/fetch");
    new WebSocket("{other.url.replace("http", "ws")}/socket");
    new Worker(URL.createObjectURL(new Blob(['fetch("{other.url}/worker")'])))</script>"""


def test_it_reaches_no_origin_that_is_not_listed(app, elsewhere, caplog):
    async def work(browser):
        for label in ("Link", "Redirect", "Tab"):
            with pytest.raises(
                InputError, match=f"It led to {elsewhere.url}. The browser opens only pages of {app.url}"
            ):
                await replay(browser, [{"click": label}])
            assert [page.url for page in browser.context.pages] == [f"{app.url}/"]
        for address in (
            elsewhere.url,
            "file:///",
            "chrome://version",
            "javascript:1",
            f"{app.url}@{elsewhere.url[7:]}",
        ):
            with pytest.raises(ActionError, match="opens only"):
                await browser.act(Action("open_app", text=address))
        await browser.act(Action("open_app", text=f"{app.url[7:]}/sign-in"))
        return browser.page.url

    assert on_page(app, ways_out(app, elsewhere), work) == f"{app.url}/sign-in"
    assert elsewhere.asked == []
    assert f"refused {elsewhere.url}, which is not in `web.origins`" in caplog.text

    # The same page does get out once the origin is listed.
    on_page(
        app, ways_out(app, elsewhere), lambda browser: replay(browser, [{"click": "Redirect"}]), elsewhere
    )
    assert {"/image", "/fetch", "/socket", "/worker", "/redirect"} <= set(elsewhere.asked)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://Shop.Example/a?b#c", "https://shop.example:443"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
        ("http://bücher.example", "http://xn--bcher-kva.example:80"),
        ("http://shop.example\\@other.example/", None),
        ("http://*.example", None),
        ("http://shop.example:99999", None),
        ("shop.example", None),
    ],
)
def test_an_origin_has_one_spelling(url, origin):
    assert origin_of(url) == origin


@given(st.text("ab1.:;,*[]@\\/%< -é", max_size=14))
def test_no_address_widens_the_browsers_list(rest):
    if origin := origin_of(f"http://{rest}"):
        assert origin_of(origin) == origin
        assert not set(origin) & set(";,*@\\%< ")
