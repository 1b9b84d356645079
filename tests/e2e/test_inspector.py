"""`statebridge inspect` in a browser, and its guards."""

import http.client
import json
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from harness import SAMPLES, TUTORIAL
from harness.browser import assert_usable
from harness.inspector import Inspector, inspect, start_game
from harness.playing import play
from harness.process import PATIENCE


def test_picks_explains_finds_acts_and_records(sandbox, cli, build_player, page):
    player = build_player(TUTORIAL)
    (sandbox.folder / "statebridge.yaml").write_text("logs: { ignore: [Curl error 6] }")
    game, inspector = start_game(sandbox, player), Inspector(sandbox, cli, page)
    expect(inspector["picture"]).to_have_js_property("naturalWidth", 1280)
    assert "#" not in page.url

    inspector.pick("StartButton")
    expect(inspector["verdict"]).to_contain_text("is covered by RemoteConfigCanvas/RemoteConfigDialog")
    for selector, answer in [
        ("StartButon", "near names: StartButton"),
        ("{txet: Close}", "did you mean `text`"),
        ("text: Close", "write it in braces: {text: Close}"),
        ("*Button", "2 matches"),
    ]:
        inspector.submit("Selector", selector)
        expect(inspector["found"]).to_contain_text(answer)
    expect(page.locator(".outline")).to_have_count(3)

    inspector.record()
    # The dialog's button lies over StartButton here.
    inspector.point_at(0.5, 0.685)
    expect(inspector["picked-selector"]).to_have_text("CloseButton")
    expect(inspector["verdict"]).to_have_text("A player can click it.")
    inspector.press("Click it")
    expect(inspector["tree"]).not_to_contain_text("RemoteConfigDialog")
    expect(inspector["found"]).to_have_text("1 match")
    inspector.point_at(0.5, 0.685)
    expect(inspector["picked-selector"]).to_have_text("StartButton")
    assert_usable(page)
    inspector.press("Click it")
    expect(inspector["state"]).to_contain_text("Opening")
    inspector.do("expect: {state: {phase: Opening, actions: 2}}")
    inspector.stop()
    (recorded := sandbox.folder / "recorded.yaml").write_bytes(inspector.download())

    game.kill()
    expect(inspector["status"]).to_contain_text("no running game")
    page.close()
    played = play(sandbox, cli, player, recorded)
    played.assert_passed()
    assert (played.result["state"]["phase"], played.result["state"]["actions"]) == ("Opening", 2)


def test_a_purchase_in_the_game_with_checks_from_the_page_catches_the_planted_bug(
    sandbox, cli, build_player, page
):
    player = build_player(SAMPLES / "Shop", "Customer.cs")
    game, inspector = start_game(sandbox, player), Inspector(sandbox, cli, page)
    inspector.record()
    for name in ["Buy", "ConfirmButton"]:
        inspector.pick(name)
        assert sandbox.run(cli, "do", f"call: {{command: person_clicks, args: {name}}}").returncode == 0
    expect(inspector["verdict"]).to_contain_text("gone or inactive")
    inspector.press("Expect gone")
    expect(inspector["outcome"]).to_have_text("passed")
    inspector.pick("CoinLabel")
    inspector.press("Expect number")
    inspector.pick("ReceiptLabel")
    inspector.press("Expect text")
    inspector.press("Expect it")
    inspector.stop()
    text = inspector["yaml"].text_content()
    for part in [
        "screen: 1280x720",
        "- click: ConfirmDialog//ConfirmButton",
        "number: 1180",
        'text: "Bought: ',
    ]:
        assert part in text
    (recorded := sandbox.folder / "recorded.yaml").write_text(text)
    page.get_by_role("checkbox", name="ConfirmButton").check()
    expect(inspector["yaml"]).to_contain_text("name: confirm_dialog")
    page.close()
    game.kill()

    played = play(sandbox, cli, build_player(SAMPLES / "Shop"), recorded)
    played.assert_passed()
    assert len(played.logged("Charged")) == 1
    bugged = play(sandbox, cli, build_player(SAMPLES / "Shop"), recorded, "--bug", "double_charge")
    assert bugged.exit_code == 1 and "CoinLabel" in bugged.result["failure"]["message"]


