"""Named selectors, `before` and `after`, launch settings, the values of commands, and rules with steps."""

import re

import pytest

from harness.fickle import Fickle
from harness.lobby import DAILY_RULE

MISSING = "{click: Nowhere, timeout: 5f}"
MAKE_USER = "call: {command: make_user, as: uid}"


def mark(text):
    return f"call: {{command: mark, args: {text}}}"


def statuses(ran):
    return [step["status"] for step in ran.only["steps"]]


def test_a_named_selector_takes_variables_and_more_keys(lobby):
    lobby.defaults('selectors: {main: Card, button: {name: "${which}", within: Canvas}, score: Score}')
    ran = lobby.play(
        "click: {use: main}",
        "click: {use: button, vars: {which: Card}}",
        "expect: {visible: {use: score, number: 1}}",
        head="selectors: {main: Play}",
    )
    assert (ran.code, lobby.received()) == (0, ["click Play", "click Card"])
    ran = lobby.play("{expect: {visible: {use: score, number: 1}}, timeout: 5f}")
    assert ran.verdict == (1, "failed", "mismatch")


@pytest.mark.parametrize(
    ("step", "head", "words"),
    [
        ("click: {use: mian}", "selectors: {main: Play}", "did you mean `main`?"),
        ("click: {use: a}", "selectors: {a: {use: a}}", "uses itself"),
        (
            "click: {use: a, vars: {itme: x}}",
            "selectors: {a: Play}",
            "nothing in `a` uses the variable `itme`",
        ),
        ("click: {use: a}", 'selectors: {a: {text: "${item}"}}', "the variable `item` is not defined"),
        ("click: Play", "rules: [{name: dialy, off: true}]", "did you mean `daily`?"),
        ("click: Play", "rules: [{steps: [{wait: 1s}, {click: A}]}]", "a rule must act on the game"),
        ("click: Play", "rules: [{steps: [{click: A}, {restart: quit}]}]", "but not `restart`"),
        ("click: Play", "launch: {screen: large}", "as in 1280x720"),
        ("click: Play", "launch: {env: {XDG_CONFIG_HOME: elsewhere}}", "the saves depend on"),
        ("click: Play", "launch: {args: --fast}", "expected a list"),
        ("click: Play", "logs: {ignore: [{matches: '.*'}]}", "would hide every error"),
        ("click: Play", "retries: 101", "at most 100"),
        ("click: Play", "skip: false", "give the reason in words"),
        ("click: ${uid}", f"after: [{{{MAKE_USER}}}]", "the variable `uid` is not defined"),
        (MAKE_USER, "vars: {uid: 1}", "is a variable already"),
        ("expect: {visible: {name: A, number: {minus: 1}}}", "", "`minus` needs `of`"),
        ("expect: {log: {matches: '('}}", "", "not a usable regular expression"),
    ],
)
def test_bad_input_is_refused_with_its_line(lobby, step, head, words):
    lobby.defaults(DAILY_RULE)
    said = lobby.refusal(step, head=head)
    assert words in said
    assert re.search(r"scenario.yaml:\d+:\d+", said)


def test_before_and_after_surround_the_steps_with_those_of_the_defaults_outermost(lobby):
    lobby.defaults(f"before: [{mark('a')}]\nafter: [{mark('e')}]")
    ran = lobby.play(mark("c"), head=f"before: [{mark('b')}]\nafter: [{mark('d')}]")
    assert (ran.code, lobby.received()) == (0, list("abcde"))
    assert [step["name"].split(":")[0] for step in ran.only["steps"]][::4] == ["before", "after"]


def test_after_is_played_after_a_failure_and_never_hides_it(lobby):
    lobby.defaults(f"after: [{mark('cleaned')}]")
    after = "after: [{call: {command: is_even, args: 1, returns: true}}, " + mark("unreached") + "]"
    ran = lobby.play(MISSING, "click: Play", head=after)
    assert (ran.verdict, lobby.received()) == ((1, "failed", "absent"), ["cleaned"])
    assert statuses(ran) == ["failed", "unverified", "failed", "unverified", "passed"]
    assert ran.only["failure"]["step"] == 0
    assert "Also, in step 3" in ran.terminal
    assert [picture["reason"] for picture in ran.only["pictures"]] == ["failure"]


