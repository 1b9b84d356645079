"""Finding one's way in `report.html`, in a browser."""

import json
import re
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from harness import TUTORIAL, Sandbox
from harness.browser import assert_usable, click_at, share_of
from harness.playing import SCENARIOS

COVERED = """\
tags: [popup]
steps:
  - call: popup
  - { click: Play, timeout: %s }
after: [{ call: { command: mark, args: cleaned } }]
"""
COUNTS = """\
tags: [score]
steps:
  - { expect: { visible: { name: Score, number: 0 } }, for: 5s }
rules: [click: Play]
"""
SUITE = {
    "covered.yaml": COVERED % "5f",
    "covered-too.yaml": COVERED % "9f",
    "counts.yaml": COUNTS,
    "passes.yaml": "tags: [score]\nsteps: [click: Card, click: Sound]",
}


def report_of(factory, cli, files, *arguments):
    folder = factory.mktemp("page")
    with Sandbox(folder) as sandbox:
        for name, text in files.items():
            (sandbox.folder / name).write_text(text)
        done = sandbox.run(cli, "run", *files, *arguments)
    assert done.returncode in (0, 1), done.stderr
    return sandbox.folder / "statebridge-out" / "report.html"


def results(report):
    return json.loads(report.with_name("result.json").read_text())["scenarios"]


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory, cli, build_player):
    flags = ["--launch", build_player(TUTORIAL), "--turbo", "--pictures", "actions", "--screen", "960x540"]
    return report_of(tmp_path_factory, cli, {}, SCENARIOS / "tutorial.yaml", *flags, "--", "--seed", "1")


@pytest.fixture(scope="module")
def suite(tmp_path_factory, cli, build_player):
    return report_of(tmp_path_factory, cli, SUITE, "--launch", build_player("Lobby.cs"), "--turbo")


def shown(page):
    return page.locator(".scenario:visible h2").all_inner_texts()


def test_an_action_has_an_address_and_the_keys_and_the_strip_step_from_it(tutorial, page):
    actions, title = results(tutorial)[0]["actions"], page.locator(".title")
    page.goto(tutorial.as_uri() + "#scenario-1/action-36")
    expect(title).to_contain_text(f"36. {actions[35]['rule']}: {actions[35]['action']}")
    expect(page.locator(".pictures img").first).to_be_in_viewport(ratio=1)
    expect(page.locator('.strip [aria-current="true"] img')).to_be_in_viewport()
    after = page.locator(".pictures img").last.get_attribute("src")
    rect = [actions[35]["rect"][side] for side in ["x", "y", "width", "height"]]
    assert share_of(page.locator(".pictures .outline"), page.locator(".pictures img").first) == pytest.approx(
        rect, abs=0.01
    )
    expect(page.locator(".before")).to_contain_text(f"- {{ name: {actions[35]['rule']}, click: ")
    expect(page.locator(".before")).to_contain_text(re.compile(r"\d+ frames?\s+for the rule to fire"))
    expect(page.locator('.after [data-tone="state"]').first).to_contain_text("actions  35 → 36")
    assert_usable(page)

    page.keyboard.press("ArrowRight")
    expect(title).to_contain_text("37. ")
    assert page.url.endswith("#scenario-1/action-37")
    assert page.locator(".pictures img").first.get_attribute("src") == after
    page.locator(".strip a").nth(37).click()
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Previous").click()
    expect(title).to_contain_text("36. ")
    page.get_by_label("Go to action").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".after")).to_contain_text(re.compile(r"hidden \S+RemoteConfigDialog\S+CloseButton"))
    expect(page.locator(".before")).to_contain_text("Curl error 6")
    page.get_by_role("link", name="65 actions").click()
    expect(title).to_contain_text("5. ")
    expect(page.locator(".before")).to_contain_text("4. win the minigame")


