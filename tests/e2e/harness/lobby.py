"""The command line together with the game that writes down all that it receives."""

from harness.fickle import Fickle

DAILY_RULE = """
rules:
  - name: daily
    steps:
      - click: DailyPopup*/Claim
      - click: DailyPopup*/Close
"""


class Lobby(Fickle):
    def defaults(self, text):
        self.write("statebridge.yaml", text)

    def play(self, *steps, head="", flags=(), game=()):
        return self.launch(self.scenario(*steps, head=head), "--turbo", *flags, game=game)

    def received(self, *, boots=False):
        """What the game has received since this was last called."""
        file = self.sandbox.folder / "received"
        lines = file.read_text().splitlines() if file.exists() else []
        file.unlink(missing_ok=True)
        return [line for line in lines if boots or not line.startswith("boot ")]

    def refusal(self, *steps, head=""):
        """What `check` says of a scenario that it must refuse."""
        done = self.command("check", self.scenario(*steps, head=head))
        assert done.returncode == 2, done.stdout
        return done.stderr