def test_recorded_steps_are_edited_removed_and_replayed(lobby, page):
    lobby.start_game()
    inspector = Inspector(lobby.sandbox, lobby.cli, page)
    inspector.record()
    for name in ["Play", "Card", "Sound"]:
        inspector.pick(name)
        inspector.press("Click it")
    inspector.press("Expect value")
    inspector.stop()
    assert lobby.received() == ["click Play", "click Card"]
    steps = page.get_by_label("Recorded step")
    expect(steps.last).to_have_value(re.compile('value: "true"'))
    inspector.button("Remove").first.dblclick()
    expect(steps).to_have_count(3)
    steps.first.fill("clik: Play")
    page.keyboard.press("Enter")
    expect(inspector["unsaved"]).to_have_text(re.compile("^Step 1 is unchanged.*did you mean `click`", re.S))
    steps.first.fill("double_click: Play")
    assert b"- double_click: Play\n  - click: Sound" in inspector.download()
    expect(inspector["unsaved"]).to_have_text("")
    assert_usable(page)

    inspector["steps"].get_by_role("button", name="Play").nth(1).click()
    expect(inspector["replayed"]).to_have_text("passed")
    inspector.button("Replay").click()
    expect(inspector["replayed"]).to_have_text(re.compile(r"^passed\s+passed +double_click Play"))
    assert lobby.received() == ["click Play"] * 2
    steps.last.click()
    steps.last.fill("{expect: {visible: {name: Sound, value: true}}, timeout: 5f}")
    # The press saves the edit. A page that shrank for it would move the button before the release.
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    inspector.button("Replay").click(delay=200)
    expect(inspector["replayed"]).to_have_text(re.compile("^failed.*has the value false", re.S))
    expect(steps).to_have_count(3)


def test_every_step_can_be_tried(lobby, page):
    lobby.start_game()
    lobby.write("part.yaml", "- click: ${what}")
    inspector = Inspector(lobby.sandbox, lobby.cli, page)
    inspector.record()
    inspector.pick("Card")
    examples = page.get_by_label("Write an example")
    verbs = re.search("the keys here are: (.*), name,", lobby.refusal("xxxxxx: A"))[1].split(", ")
    expect(examples.locator("option:not(:first-child)")).to_have_text(verbs)
    examples.select_option("hold")
    expect(inspector["step"]).to_have_value("hold: { target: Card, for: 1.2s }")
    inspector.press("Do")
    inspector.do("include: {file: part.yaml, vars: {what: Play}}")
    inspector.do("play:\n  rules: [click: Play]\n  until: {visible: {name: Score, number: 2}}")
    inspector.do("pause", "skipped")
    assert lobby.received() == ["click Card", "click Play", "click Play"]
    inspector.do("include: ../part.yaml", "outside the working folder")
    inspector.do("restart: quit", "only `statebridge run --launch` can restart")
    expect(inspector["yaml"]).to_contain_text("- include: { file: part.yaml, vars: { what: Play } }")


def test_markup_stays_text_and_the_page_outlives_the_game(sandbox, cli, build_player, page):
    player = build_player("monkey")
    first, inspector = start_game(sandbox, player), Inspector(sandbox, cli, page)
    expect(inspector["tree"]).to_contain_text("Erase")
    first.kill()
    game = start_game(sandbox, player, PLAYPEN="errors")
    expect(inspector["tree"]).to_contain_text("Price")
    inspector.record()
    for name in ["<b>Bold</b>", "Price ${gold}"]:
        inspector.pick(name)
        inspector.press("Click it", "the game logged an error")
        game.wait_for(f"pressed {name}")
        assert page.locator("b").count() == 0
    expect(inspector["yaml"]).to_contain_text('click: "Price $${gold}"')
    inspector.do('call: {command: log_in, args: "${secret.HOME}"}', "cannot use secrets")


def test_only_the_holder_of_the_token_reaches_the_game(sandbox, cli, build_player, page):
    game = start_game(sandbox, build_player("monkey"))
    url = urlsplit(inspect(sandbox, cli))
    token = {"Authorization": f"Bearer {url.fragment}"}

    def post(headers, step="click: Erase"):
        connection = http.client.HTTPConnection(url.netloc, timeout=PATIENCE)
        connection.request("POST", "/game", json.dumps({"request": "do", "step": step}), headers)
        return connection.getresponse().status

    assert post({}) == post({"Authorization": "Bearer " + "0" * 64}) == 401
    for origin in ["null", "https://example.com", f"http://127.0.0.1:{url.port + 1}"]:
        assert post(token | {"Origin": origin}) == 403
    for host in [f"example.com:{url.port}", f"localhost.example.com:{url.port}", "localhost:1@example.com"]:
        assert post(token | {"Host": host}) == 403
    assert post(token, "click: Erase" + " " * 66_000) == 413
    assert post(token | {"Origin": f"http://{url.netloc}"}, "click: Left") == 200
    game.wait_for("pressed Left")
    assert "pressed Erase" not in game.output

    page.goto(f"http://{url.netloc}/")
    expect(page.locator("#status")).to_contain_text("the token is missing")
    expect(page.locator("#tree")).to_be_empty()


def test_a_card_in_the_world_is_listed_and_clicked(sandbox, cli, build_player, page):
    game = start_game(sandbox, build_player("Arcade.cs"), "--cards")
    inspector = Inspector(sandbox, cli, page)
    inspector.pick("Card 30")
    inspector.press("Click it")
    game.wait_for("pressed Card 30")
