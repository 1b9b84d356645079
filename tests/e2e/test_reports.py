"""The reports and evidence of real runs, as independent programs read them."""

import io
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import junitparser
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from playwright.sync_api import expect

from harness import Sandbox
from harness.browser import share_of
from harness.build import ROOT, TUTORIAL
from harness.process import eventually

BLUE, RED, GREEN = (0, 0, 255), (255, 0, 0), (0, 255, 0)
# The part of the game's markup that has no control characters.
MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script> ]]> &lt; " | **b** `c` [d](e)'

PASSING = """\
name: Switch
steps:
  - wait: 1s real
  - screenshot: ../before
  - click: Switch
  - wait: 1s real
"""
HOSTILE = f"""\
name: '{MARKUP}'
steps:
  - play:
      rules: [{{ name: '{MARKUP}', click: Evil* }}]
      until: {{ log: heading }}
  - screenshot: '{MARKUP}'
  - name: '{MARKUP}'
    expect: {{ gone: Evil* }}
    timeout: 5f
  - click: Switch
"""

# The colour of an image or a video at a share of its width and height.
COLOUR_AT = """(source, [x, y]) => {
    const context = new OffscreenCanvas(100, 100).getContext("2d");
    context.drawImage(source, 0, 0, 100, 100);
    return [...context.getImageData(x * 100, y * 100, 1, 1).data.slice(0, 3)];
}"""


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is missing. Install it: sudo apt-get install ffmpeg")


def looks(colour):
    return pytest.approx(list(colour), abs=12)


@dataclass
class Run:
    out: Path
    terminal: str

    @property
    def scenarios(self):
        return json.loads((self.out / "result.json").read_text())["scenarios"]

    def cases(self):
        return [
            case for suite in junitparser.JUnitXml.fromfile(str(self.out / "junit.xml")) for case in suite
        ]


@pytest.fixture(scope="module")
def run(tmp_path_factory, cli, build_player):
    """A suite of a scenario that passes and then one that fails."""
    sandbox = Sandbox(tmp_path_factory.mktemp("reports"))
    (sandbox.folder / "passing.yaml").write_text(PASSING)
    (sandbox.folder / "hostile.yaml").write_text(HOSTILE)
    options = ["--launch", build_player("signals"), "--video", "--out", "out #1", "--label", MARKUP]
    done = sandbox.run(cli, "run", "passing.yaml", "hostile.yaml", *options)
    assert done.returncode == 1, done.stdout + done.stderr
    return Run(sandbox.folder / "out #1", done.stdout + done.stderr)


def test_result_json_leads_to_every_file(run):
    passing, hostile = run.scenarios
    assert (passing["status"], hostile["status"]) == ("passed", "failed")
    assert [picture["reason"] for picture in hostile["pictures"]][-1] == "failure"
    for scenario in run.scenarios:
        assert "problems" not in scenario["media"]
        for picture in scenario["pictures"]:
            path = (run.out / scenario["media"]["stills"][str(picture["id"])]).resolve()
            assert path.is_relative_to(run.out.resolve())
            assert path.read_bytes().startswith(b"\x89PNG")
    assert any(path.endswith("-before.png") for path in passing["media"]["stills"].values())


def test_a_junit_parser_reads_verdicts_and_places(run):
    passing, hostile = run.cases()
    assert (passing.name, passing.classname, passing.is_passed) == ("Switch", "passing", True)
    assert passing.time >= 2
    (failure,) = hostile.result
    assert isinstance(failure, junitparser.Failure)
    assert hostile.name == MARKUP
    assert failure.message.startswith(f"step 3 ({MARKUP}): ")
    assert "--> hostile.yaml:7:5" in failure.text
    (attachment,) = hostile.system_out.split("[[ATTACHMENT|")[1:]
    assert (run.out.parent / attachment.split("]]")[0]).name.endswith("-failure.png")


def test_unverified_is_an_error_in_junit(sandbox, cli):
    (sandbox.folder / "a.yaml").write_text(PASSING)
    done = sandbox.run(cli, "run", "a.yaml", "--out", "out")
    assert done.returncode == 3
    (case,) = Run(sandbox.folder / "out", "").cases()
    assert [type(result) for result in case.result] == [junitparser.Error]


def test_markup_stays_text_in_markdown(run, page):
    page.set_content(MarkdownIt("commonmark").enable("table").render((run.out / "report.md").read_text()))
    assert page.locator("img, script, a, code").count() == 0
    assert page.locator("h1, h2").all_inner_texts() == [
        f"StateBridge: failed ({MARKUP})",
        f"{MARKUP}: failed",
        "Switch: passed",
    ]
    row = page.locator("table").nth(1).locator("tbody tr").nth(2)
    assert row.locator("td").all_inner_texts()[:3] == ["3", MARKUP, "failed"]


def test_no_control_character_reaches_a_reader(run):
    reports = [(run.out / name).read_text() for name in ["report.md", "junit.xml", "report.html"]]
    for text in [run.terminal, *reports]:
        assert "␛" in text
        assert not set(text) & set("\x1b\x07\uffff")