def test_a_step_says_what_kept_it_from_its_target(lobby, page):
    lobby.play("call: {command: popup_in, args: 1.8}", "click: Claim")
    page.goto((lobby.out / "report.html").as_uri() + "#scenario-1/action-2")
    waited = r"1\.\d+ s, 1\d\d frames.*for its target: the target is absent"
    expect(page.locator(".before")).to_contain_text(re.compile(waited))


def test_a_command_has_one_picture_however_long_it_is_waited_for(lobby):
    ran = lobby.play("call: popup", "{call: xyzzy, timeout: 30f}", flags=["--pictures", "actions"])
    assert [picture["reason"] for picture in ran.only["pictures"]] == ["action", "failure"]
    assert "Claim" not in json.dumps(ran.only["actions"][0]["changes"])
    ran = lobby.play("{scroll_to: Nowhere, timeout: 30f}", flags=["--pictures", "actions"])
    assert [picture["reason"] for picture in ran.only["pictures"]] == ["failure"]
    assert "changes" not in lobby.play("click: Play", flags=["--pictures", "none"]).only["actions"][0]


def test_the_failure_outlines_the_target_and_its_cover_and_gives_selectors(suite, page):
    page.goto(suite.as_uri())
    screen = page.locator("#scenario-1 .last-screen .screen")
    play = [540 / 1280, 230 / 720, 200 / 1280, 60 / 720]
    assert share_of(screen.locator(".target"), screen) == pytest.approx(play, abs=0.01)
    assert share_of(screen.locator(".cover"), screen) == pytest.approx([0, 0, 1, 1], abs=0.01)
    small = screen.bounding_box()["width"]
    screen.click()
    enlarged, selector = page.locator("#enlarged .screen"), page.locator("#picked code")
    assert enlarged.bounding_box()["width"] > 1.5 * small
    click_at(enlarged, 340 / 1280, 0.5)
    expect(selector).to_have_text("DailyPopup(Clone)//Claim")
    assert_usable(page)
    page.get_by_role("button", name="Copy selector").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    click_at(enlarged, 0.5, 260 / 720)
    expect(selector).to_have_text("Play")
    click_at(enlarged, 0.5, 180 / 720)
    expect(selector).to_have_text("Score")
    page.keyboard.press("Escape")

    page.locator("#scenario-3 h2").click()
    screen = page.locator("#scenario-3 .last-screen .screen")
    assert share_of(screen.locator(".outline"), screen)[1] == pytest.approx(150 / 720, abs=0.01)


def test_a_run_with_no_pictures_says_why_and_shows_the_changes(suite, page):
    page.goto(suite.as_uri() + "#scenario-3/action-1")
    viewer = page.locator("#scenario-3 .viewer")
    expect(viewer.locator(".notices")).to_have_text(re.compile("^--turbo takes no .* --pictures actions"))
    expect(viewer.locator(".after")).to_contain_text('changed Canvas/Score  "Plays: 0" → "Plays: 1"')
    page.goto(suite.as_uri() + "#scenario-1/action-1")
    viewer = page.locator("#scenario-1 .viewer")
    expect(viewer.locator(".after")).to_contain_text("shown Canvas/DailyPopup(Clone)/Claim")
    assert "cleaned" not in viewer.locator(".after").inner_text()
    assert viewer.locator(".strip b").all_inner_texts() == ["1 ", "failed ", "2 "]


