"""Setting known bugs aside, what reports say of a scenario and its game, and builds that cannot start."""

import pytest
from junitparser import JUnitXml, Properties

FAILS = "{click: Nowhere, timeout: 5f}"


def cases(lobby):
    (suite,) = JUnitXml.fromfile(str(lobby.out / "junit.xml"))
    return list(suite)


def test_a_skipped_scenario_starts_no_game_and_needs_no_secret(lobby):
    lobby.scenario(
        'type: {into: A, text: "${secret.UNSET}"}', head="skip: waits for the server", name="suite/a.yaml"
    )
    lobby.scenario("click: Play", name="suite/b.yaml")
    ran = lobby.launch("suite")
    assert (ran.code, ran.suite["status"], len(lobby.received(boots=True))) == (0, "passed", 2)
    assert [it["status"] for it in ran.suite["scenarios"]] == ["skipped", "passed"]
    assert "1 skipped, 1 passed" in ran.terminal
    assert [(it.is_skipped, [why.message for why in it.result]) for it in cases(lobby)] == [
        (True, ["waits for the server"]),
        (False, []),
    ]
    assert "(skipped: waits for the server)" in lobby.command("run", "suite", "--list").stdout
    assert lobby.command("run", "suite", "--last-failed").returncode == 2


def test_a_run_in_which_all_is_skipped_is_no_pass_unless_it_is_a_shard(lobby):
    lobby.scenario("click: Play", head="skip: not yet", name="suite/a.yaml")
    lobby.scenario("click: Play", name="suite/b.yaml")
    alone, shard = lobby.launch("suite/a.yaml"), lobby.launch("suite", "--shard", "1/2")
    assert [(ran.code, ran.suite["status"]) for ran in (alone, shard)] == [(3, "unverified"), (0, "skipped")]


def test_an_expected_failure_passes_the_run_and_is_not_retried(lobby):
    ran = lobby.play(FAILS, head="expect_failure: bug 7", flags=["--retries", "2"])
    assert (ran.code, ran.only["status"], ran.only["failed_as_expected"]) == (0, "failed", True)
    assert ("attempts" not in ran.only, "1 known bug" in ran.terminal) == (True, True)
    (case,) = cases(lobby)
    assert (case.is_skipped, case.result[0].message) == (True, "bug 7")


@pytest.mark.parametrize(
    ("step", "more", "verdict"),
    [
        ("click: Play", "", (1, "failed", "unexpected_pass")),
        ("{click: Nowhere, optional: true, timeout: 5f}", "", (3, "unverified", "nothing_ran")),
        ("click: Play", f"before: [{FAILS}]", (1, "failed", "absent")),
        (FAILS, f"after: [{FAILS}]", (1, "failed", "absent")),
    ],
)
def test_nothing_else_is_excused_by_expect_failure(lobby, step, more, verdict):
    ran = lobby.play(step, head=f"expect_failure: bug 7\n{more}")
    assert (ran.verdict, "failed_as_expected" in ran.only) == (verdict, False)


def test_labels_and_the_game_reach_every_report_without_a_secret(lobby):
    head = """
description: Starts <b>a round</b>
tags: [smoke, lobby]
meta: {testrail: C123, build: 007}
launch: {args: [--region, "${secret.REGION}"], screen: 800x600}
"""
    ran = lobby.launch(lobby.scenario("click: Play", head=head), env={"REGION": "atlantis"})
    only, game = ran.only, ran.only["game"]
    assert (only["tags"], only["meta"]) == (["smoke", "lobby"], {"testrail": "C123", "build": "007"})
    assert (game["screen"], game["args"]) == ([800, 600], ["--region", "[secret]"])
    assert {(it.name, it.value) for it in cases(lobby)[0].child(Properties)} >= {
        ("description", "Starts <b>a round</b>"),
        ("tag", "smoke"),
        ("testrail", "C123"),
        ("game_version", game["version"]),
        ("screen", "800x600"),
        ("args", "--region [secret]"),
    }
    for name in ["report.md", "report.html"]:
        text = (lobby.out / name).read_text()
        assert [
            word for word in ["C123", "smoke", "800x600", "a round", game["version"]] if word not in text
        ] == []
        assert "atlantis" not in text and "<b>a round" not in text


def write_three(lobby, head=""):
    for name in "abc":
        lobby.scenario("click: Play", head=head if name == "a" else "", name=f"suite/{name}.yaml")


def test_a_build_that_cannot_start_is_launched_once(lobby):
    write_three(lobby)
    ran = lobby.launch("suite", "--retries", "2", player=lobby.script("exit 1"))
    assert (ran.code, len(lobby.pids())) == (3, 1)
    messages = [it["failure"]["message"] for it in ran.suite["scenarios"]]
    assert all("ended before it opened its port" in message for message in messages)
    assert messages[2].startswith("not launched, since the game did not start for `a`")


def test_a_start_that_fails_for_one_scenarios_arguments_does_not_stop_the_others(lobby):
    write_three(lobby, "launch: {args: [--broken]}")
    ran = lobby.launch("suite", player=lobby.script(f'[ "$1" = --broken ] || exec {lobby.player} "$@"'))
    assert [it["status"] for it in ran.suite["scenarios"]] == ["unverified", "passed", "passed"]


def test_a_build_that_has_started_once_is_tried_again(lobby):
    write_three(lobby)
    ran = lobby.launch("suite", player=lobby.script(f'[ $(wc -l < pids) = 2 ] || exec {lobby.player} "$@"'))
    assert [it["status"] for it in ran.suite["scenarios"]] == ["passed", "unverified", "passed"]
