"""The manual's examples load, its links lead somewhere, and it names every command."""

import re

import pytest
from markdown_it import MarkdownIt

from harness import ROOT

SKILL = ROOT / "bindings" / "skill" / "SKILL.md"
PAGES = [
    ROOT / "README.md",
    SKILL,
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("csharp/Samples~/*/README.md")),
]


def blocks(page):
    return MarkdownIt("js-default").parse(page.read_text(encoding="utf-8"))


def inlines(page):
    return [token for block in blocks(page) for token in block.children or []]


def yaml_examples(page):
    return [block.content for block in blocks(page) if block.type == "fence" and block.info == "yaml"]


def anchors(page):
    """Those that GitHub gives the headings."""
    tokens = blocks(page)
    titles = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def name_of(page):
    return str(page.relative_to(ROOT))


# The YAML in ci.md is for GitHub and GitLab.
PAGES_WITH_SCENARIOS = [page for page in PAGES if yaml_examples(page) and page.name != "ci.md"]


@pytest.mark.parametrize("page", PAGES_WITH_SCENARIOS, ids=name_of)
def test_the_yaml_examples_load(page, sandbox, cli):
    """A page's examples share a folder. One that starts with `# NAME.yaml` is saved under that name."""
    for captured_save in ["level-7", "logged-in"]:
        (sandbox.folder / "saves" / captured_save).mkdir(parents=True)
    scenarios = []
    for number, example in enumerate(yaml_examples(page), 1):
        named = re.match(r"# (\S+\.yaml)\n", example)
        name = named[1] if named else f"example-{number}.yaml"
        (sandbox.folder / name).parent.mkdir(exist_ok=True)
        (sandbox.folder / name).write_text(example, encoding="utf-8")
        if name != "statebridge.yaml" and not name.startswith("_"):
            scenarios.append(name)
    done = sandbox.run(cli, "check", *scenarios)
    assert (done.returncode, done.stderr) == (0, "")
    assert len(done.stdout.splitlines()) == len(scenarios)


def test_the_recipes_show_the_files_of_the_shops_suite():
    suite, shown = ROOT / "scenarios" / "shop-suite", yaml_examples(ROOT / "docs" / "recipes.md")
    files = [f"# {file.relative_to(suite)}\n{file.read_text()}" for file in suite.glob("**/*.yaml")]
    assert files and [file for file in files if file not in shown] == []


def test_the_steps_that_the_skill_teaches_load(sandbox, cli):
    steps = [token.content for token in inlines(SKILL) if re.match(r'\{"', token.content)]
    assert steps
    (sandbox.folder / "skill.json").write_text(f"[{', '.join(steps)}]", encoding="utf-8")
    done = sandbox.run(cli, "check", "skill.json")
    assert (done.returncode, done.stderr) == (0, "")


def test_relative_links_lead_to_a_file_and_a_heading():
    links = [
        (page, address)
        for page in PAGES
        for token in inlines(page)
        if (address := token.attrGet("href") or token.attrGet("src")) and "://" not in address
    ]
    assert links
    broken = []
    for page, address in links:
        path, _, anchor = address.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name_of(page)}: {address}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {token.attrGet("href") for token in inlines(ROOT / "README.md")}
    assert {name_of(page) for page in ROOT.glob("docs/**/*.md")} - linked == set()


def test_every_command_is_in_the_manual(sandbox, cli):
    commands = set(re.findall(r"^  ([a-z]+)  ", sandbox.run(cli, "--help").stdout, re.MULTILINE))
    named = {token.content.split()[0] for token in inlines(ROOT / "docs" / "cli.md") if token.markup == "`"}
    assert commands - named == {"help"}


def test_the_messages_that_troubleshooting_lists_exist():
    source = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("native/*/src/**/*.rs"))
    page = (ROOT / "docs" / "troubleshooting.md").read_text(encoding="utf-8")
    messages = re.findall(r"^\| `(.+?)`", page, re.MULTILINE)
    assert messages and [message for message in messages if message not in source] == []
