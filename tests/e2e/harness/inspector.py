"""Uses the inspector's page as a person would."""

import json
from urllib.request import urlopen

from playwright.sync_api import expect

from harness.browser import click_at
from harness.port import discover


def start_game(sandbox, *command, **env):
    game = sandbox.start(*command, env={"STATEBRIDGE_PORT": "0"} | env)
    discover(sandbox, game)
    return game


def inspect(sandbox, cli):
    return json.loads(sandbox.start(cli, "inspect", "--json").wait_for("url"))["url"]


class Inspector:
    def __init__(self, sandbox, cli, page):
        self.page = page
        page.goto(inspect(sandbox, cli))
        expect(self["clock"]).to_contain_text("frame")

    def __getitem__(self, id):
        return self.page.locator(f"#{id}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def row(self, name):
        return self["tree"].get_by_text(name, exact=True).first

    def pick(self, name):
        self.page.mouse.move(0, 0)
        self.row(name).click()
        self.page.mouse.move(0, 0)
        expect(self["facts"]).to_contain_text(name)

    def point_at(self, x, y):
        click_at(self["screen"], x, y)

    def submit(self, field, text):
        first, *others = text.splitlines()
        self.page.get_by_label(field, exact=True).fill(first)
        for line in others:
            self.page.keyboard.press("Shift+Enter")
            self.page.keyboard.type(line)
        self.page.keyboard.press("Enter")

    def do(self, step, status="passed"):
        expect(self["do"]).to_be_enabled()
        self.submit("Step", step)
        expect(self["outcome"]).to_contain_text(status)

    def press(self, name, status="passed"):
        self.button(name).click()
        expect(self["outcome"]).to_contain_text(status)

    def download(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name="Download").click()
        assert download.value.suggested_filename.endswith(".yaml")
        # Firefox's driver does not hand over the file itself.
        with urlopen(download.value.url) as content:
            return content.read()

    def record(self):
        self.button("Record").click()
        expect(self["record"]).to_have_text("Stop recording")

    def stop(self):
        self.button("Stop recording").click()
        expect(self["record"]).to_have_text("Record")
