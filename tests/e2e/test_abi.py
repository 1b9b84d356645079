"""The C ABI, from C programs that use the committed header."""

import shutil
import signal

import pytest

from harness import ROOT


@pytest.fixture
def compile_c(build_player, sandbox):
    (library,) = build_player("port").parent.rglob("libstatebridge.so")
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/bindings", f"-Wl,-rpath,{library.parent}"]

    def compile_c(name):
        source, program = ROOT / f"tests/abi/{name}.c", sandbox.folder / name
        built = sandbox.run("cc", *flags, source, f"-L{library.parent}", "-lstatebridge", "-o", program)
        assert built.returncode == 0, built.stderr
        return program

    return compile_c


def test_null_stale_and_out_of_order_calls_harm_nothing(compile_c, sandbox):
    assert shutil.which("valgrind"), "valgrind is missing. Install it: sudo apt-get install valgrind"
    checks = ["--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"]
    done = sandbox.run("valgrind", *checks, compile_c("misuse"))
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("calls checked, 0 wrong\n")


def test_a_closed_socket_raises_no_sigpipe(compile_c, sandbox):
    program = compile_c("sigpipe")
    done = sandbox.run(program)
    assert (done.returncode, done.stdout) == (0, "7 writes met a closed socket\n")
    assert sandbox.run(program, "unguarded").returncode == -signal.SIGPIPE
