"""What editors and shells are given to complete with."""

import json
import re

import jsonschema
import pytest
import yaml

from harness import ROOT
from harness.files import write
from harness.lobby import DAILY_RULE

ACCEPTED = [
    'vars: {row: 2, t: 1s}\nsteps: [{click: {name: Row, nth: "${row}"}, timeout: "${t}"}, audit]',
    "steps: [{click: {text: 007, button: right}}, {key: [1, a]}, {wait: 10f, optional: 'yes'}]",
    "seed: '7'\nsteps: [{scroll_to: {name: A, in: List}}, {looks_like: a, tolerance: 1%, of: B}]",
    "vars: {how: kill, b: true}\nsteps: [{restart: '${how}'}, {click: {name: A, enabled: '${b}'}}]",
    "examples: [{a: 1}]\nsteps: [{drag: {from: [0, '${a}'], to: {at: B}}}, {background: 25h}]",
    "tags: [2024]\nmeta: {id: 3}\nsteps: [click: 1]",
    "saves: live\nsteps: [{remember: {a: {state: b}}}, {expect: {state: {b: {of: a, minus: 1}}}, for: 1s}]",
    "rules: [{steps: [{click: A}, {wait: 1s}], max: 2}]\nsteps: [{call: {command: c, as: x, returns: 1}}]",
    "- click: A\n- pause\n- release:",
]
REFUSED = [
    "steps: [{clik: A}]",
    "steps: [{click: {nmae: A}}]",
    "steps: [{click: {name: A, nth: first}}]",
    "steps: [{restart: later}]",
    "stpes: [{click: A}]",
]


class TextLoader(yaml.SafeLoader):
    """As editors read YAML 1.2, in which `off` is text."""

    def construct_yaml_bool(self, node):
        return {"true": True, "false": False}.get(node.value.lower(), node.value)


TextLoader.add_constructor("tag:yaml.org,2002:bool", TextLoader.construct_yaml_bool)


@pytest.fixture
def fits(sandbox, cli):
    kinds = {kind: json.loads(sandbox.run(cli, "schema", kind).stdout) for kind in ["scenario", "defaults"]}
    for schema in kinds.values():
        jsonschema.Draft202012Validator.check_schema(schema)
    return lambda kind, text: jsonschema.Draft202012Validator(kinds[kind]).is_valid(
        yaml.load(text, TextLoader)
    )


def test_the_schema_accepts_what_check_does_and_refuses_slips(sandbox, cli, fits):
    for text in ACCEPTED + REFUSED:
        write(sandbox.folder / "a.yaml", text)
        done = sandbox.run(cli, "check", "a.yaml")
        assert (done.returncode == 0, fits("scenario", text)) == (text in ACCEPTED,) * 2, text + done.stderr
    assert (fits("defaults", DAILY_RULE), fits("defaults", "steps: []")) == (True, False)


def test_the_schemas_accept_every_scenario_of_the_repository_and_the_manual(fits):
    texts = [(file.name, file.read_text()) for file in ROOT.glob("scenarios/**/*.yaml")]
    pages = [page.read_text() for page in ROOT.glob("docs/*.md") if page.name != "ci.md"]
    texts += [
        (text.split("\n")[0], text) for page in pages for text in re.findall(r"```yaml\n(.*?)```", page, re.S)
    ]
    assert len(texts) > 30
    assert [
        text
        for name, text in texts
        if not fits("defaults" if "statebridge.yaml" in name else "scenario", text)
    ] == []


def test_bash_completes_commands_and_flags(sandbox, cli):
    write(sandbox.folder / "completion.sh", sandbox.run(cli, "completions", "bash").stdout)
    typed = "COMP_WORDS=(statebridge run --pau); COMP_CWORD=2; _statebridge statebridge --pau run"
    done = sandbox.run("bash", "-c", f'source completion.sh; {typed}; echo "${{COMPREPLY[@]}}"')
    assert done.stdout == "--pause-on-failure\n"
    assert sandbox.run(cli, "completions", "cmd").returncode == 2


def test_commands_lists_what_the_game_offers(lobby):
    assert lobby.command("commands").returncode == 3
    lobby.start_game()
    lobby.command("click", "Play")
    lines = lobby.command("commands").stdout.splitlines()
    assert {"make_user: no arguments", "delete_user: `id` (text)"} <= set(lines)
    assert "is_even" in json.loads(lobby.command("commands", "--json").stdout)["commands"]
