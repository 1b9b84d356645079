"""The C ABI, from a C program that uses the committed header."""

import shutil

from harness import ROOT


def test_null_stale_and_out_of_order_calls_harm_nothing(build_player, sandbox):
    assert shutil.which("valgrind"), "valgrind is missing. Install it: sudo apt-get install valgrind"
    (library,) = build_player("port").parent.rglob("libstatebridge.so")
    program = sandbox.folder / "misuse"
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/bindings", f"-Wl,-rpath,{library.parent}"]
    built = sandbox.run(
        "cc", *flags, ROOT / "tests/abi/misuse.c", f"-L{library.parent}", "-lstatebridge", "-o", program
    )
    assert built.returncode == 0, built.stderr

    checks = ["--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"]
    done = sandbox.run("valgrind", *checks, program)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("calls checked, 0 wrong\n")