def test_the_page_shows_the_failure_first_and_markup_as_text(run, page):
    page.goto((run.out / "report.html").as_uri())
    assert page.locator("h2").all_inner_texts() == [MARKUP, "Switch"]
    failure = page.locator(".failure")
    expect(failure).to_be_in_viewport()
    assert "--> hostile.yaml:7:5" in failure.inner_text()
    viewer = page.locator(".viewer")
    for place in [
        "header",
        ".title",
        ".before",
        '.after [data-tone="error"]',
        '.after [data-tone="state"]',
        ".gallery",
    ]:
        expect(page.locator(place).first).to_contain_text(MARKUP)
    page.get_by_role("button", name="Enlarge").first.click()
    page.get_by_label("Element", exact=True).select_option(index=2)
    expect(page.locator("#picked")).to_contain_text(MARKUP)
    assert (viewer.count(), page.locator("[onerror], script:not([type])").count()) == (1, 0)


def test_the_page_alone_shows_an_action_before_and_after_with_its_target_outlined(run, page, tmp_path):
    page.goto(Path(shutil.copy(run.out / "report.html", tmp_path)).as_uri() + "#scenario-2/action-1")
    viewer, (action,) = page.locator("#scenario-2 .viewer"), run.scenarios[0]["actions"]
    expect(viewer.locator(".title")).to_contain_text(f"frame {action['at']['frame']} · ")
    expect(viewer.locator(".after")).to_contain_text("switched to red")
    before, after = viewer.locator(".pictures img").all()
    assert share_of(viewer.locator(".outline"), before) == pytest.approx([0.7, 0.1, 0.2, 0.2], abs=0.01)
    assert before.evaluate(COLOUR_AT, [0.8, 0.2]) == looks(GREEN)
    assert before.evaluate(COLOUR_AT, [0.5, 0.5]) == looks(BLUE)
    assert after.evaluate(COLOUR_AT, [0.5, 0.5]) == looks(RED)
    assert before.bounding_box()["width"] > 300


def test_the_video_seeks_to_the_action(run, page):
    page.goto((run.out / "report.html").as_uri() + "#scenario-2/action-1")
    video, scenario = page.locator("#scenario-2 video"), run.scenarios[0]
    for moment in [scenario["actions"][0]["at"], scenario["ended"]]:
        eventually(lambda: video.evaluate("video => video.readyState > 1 && !video.seeking"), "a frame")
        played = moment["real_time"] - scenario["started"]["real_time"]
        assert played > 0.9 and video.evaluate("video => video.currentTime") == pytest.approx(played, abs=0.3)
        page.keyboard.press("ArrowRight")


def test_ffprobe_and_ffmpeg_read_the_video(run):
    scenario = run.scenarios[0]
    video = run.out / scenario["media"]["video"]
    probe = [program("ffprobe"), "-v", "error", "-show_streams", "-of", "json", video]
    (stream,) = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)["streams"]
    assert b"av01" in video.read_bytes()[:24]
    assert (stream["codec_name"], stream["width"], stream["height"]) == ("av1", 640, 360)
    played = scenario["ended"]["real_time"] - scenario["started"]["real_time"]
    assert played / 2 < float(stream["duration"]) < played + 1

    middle = ["-vf", "format=rgb24,crop=1:1", "-fps_mode", "passthrough", "-f", "rawvideo", "-"]
    decoded = subprocess.run(
        [program("ffmpeg"), "-v", "error", "-i", video, *middle], capture_output=True, check=True
    )
    assert decoded.stderr == b""
    assert (list(decoded.stdout[:3]), list(decoded.stdout[-3:])) == (looks(BLUE), looks(RED))


def test_a_killed_run_leaves_its_video_so_far(sandbox, cli, build_player):
    tutorial = [ROOT / "scenarios/tutorial.yaml", "--launch", build_player(TUTORIAL), "--screen", "320x180"]
    launcher = sandbox.start(cli, "run", *tutorial, "--video", "--pictures", "none")
    (video,) = eventually(lambda: list(sandbox.folder.rglob("video.mp4")), "a video")
    launcher.kill()
    decoded = subprocess.run(
        [program("ffmpeg"), "-v", "error", "-i", video, "-f", "rawvideo", "-"], capture_output=True
    )
    assert decoded.stdout and decoded.stderr == b""


def test_the_browser_plays_the_video_in_the_page(run, page):
    page.goto((run.out / "report.html").as_uri() + "#scenario-2")
    video = page.locator("#scenario-2 video")
    video.evaluate("video => Object.assign(video, { muted: true, controls: false, currentTime: 0 })")

    def colour():
        picture = Image.open(io.BytesIO(video.screenshot())).convert("RGB")
        return list(picture.getpixel((picture.width // 2, picture.height // 2)))

    eventually(lambda: colour() == pytest.approx(list(BLUE), abs=40), "the first frame")
    video.evaluate("video => video.play()")
    eventually(lambda: colour() == pytest.approx(list(RED), abs=40), "the last frame")
    expect(video).to_have_js_property("videoWidth", 640)
