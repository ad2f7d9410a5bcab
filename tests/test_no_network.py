"""A day's use makes no connection and looks up no name, in any process and in native code too."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from desktop_miner.errors import MinerError

# In a network namespace of its own nothing can leave the machine, even when the test fails.
ISOLATED = ["unshare", "--map-root-user", "--net"]
# Every connect is also made to fail, since a resolver outside the namespace could be reached by its socket file.
TRACED = ["-e", "trace=connect,sendto,sendmsg,sendmmsg,openat", "-e", "inject=connect:error=ENETUNREACH"]
# A look-up shows as an internet socket, as a read of the resolver's files, or as a call to the system's resolver.
NETWORK = re.compile(r"(?:connect|send\w+)\(.*AF_INET|/etc/(?:resolv\.conf|hosts)\b|systemd/resolve")
TELEMETRY_ON = {"ORT_DISABLE_TELEMETRY": "0", "HF_HUB_DISABLE_TELEMETRY": "0"}


@pytest.fixture
def network_calls(tmp_path):
    """Runs Python with these arguments, and gives the system calls by which it or a child tried the network."""
    if not (shutil.which("strace") and shutil.which("unshare")) or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("needs strace, and unshare with the right to make a network namespace")

    def run(*arguments):
        trace, user = tmp_path / "trace", tmp_path / "user"
        user.mkdir(exist_ok=True)
        # ONNX Runtime keeps quiet by itself where it sees the variables of a CI service, so few are passed on.
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "LANG") if name in os.environ}
        environment = {**kept, **TELEMETRY_ON, "HOME": str(user), "QT_QPA_PLATFORM": "offscreen"}
        strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-o", trace, *TRACED]
        command = [*ISOLATED, *strace, sys.executable, *arguments]
        subprocess.run(command, env=environment, cwd=Path(__file__).parents[1], check=True, timeout=300)
        return [line for line in trace.read_text(errors="replace").splitlines() if NETWORK.search(line)]

    return run


@pytest.mark.parametrize(
    "call", ["socket.socket().connect_ex(('127.0.0.1', 9))", "ctypes.CDLL(None).gethostbyname(b'localhost')"]
)
def test_the_trace_sees_a_connection_and_a_native_look_up(network_calls, call):
    assert network_calls("-c", f"import ctypes, socket; {call}")


def test_a_day_of_use_stays_on_the_machine(shelf, network_calls, tmp_path):
    try:
        shelf.library.meaning.enable()
    except MinerError as error:
        pytest.skip(str(error))
    assert network_calls("-m", "tests.day_of_use", shelf.home, shelf.root) == []
    assert [path for path in (tmp_path / "user").rglob("*") if "microsoft" in str(path).lower()] == []