def test_a_failure_in_after_fails_a_scenario_that_had_passed(lobby):
    ran = lobby.play("click: Play", head=f"after: [{MISSING}]")
    assert (ran.verdict, ran.only["failure"]["step"]) == ((1, "failed", "absent"), 1)


def test_steps_that_were_all_skipped_do_not_pass_by_their_before(lobby):
    ran = lobby.play("{click: Nowhere, optional: true, timeout: 5f}", head="before: [click: Play]")
    assert ran.verdict == (3, "unverified", "nothing_ran")


def test_launch_settings_come_from_the_flags_the_scenario_and_the_defaults(lobby):
    lobby.defaults("launch: {args: [--region, eu], env: {LOBBY_SERVER: staging}, screen: 800x600}")
    lobby.play("click: Play")
    lobby.play("click: Play", head="launch: {env: {LOBBY_SERVER: local}, screen: 600x800}")
    ran = lobby.play("click: Play", flags=["--screen", "1000x700"], game=["--region", "us"])
    assert lobby.received(boots=True)[::2] == [
        "boot 800x600 region=eu server=staging",
        "boot 600x800 region=eu server=local",
        "boot 1000x700 region=us server=staging",
    ]
    assert (ran.only["game"]["screen"], ran.only["game"]["args"]) == ([1000, 700], ["--region", "us"])
    lobby.start_game()
    done = lobby.command("run", "scenario.yaml")
    assert done.returncode == 2 and "`launch` has arguments" in done.stderr


def test_saves_tags_and_retries_can_be_defaults(lobby):
    lobby.write(lobby.sandbox.saves / "plays.txt", "41")
    lobby.defaults("saves: {reset: ['.']}\ntags: [lobby]\nretries: 1")
    fresh = "{expect: {visible: {name: Score, number: 0}}, timeout: 5f}"
    assert lobby.play(fresh, flags=["--tag", "lobby"]).code == 0
    ran = lobby.play(fresh, head="saves: {}")
    assert (ran.code, len(ran.only["attempts"])) == (1, 1)
    assert "attempts" not in lobby.play(fresh, head="saves: {}", flags=["--retries", "0"]).only
    assert (lobby.sandbox.saves / "plays.txt").read_text() == "41"


def test_the_value_of_a_command_is_a_variable_for_later_steps_parts_and_after(lobby):
    lobby.write("_sign-in.yaml", '- call: {command: sign_in, args: "${who}"}')
    ran = lobby.play(
        MAKE_USER,
        "call: {command: profile, as: profile}",
        'include: {file: _sign-in.yaml, vars: {who: "${uid}"}}',
        'expect: {visible: {text: "Hello, ${uid}"}}',
        'click: {name: Play, nth: "${profile.slot}"}',
        "restart: quit",
        mark('"level ${profile.level}"'),
        MISSING,
        head='after: [{call: {command: delete_user, args: "${uid}"}}]',
    )
    made, *rest = lobby.received()
    assert rest == ["click Play", "level 7", made.replace("make", "delete")]
    assert (ran.verdict, ran.only["failure"]["step"]) == ((1, "failed", "absent"), 7)


def test_after_leaves_out_a_step_whose_value_was_never_kept(lobby):
    after = f'after: [{{call: {{command: delete_user, args: "${{uid}}"}}}}, {mark("cleaned")}]'
    ran = lobby.play(MISSING, MAKE_USER, head=after)
    assert (statuses(ran), lobby.received()) == (["failed", "unverified", "skipped", "passed"], ["cleaned"])


def test_a_value_that_does_not_fit_fails_the_step_that_needs_it(lobby):
    ran = lobby.play(MAKE_USER, 'click: {name: Play, nth: "${uid}"}')
    assert (ran.verdict, ran.only["failure"]["step"]) == ((1, "failed", "mismatch"), 1)
    assert "click Play" not in lobby.received()