def test_a_suite_is_filtered_and_its_failures_are_grouped(suite, page):
    page.goto(suite.as_uri())
    assert shown(page) == ["covered", "covered-too", "counts", "passes"]
    assert page.evaluate("document.documentElement.scrollHeight") < 2600
    assert min(box.bounding_box()["width"] for box in page.locator("#scenario-1 .name").all()) > 70
    group = page.locator("#causes details")
    expect(group.locator("summary")).to_have_text(
        "2 scenarios covered Canvas/Play is covered by Canvas/DailyPopup(Clone)"
    )
    group.click()
    assert_usable(page)
    page.get_by_label("Tag").select_option("score")
    assert shown(page) == ["counts", "passes"]
    page.get_by_label("Result").select_option("failed")
    assert shown(page) == ["counts"]
    expect(group).to_be_hidden()
    page.get_by_label("Tag").select_option("popup")
    group.get_by_role("link", name="covered-too").click()
    expect(page.locator("#scenario-2 .failure")).to_be_in_viewport()
    page.goto(suite.as_uri() + "#scenario-4/action-9")
    expect(page.locator("#scenario-4 .title")).to_contain_text("This scenario has no action-9.")
    page.get_by_label("Filter by text").fill("SOUND click")
    assert shown(page) == ["passes"]
    expect(page.locator("output")).to_have_text("1 of 4 shown")


def test_failures_on_one_line_of_a_shared_file_are_grouped(lobby, page):
    lobby.write("suite/_part.yaml", "- {click: '${name}', timeout: 1f}")
    for name in ["North", "South"]:
        lobby.scenario(f"include: {{file: _part.yaml, vars: {{name: {name}}}}}", name=f"suite/{name}.yaml")
    lobby.scenario("{click: West, timeout: 1f}", name="suite/West.yaml")
    lobby.launch("suite", "--turbo")
    page.goto((lobby.out / "report.html").as_uri())
    expect(page.locator("#causes summary")).to_have_text(
        re.compile(r"^2 scenarios absent at suite/_part.yaml:1")
    )


def test_files_are_links_and_a_link_opens_a_passed_scenario(suite, page):
    page.goto(suite.as_uri() + "#scenario-4")
    expect(page.locator("#scenario-4 .checks")).to_be_in_viewport()
    links = page.locator('header a, #scenario-4 a[href^="./"]').evaluate_all(
        "all => all.map(link => link.href)"
    )
    files = [Path(unquote(urlsplit(link).path)) for link in links]
    assert all(file.is_file() for file in files)
    assert {file.suffix for file in files} == {".json", ".xml", ".md", ".yaml", ".png", ".log"}


def test_verdicts_can_be_read_with_no_script(suite, page, tmp_path):
    copy = tmp_path / "report.html"
    copy.write_text(suite.read_text().replace('<script type="module">', '<script type="off">'))
    page.goto(copy.as_uri())
    assert page.locator("summary:has(h2) > .badge").all_inner_texts() == ["failed"] * 3 + ["passed"]
    expect(page.locator("#scenario-3 .headline")).to_contain_text("Plays: 1")
    page.locator("#scenario-4 h2").click()
    expect(page.locator("#scenario-4 .checks")).to_be_visible()
    assert (page.locator(".viewer").count(), page.locator("#filter").is_visible()) == (0, False)


def test_a_crash_is_shown_when_it_happened(lobby, page):
    run = lobby.sandbox.start(
        lobby.cli, "run", lobby.scenario("click: Play", "wait: 20s"), "--launch", lobby.player
    )
    run.wait_for("click Play")
    began = time.monotonic()
    time.sleep(3)
    (discovery,) = lobby.sandbox.bridge_home.glob("games/*.json")
    lobby.sandbox.run("kill", "-9", discovery.stem)
    lasted = time.monotonic() - began
    assert run.wait() == 1
    report = lobby.sandbox.folder / "statebridge-out" / "report.html"
    (result,) = results(report)
    assert result["failure"]["cause"] == "crashed"
    assert result["ended"]["real_time"] - result["actions"][0]["at"]["real_time"] == pytest.approx(
        lasted, abs=1
    )
    page.goto(report.as_uri() + "#scenario-1/end")
    expect(page.locator(".title")).to_contain_text(f"{result['ended']['real_time']:.2f} s real")
    expect(page.locator(".before")).to_contain_text(re.compile(r"[2-9]\.\d+ s, \d+ frames.*2\. wait 20s"))
