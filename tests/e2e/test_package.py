"""A release, used outside the checkout as a user would: install, doctor, the tutorial, the self-test."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import textwrap

import pytest

from harness import ROOT
from harness.archives import METADATA, apk_files, archive, metadata
from harness.build import TUTORIAL, cargo, locked
from harness.files import write
from harness.playing import play
from harness.project import MANIFEST, SETTINGS, build_sample, make_project, unpack

NAME = "com.statebridge.plugin"


@pytest.fixture(scope="module")
def release(build_player):
    """The unpacked archive of the CLI. The libraries for phones stand for those that are built elsewhere."""
    folder = build_player.folder / "release"
    with locked(folder):
        if not (folder / "unpacked").exists():
            write(folder / "library", "for iOS")
            libraries = [
                f"--library={it}={folder / 'library'}" for it in ["ios", "ios-simulator", "android-arm64"]
            ]
            cargo("xtask", "package", "--debug", "--out", folder / "out", *libraries)
            unpack(*(folder / "out").glob("statebridge-*-linux-x64.tar.gz"), folder / "unpacked")
    return next((folder / "unpacked").iterdir())


@pytest.fixture
def project(sandbox):
    return make_project(sandbox.folder / "My Game")


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def problems(sandbox, cli, *arguments):
    done = sandbox.run(cli, "doctor", "--json", *arguments)
    found = [it["message"] for it in json.loads(done.stdout)["findings"] if it["level"] == "problem"]
    assert done.returncode == (1 if found else 0)
    return "\n".join(found)


def test_every_asset_has_a_meta_and_every_library_needs_the_symbol(release):
    with tarfile.open(next(release.glob("*.tgz"))) as tarball:
        packed = {it.name.removeprefix("package/"): tarball.extractfile(it).read() for it in tarball}
    metas = {
        name: text.decode() for name, text in packed.items() if name.endswith(".meta") and "~/" not in name
    }
    assets = {name for name in packed if name not in metas and "~/" not in name}
    folders = {name[: slash.start()] for name in assets for slash in re.finditer("/", name)}
    assert set(metas) == {f"{name}.meta" for name in assets | folders}
    guids = {re.search(r"^guid: ([0-9a-f]{32})$", text, re.M)[1] for text in metas.values()}
    assert len(guids) == len(metas)
    facade = "Runtime/Facade/StateBridge.asmdef.meta"
    assert metas[facade] == (ROOT / "csharp" / facade).read_text()

    code_gen = json.loads(packed["Editor/CodeGen/Unity.StateBridge.CodeGen.asmdef"])
    assert (code_gen["includePlatforms"], code_gen["autoReferenced"]) == (["Editor"], False)
    assert code_gen["overrideReferences"] and code_gen["precompiledReferences"] == ["Mono.Cecil.dll"]
    assert "com.unity.nuget.mono-cecil" in json.loads(packed["package.json"])["dependencies"]

    assert (
        packed["Plugins/ios/libstatebridge.a"]
        == packed["Plugins~/ios-simulator/libstatebridge.a"]
        == b"for iOS"
    )
    notices = packed["Third Party Notices.md"].decode()
    assert (
        "- subtle v" in notices and "Redistribution and use in source" in notices and "rav1e" not in notices
    )
    assert "CHANGELOG.md" in packed and "rav1e" in (release / "Third Party Notices.md").read_text()
    assert (release / "bindings/statebridge.h").exists() and not list(release.rglob("__pycache__"))
    for library, platforms in [
        ("linux-x64/libstatebridge.so", ["Editor: Editor", "Standalone: Linux64"]),
        ("ios/libstatebridge.a", ["iPhone: iOS"]),
    ]:
        meta = metas[f"Plugins/{library}.meta"]
        assert "  defineConstraints:\n  - STATEBRIDGE\n" in meta
        assert re.findall(r"first:\n +(.*)\n +second:\n +enabled: 1", meta) == platforms


def test_the_tutorial_runs_from_the_package_and_the_archive(sandbox, release, project):
    cli = release / "statebridge"
    assert sandbox.run(cli, "install", project).returncode == 0
    player = build_sample(project, "Tutorial")
    assert problems(sandbox, cli, project, "--player", player) == ""
    assert "holds libstatebridge.so" in problems(sandbox, cli, "--player", player, "--release")
    play(sandbox, cli, player, release / "scenarios" / "tutorial.yaml").assert_passed()
    (project / "statebridge.yaml").write_text("logs: { ignore: [Curl error 6] }")
    play(sandbox, cli, player, project / "scenarios" / "first.yaml").assert_passed()


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_install_changes_only_what_it_must_and_is_safe_to_repeat(sandbox, release, project, mark, ending):
    manifest, settings = project / "Packages/manifest.json", project / "ProjectSettings/ProjectSettings.asset"
    manifest.write_text(mark + MANIFEST, encoding="utf-8", newline=ending)
    settings.write_text(SETTINGS, encoding="utf-8", newline=ending)
    assert sandbox.run(release / "statebridge", "install", "--skill", "skills", cwd=project).returncode == 0
    assert (project / "skills/statebridge/SKILL.md").read_text().startswith("---\nname: statebridge")

    (tarball,) = (project / "Packages").glob("*.tgz")
    added = MANIFEST.replace('"2.0.0"', f'"2.0.0",\n    "{NAME}": "file:{tarball.name}"')
    assert manifest.read_bytes().decode() == mark + added.replace("\n", ending)
    symbols = "STATEBRIDGE;ADS;ANALYTICS\n    Standalone: STATEBRIDGE\n    iPhone: STATEBRIDGE"
    assert settings.read_bytes().decode() == SETTINGS.replace("ADS;ANALYTICS", symbols).replace("\n", ending)

    (project / "scenarios" / "first.yaml").write_text("steps: [click: Mine]")
    before = files(project)
    again = sandbox.run(release / "statebridge", "install", project, "--json")
    assert (json.loads(again.stdout)["written"], files(project)) == ([], before)


@pytest.mark.parametrize(
    ("file", "content", "saying"),
    [
        ("Packages/manifest.json", b'{"dependencies": {,}}', "not valid JSON"),
        ("ProjectSettings/ProjectSettings.asset", b"\0\0\xff", "--no-symbol"),
        ("package.tgz", b"<html>Not found</html>", "cannot install"),
    ],
)
def test_install_refuses_bad_input_and_changes_nothing(sandbox, cli, project, file, content, saying):
    (project / file).write_bytes(content)
    before = files(project)
    done = sandbox.run(cli, "install", project, "--package", project / "package.tgz")
    assert (done.returncode, files(project)) == (2, before)
    assert saying in done.stderr


def test_doctor_names_each_fault(sandbox, cli, project, build_player):
    assert "not a Unity project" in problems(sandbox, cli, project / "Assets")
    found = problems(sandbox, cli, project)
    assert f"does not name {NAME}" in found and "no platform has the symbol" in found

    (project / "Packages" / NAME).mkdir()
    (project / "Packages" / NAME / "package.json").write_text(json.dumps({"name": NAME, "version": "0.0.1"}))
    (project / "ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 2021.3.9f1\n")
    (project / "scenarios").mkdir()
    (project / "scenarios/typo.yaml").write_text("steps: [clik: A]")
    found = problems(sandbox, cli, project)
    for words in "the package is 0.0.1", "no native library", "needs 2022.3", "typo.yaml does not load":
        assert words in found
    (project / "ProjectSettings/StateBridgeScenario.json").write_text("{}")
    assert "StateBridgeScenario.json by themselves" in sandbox.run(cli, "doctor", project).stdout

    plain = build_player("Kiosk.cs", flags=["--no-bridge"])
    assert "without the symbol" in problems(sandbox, cli, "--player", plain)
    assert problems(sandbox, cli, "--player", plain, "--release") == ""


def test_the_self_test_runs_in_one_command_and_its_assumptions_hold(sandbox, release, build_player):
    player = build_player(release / "SelfTest")
    unity = sandbox.folder / "Unity"
    unity.write_text(
        "#!/bin/sh -e\ncd self-test\nls Assets/SelfTest/Editor/SelfTestBuild.cs Packages/*.tgz\n"
        f"mkdir Build\nln -s '{player}' Build/SelfTest.x86_64\n"
    )
    unity.chmod(0o755)
    path = f"{release}:{os.environ['PATH']}"
    done = sandbox.run("sh", release / "SelfTest" / "run.sh", unity, env={"PATH": path})
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads((sandbox.folder / "self-test/report/result.json").read_text())["status"] == "passed"


def test_the_wheel_is_all_that_a_pytest_user_needs(sandbox, release, project, build_player):
    (wheel,) = (release.parents[1] / "out").glob("statebridge-*-py3-none-manylinux_2_*_x86_64.whl")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", sandbox.folder / "venv"], check=True)
    python = sandbox.folder / "venv/bin/python"
    install = ["-m", "pip", "--python", python, "install", "--no-index", "--no-deps", wheel]
    assert sandbox.run(sys.executable, *install).returncode == 0
    # For pytest and websockets.
    sandbox.env |= {"PYTHONPATH": os.path.dirname(os.path.dirname(pytest.__file__)), "PATH": "/usr/bin:/bin"}
    tutorial = release / "scenarios/tutorial.yaml"
    test = f"""
        import statebridge

        def test_tutorial():
            assert "venv" in statebridge.__file__
            with statebridge.launch({str(build_player(TUTORIAL))!r}, scenario={str(tutorial)!r}) as game:
                assert game.info()["product"] == "Product"
    """
    write(sandbox.folder / "test_game.py", textwrap.dedent(test))
    done = sandbox.run(python, "-m", "pytest", "test_game.py")
    assert done.returncode == 0 and "statebridge-0" in done.stdout, done.stdout + done.stderr
    assert sandbox.run(python.with_name("statebridge"), "install", project).returncode == 0
    assert problems(sandbox, python.with_name("statebridge"), project) == ""


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_uninstall_undoes_install_and_keeps_what_the_user_made(sandbox, release, project, mark, ending):
    cli = release / "statebridge"
    (project / "Packages/manifest.json").write_text(mark + MANIFEST, encoding="utf-8", newline=ending)
    (project / "ProjectSettings/ProjectSettings.asset").write_text(SETTINGS, encoding="utf-8", newline=ending)
    write(project / "Assets/Coins.cs", "using StateBridge;")
    before = files(project)
    assert "release builds fail" in sandbox.run(cli, "install", project, "--skill", "skills").stdout
    done = sandbox.run(cli, "uninstall", project, "--skill", "skills")
    assert (done.returncode, files(project)) == (0, before) and "Assets/Coins.cs" in done.stdout
    assert "was not installed" in sandbox.run(cli, "uninstall", project).stdout

    sandbox.run(cli, "install", project)
    write(project / "scenarios/first.yaml", "steps: [click: Mine]")
    assert "keeping scenarios/first.yaml" in sandbox.run(cli, "uninstall", project).stderr
    assert files(project) == before | {project / "scenarios/first.yaml": b"steps: [click: Mine]"}


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_install_has_vs_code_complete_scenarios_and_keeps_its_other_settings(sandbox, release, project, mark):
    cli, file = release / "statebridge", project / ".vscode/settings.json"
    own = mark + '{\r\n    // Mine\r\n    "yaml.schemas": {\r\n        "a.json": "a.yaml",\r\n    },\r\n}\r\n'
    write(file, "")
    file.write_bytes(own.encode())
    sandbox.run(cli, "install", project)
    schemas = re.findall(r'"(\./\S+\.json)": \[', file.read_text(encoding="utf-8"))
    titles = [json.loads((project / name).read_text())["anyOf"][0]["title"] for name in schemas]
    assert titles == ["StateBridge scenario", "StateBridge defaults"]
    assert sandbox.run(cli, "check", project / "scenarios").returncode == 0
    write(project / schemas[0], "{}")
    assert f"keeping {schemas[0][2:]}" in sandbox.run(cli, "install", project).stderr
    sandbox.run(cli, "uninstall", project)
    assert (file.read_bytes().decode(), (project / schemas[0]).read_text()) == (own, "{}")
    write(file, "{ broken")
    done = sandbox.run(cli, "install", project)
    assert (done.returncode, "will not complete" in done.stderr, file.read_text()) == (0, True, "{ broken")


def test_install_with_no_package_and_no_rust_says_what_to_get(sandbox, cli, project):
    done = sandbox.run(cli, "install", project, env={"CARGO": str(project / "no cargo")})
    assert done.returncode == 2 and "no Rust" in done.stderr and "--package" in done.stderr


@pytest.mark.parametrize(
    ("setting", "level", "saying"),
    [
        (
            "AndroidTargetArchitectures: 3",
            "problem",
            "Android has the symbol, but the package has no library for android-armv7;",
        ),
        ("activeInputHandler: 1", "problem", "lacks com.unity.inputsystem"),
        (
            "managedStrippingLevel:\n    WebGL: 3\n    iPhone: 2",
            "warning",
            "iPhone strips managed code at the level Medium",
        ),
    ],
)
def test_doctor_checks_each_platform_that_has_the_symbol(sandbox, release, project, setting, level, saying):
    write(project / "ProjectSettings/ProjectSettings.asset", f"{SETTINGS}  {setting}\n")
    sandbox.run(release / "statebridge", "install", project)
    findings = json.loads(sandbox.run(release / "statebridge", "doctor", project, "--json").stdout)[
        "findings"
    ]
    assert [(it["level"], saying in it["message"]) for it in findings if it["level"] != "ok"] == [
        (level, True)
    ]


def test_a_platform_without_a_library_gets_no_symbol_and_with_one_is_a_problem(
    sandbox, cli, release, project
):
    package = unpack(next(release.glob("*.tgz")), sandbox.folder / "package")
    shutil.rmtree(package / "Plugins/android-arm64")
    package.rename(project / "Packages" / NAME)
    assert "Android gets no symbol" in sandbox.run(cli, "install", project).stderr
    assert problems(sandbox, cli, project) == ""
    settings = project / "ProjectSettings/ProjectSettings.asset"
    settings.write_text(settings.read_text().replace("ADS;", "STATEBRIDGE;"))
    permission = '<uses-permission android:name="android.permission.INTERNET"\n tools:node="remove" />'
    for manifest, is_removed in [(f"<!-- {permission} -->", False), (permission, True)]:
        write(project / "Assets/Plugins/Android/AndroidManifest.xml", f"<manifest>{manifest}</manifest>")
        found = problems(sandbox, cli, project)
        assert "no library for Android" in found and ("removes the INTERNET" in found) == is_removed


def test_doctor_reads_the_archives_of_phones(sandbox, cli):
    def in_bundle(files):
        return {f"base/{name}": it for name, it in files.items()} | {"base/AndroidManifest.xml": b"\n\0"}

    def ipa(bridge):
        framework = "Payload/A.app/Frameworks/UnityFramework.framework/UnityFramework"
        return {f"Payload/A.app/Data/{METADATA}": metadata(bridge), framework: ""}

    def verdicts(name, files):
        build = archive(sandbox.folder / name, files)
        return [problems(sandbox, cli, "--player", build, *flags) for flags in ([], ["--release"])]

    without, holds = "the build was made without the symbol STATEBRIDGE", "the build holds "
    for name, make, part in [
        ("a.apk", lambda bridge: apk_files("a.b", bridge), "libstatebridge.so"),
        ("a.aab", lambda bridge: in_bundle(apk_files("a.b", bridge)), "libstatebridge.so"),
        ("a.ipa", ipa, "StateBridge.Runtime.dll"),
    ]:
        assert verdicts(name, make(True)) == ["", holds + part]
        assert verdicts(name, make(False)) == [without, ""]
    found, _ = verdicts("b.apk", apk_files("a.b", internet=False) | {"lib/x86_64/libunity.so": ""})
    assert "library for x86_64" in found and "INTERNET" in found
    assert all("not a Unity build" in it for it in verdicts("c.ipa", {"Payload/A.app/A": ""}))