def test_held_input_and_the_count_of_a_rule_outlast_the_wait_for_a_value(lobby):
    lobby.defaults(DAILY_RULE + "    max: 1")
    steps = [
        "call: popup",
        "expect: {gone: DailyPopup*}",
        "press: Play",
        MAKE_USER,
        mark('"${uid}"'),
        "release",
    ]
    ran = lobby.play(*steps, "call: popup", "wait: 1s")
    assert [line[:10] for line in lobby.received()][-1] == "click Play"
    assert ran.verdict == (1, "failed", "rule_max")


@pytest.mark.parametrize(("number", "code"), [(2, 0), (3, 1)])
def test_returns_checks_the_value_of_a_command(lobby, number, code):
    ran = lobby.play(f"call: {{command: is_even, args: {number}, returns: true}}")
    assert ran.code == code
    assert ("`is_even` returned false, not true" in ran.terminal) == bool(code)


@pytest.mark.parametrize(("clicks", "code"), [(2, 0), (1, 1)])
def test_a_number_is_compared_with_two_that_were_remembered(lobby, clicks, code):
    steps = ["click: Play", "remember: {one: Score}", *["click: Play"] * clicks, "remember: {now: Score}"]
    check = "{expect: {visible: {name: Score, number: {of: one, plus: now, minus: one}}}, timeout: 5f}"
    exact = "{expect: {visible: {name: Score, number: {of: one, plus: 3, minus: one}}}, timeout: 5f}"
    ran = lobby.play(*steps, check, exact)
    assert (ran.code, statuses(ran)[-2]) == (code, "passed")


def test_logs_are_matched_by_patterns(lobby):
    head = r"logs: {ignore: [{matches: '^Curl error \d+$'}]}"
    complain = "call: {{command: complain, args: {}}}".format
    assert (
        lobby.play(
            MAKE_USER, "expect: {log: {matches: '^make [0-9a-f]{32}$'}}", complain("Curl error 6"), head=head
        ).code
        == 0
    )
    assert lobby.play(complain("Curl error 6 twice"), head=head).verdict == (1, "failed", "error_log")
    assert lobby.play(MAKE_USER, "{expect: {log: {matches: '^make$'}}, timeout: 5f}").verdict == (
        1,
        "failed",
        "mismatch",
    )


def test_a_rule_with_steps_closes_a_popup_unless_it_is_switched_off(lobby):
    lobby.defaults(DAILY_RULE)
    steps = ["call: popup", "{click: Play, timeout: 30f}"]
    ran = lobby.play(*steps)
    assert (ran.code, ran.only["rules"]) == (0, {"daily": 1})
    assert lobby.received() == ["click Claim", "click Close", "click Play"]
    ran = lobby.play(*steps, head="rules: [{name: daily, off: true}]")
    assert (ran.verdict, lobby.received()) == ((1, "failed", "covered"), [])


def test_a_later_step_of_a_rule_that_cannot_be_played_fails_the_run_and_names_the_rule(lobby):
    lobby.defaults(DAILY_RULE.replace("/Close", "/Clsoe\n        timeout: 10f"))
    ran = lobby.play("call: popup", "click: Play")
    assert ran.verdict == (1, "failed", "absent")
    assert "rule `daily`" in ran.terminal and "near names: Close" in ran.terminal
    assert ran.only["failure"]["source"]["file"] == "statebridge.yaml"


def test_a_reproduction_of_the_monkey_plays_before_once_and_keeps_a_rule_off(sandbox, cli, build_player):
    fickle = Fickle(sandbox, cli, build_player("fickle"))
    fickle.write("statebridge.yaml", "before: [click: Count]\nrules: [{name: r, click: Crash}]")
    opening = fickle.scenario("wait: 1f", head="rules: [{name: r, off: true}]")
    spared = [word for name in ["Count", "Crash", "Hang"] for word in ("--deny", name)]
    fickle.command("monkey", opening, "--launch", fickle.player, "--turbo", "--actions", "1", *spared)
    (reproduction,) = fickle.out.glob("monkey/*.yaml")
    ran = fickle.launch(reproduction, "--turbo")
    assert (ran.verdict, ran.only["state"]) == ((1, "failed", "error_log"), {"count": 1})
