"""Downloads, against a server of our own on loopback."""

import hashlib
import http.server
import os
import subprocess
import sys
import threading

import pandas as pd
import pytest

from vibkit.cli import main
from vibkit.datasets import download, measured

CONTENT = bytes(range(256)) * 2000


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == "/missing":
            self.send_error(404)
            return
        if self.path == "/silent":
            self.rfile.read(1)  # until the client gives up
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT[:100_000])
        if self.path == "/slow":  # hold the rest until a second client is midway too
            self.server.both_midway.wait(60)
        if self.path != "/cut":
            self.wfile.write(CONTENT[100_000:][:: -1 if self.path == "/wrong" else 1])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.both_midway = [], threading.Barrier(2)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VIBKIT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(download.pooch, "os_cache", lambda name: tmp_path / "cache")
    return tmp_path / "data"


def table(server, path, mirror=None):
    base = f"http://127.0.0.1:{server.server_port}"
    file = {"path": "set/a.bin", "sha256": hashlib.sha256(CONTENT).hexdigest(), "url": base + path}
    return {"set": pd.DataFrame([file | {"mirror_url": mirror and base + mirror}])}


def files_in(folder):
    return [path.name for path in folder.rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once_and_again_only_if_damaged(server):
    for _ in range(2):
        [path] = download.local_files(table(server, "/good"))
    assert (path.read_bytes(), server.asked) == (CONTENT, ["/good"])
    path.write_bytes(CONTENT[:99])
    assert download.local_files(table(server, "/good"))[0].read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("path", "words"), [("/cut", "cut off"), ("/wrong", "wrong checksum"), ("/missing", "404")]
)
def test_a_bad_download_leaves_nothing_and_the_mirror_is_tried(server, folder, path, words):
    with pytest.raises(download.DataUnavailable, match=f"(?s){words}.*vibkit fetch set"):
        download.local_files(table(server, path))
    assert files_in(folder) == []
    assert download.local_files(table(server, path, "/good"))[0].read_bytes() == CONTENT


def test_two_kernels_at_once(server, folder, tmp_path):
    table(server, "/slow")["set"].to_csv(tmp_path / "table.csv")
    code = (
        "import pandas, vibkit.datasets.download as d;"
        "[path] = d.local_files({'set': pandas.read_csv('table.csv')});"
        f"assert path.stat().st_size == {len(CONTENT)}"
    )
    kernels = [subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) for _ in range(2)]
    assert [kernel.wait(120) for kernel in kernels] == [0, 0]
    assert server.asked == ["/slow"] * 2
    assert files_in(folder) == ["a.bin"]
    assert (folder / "set/a.bin").read_bytes() == CONTENT


@pytest.mark.skipif(os.name == "nt", reason="Windows has no read-only mode for folders")
def test_a_read_only_folder_is_read_and_what_it_lacks_goes_to_the_cache(server, folder, tmp_path):
    folder.mkdir(mode=0o555)
    assert download.local_files(table(server, "/good")) == [tmp_path / "cache/set/a.bin"]
    assert files_in(folder) == []


def test_offline_the_first_failure_stops_it_and_names_the_command(server, monkeypatch):
    real = measured.file_table
    dead = table(server, "/")["set"]["url"][0]
    server.shutdown()
    server.server_close()
    monkeypatch.setattr(
        measured, "file_table", lambda *a: real(*a).assign(url=dead, mirror_url=None)
    )
    with pytest.raises(download.DataUnavailable, match="run:  vibkit fetch cwru --small"):
        measured.fetch_cwru("small")
    with pytest.raises(download.DataUnavailable, match="(?s)again is enough.*cwru phm09 --small"):
        measured.require("cwru", "phm09")
    with pytest.raises(SystemExit, match="(?s)could not be reached.*run:  vibkit fetch phm09\n"):
        main(["fetch", "phm09"])


def test_the_tables_list_every_file_and_select_rows():
    assert [len(measured.file_table(name)) for name in ("cwru", "phm09")] == [19, 80]
    assert len(measured.file_table("phm09", label="normal", shaft_hz=[30, 35])) == 4
    with pytest.raises(ValueError, match=r"Choose from \[0, 3\]"):
        measured.file_table("cwru", load_hp=2)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no umask")
@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o007, 0o660)])
def test_a_download_follows_the_umask_and_leaves_logging_alone(server, umask, mode):
    level, usual = download.pooch.get_logger().level, os.umask(umask)
    try:
        [path] = download.local_files(table(server, "/good"))
    finally:
        os.umask(usual)
    assert path.stat().st_mode & 0o777 == mode
    assert download.pooch.get_logger().level == level


def test_a_silent_server_is_asked_once_and_only_incomplete_sets_are_named(server, monkeypatch):
    monkeypatch.setattr(download, "PATIENCE", 0.3)
    [here], [silent] = table(server, "/good").values(), table(server, "/silent").values()
    tables = {"one": silent.assign(path="1"), "here": here, "two": silent.assign(path="2")}
    download.local_files({"here": here})
    with pytest.raises(download.DataUnavailable, match="missing from one and two"):
        download.local_files(tables)
    assert server.asked == ["/good", "/silent"]
