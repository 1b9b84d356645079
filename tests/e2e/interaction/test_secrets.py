"""A secret reaches the game and nothing else."""

import json

import pytest

from harness.stage import Stage, canvas, change, on, text, thing

# Too long for its field, which therefore shows a part of it.
SECRET = 'Zq7"kX9<b>wJ4&vP2/mR8-tY5_hN3'
PIECES = ["Zq7", "kX9", "wJ4", "vP2", "mR8", "tY5", "hN3"]


@pytest.mark.parametrize("kind", ["field", "tmp_field"])
def test_a_secret_is_in_no_output_report_event_or_snapshot(stage, cli, tmp_path, kind):
    echo = on(
        f"Key:submit={SECRET}", change("Echo", text=f"Hello {SECRET}"), change("", log=SECRET, key=SECRET)
    )
    stage.show(canvas(thing(kind, "Key"), text("Echo", at=(0, 100))), echo)
    steps = [
        {"type": {"into": "Key", "text": "${secret.KEY}", "submit": True}},
        {"expect": {"log": "${secret.KEY}"}},
        {"audit": {}},
        {"expect": {"visible": {"name": "Echo", "text": "Bye ${secret.KEY}"}}, "timeout": "2f"},
    ]
    scenario, out = tmp_path / "login.json", tmp_path / "out"
    scenario.write_text(json.dumps({"steps": steps}))

    with Stage(stage.sandbox) as onlooker:
        onlooker.call("subscribe", {"topics": ["ui", "logs", "run", "state"]})
        run = stage.sandbox.run(cli, "run", scenario, "--out", out, env={"KEY": SECRET})
        looks = [
            stage.sandbox.run(cli, *words) for words in [["snapshot"], ["logs"], ["find", "Key//*", "--json"]]
        ]
        heard = [onlooker.call("snapshot"), *onlooker.notifications]

    assert run.returncode == 1 and 'reads "Hello [secret]"' in run.stdout + run.stderr
    assert stage.read("Key", f"{'TMP_' * (kind == 'tmp_field')}InputField.text") == "[secret]"
    assert {"ui", "logs", "run", "state"} <= {message.get("method") for message in heard}
    reports = {file.name: file.read_text() for file in out.rglob("*.*") if file.suffix != ".png"}
    assert {"result.json", "report.md", "junit.xml"} <= set(reports)
    outputs = reports | {str(it.args[1]): it.stdout + it.stderr for it in [run, *looks]}
    for name, output in (outputs | {"events": json.dumps(heard)}).items():
        # Three characters turn up by chance in an embedded picture.
        words = [word for word in output.split() if "base64," not in word]
        assert [word for word in words if any(piece in word for piece in PIECES)] == [], name
