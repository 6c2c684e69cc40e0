import asyncio
import json
import signal
import socket
import sys
import time
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import psutil
import pytest

from companion._course.slides.page import end_when_unused
from companion.cli import main
from tests.drivers.slides import present

fetch = build_opener(ProxyHandler({})).open


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def talk(folder):
    cells = [
        nbformat.v4.new_markdown_cell("# A talk\n![A logo](logo.png)"),
        nbformat.v4.new_code_cell("print(6 * 7)"),
        nbformat.v4.new_markdown_cell("Prose", metadata={"slideshow": {"slide_type": "skip"}}),
        nbformat.v4.new_markdown_cell("Forgotten"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "01_talk.ipynb")
    return folder / "01_talk.ipynb"


def test_a_taken_port_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["present", "0", "--port", str(port), "--no-browser"]) == 1
    message = capsys.readouterr().err
    assert f"Port {port} is taken" in message and "--port" in message


@pytest.mark.parametrize(
    ("words", "message"), [(["42"], "00_start_here"), (["0", "--port", "70000"], "no port 70000")]
)
def test_bad_arguments_are_explained(capsys, words, message):
    assert main(["present", *words, "--no-browser"]) == 1
    assert message in capsys.readouterr().err


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Presented by someone whose own Jupyter is open to all, and has another "python3"."""
    home = tmp_path_factory.mktemp("present")
    settings = {"ServerApp": {"ip": "0.0.0.0"}, "IdentityProvider": {"token": ""}}
    kernel = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    for name, content in [
        ("CONFIG/jupyter_server_config.json", settings),
        ("DATA/kernels/python3/kernel.json", kernel),
    ]:
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text(json.dumps(content))
    with present(talk(home), home) as server:
        yield server


def test_it_listens_on_loopback_only(server):
    launcher = psutil.Process(server.process.pid)  # in a Windows venv, its child is the server
    sockets = [
        s for p in (launcher, *launcher.children(recursive=True)) for s in p.net_connections()
    ]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_it_says_at_the_start_what_will_not_show(server):
    told = server.log.read_text()
    assert "'Forgotten' is on no slide" in told and "Slide 1: the picture logo.png is not" in told


def test_it_starts_no_kernel_without_the_token(server):
    with fetch(server.address.partition("?")[0]) as response:
        assert "/login" in response.url
    assert server.kernels() == []


@pytest.mark.parametrize(
    ("what", "message"), [("42", "01_talk"), ("%2E%2E/README.md", "below the folder")]
)
def test_a_wrong_address_is_explained(server, what, message):
    with pytest.raises(HTTPError) as refusal:
        fetch(server.address_of(what))
    with refusal.value as response:
        assert response.code == 404 and message in response.read().decode()


def test_a_page_left_while_loading_leaves_no_kernel(server):
    with fetch(server.address) as response:
        response.read(100)
        until(server.kernels)
    until(lambda: not server.kernels())


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
def test_ctrl_c_leaves_no_kernel(tmp_path):
    with present(talk(tmp_path), tmp_path, options=()) as server:
        with fetch(server.address) as response:
            assert b">42\n" in response.read()
        (kernel,) = server.kernels()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert not kernel.is_running()
        assert "Traceback" not in server.log.read_text()


def test_a_kernel_is_ended_only_after_its_page_has_been_gone_for_a_while(monkeypatch):
    connections, ended = [0, 0, 1, 0, 0, 1, 0, 0, 0, "never read"], []

    class Kernels:
        def get_kernel(self, kernel):
            return SimpleNamespace(is_alive=lambda: True)

        def kernel_model(self, kernel):
            return {"connections": connections.pop(0)}

        def shutdown_kernel(self, kernel):
            ended.append(kernel)

    async def no_wait(seconds):
        pass

    monkeypatch.setattr(asyncio, "sleep", no_wait)
    with pytest.raises(StopIteration):  # by hand, since Playwright may own this thread's loop
        end_when_unused(Kernels(), "ours", 3).send(None)
    assert ended == ["ours"] and connections == ["never read"]
