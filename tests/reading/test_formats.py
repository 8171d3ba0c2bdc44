"""Binary formats, archives, folders and limits, on files written here by each format's library."""

import doctest
import pickle
import struct
import tracemalloc
import zipfile
from datetime import datetime

import h5py
import nptdms
import numpy as np
import openpyxl
import pandas as pd
import pytest
import pyuff
from scipy.io import savemat, wavfile

import vibkit as vk
from vibkit.reading import binary
from vibkit.reading import table as tables

X, Y = np.random.default_rng(0).uniform(-0.9, 0.9, (2, 500))
TABLE = pd.DataFrame({"Time (s)": np.arange(500) / 200, "x (g)": X, "y (g)": Y})


def assert_right(recording, atol=1e-9):
    np.testing.assert_allclose(recording.signals, [X, Y], atol=atol)
    assert recording.fs == pytest.approx(200)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "misleading.txt"


@pytest.mark.parametrize(
    ("dtype", "scale", "offset"),
    [("u1", 128, 128), ("i2", 2**15, 0), ("i4", 2**31, 0), ("f4", 1, 0)],
)
def test_wav_is_read_as_a_share_of_full_scale(path, dtype, scale, offset):
    wavfile.write(path, 200, (np.c_[X, Y] * scale + offset).astype(dtype))
    assert_right(vk.read(path), atol=max(1e-6, 1 / scale * (dtype != "f4")))


def test_numpy(tmp_path):
    for array in np.c_[X, Y], np.array([X, Y]), np.c_[TABLE["Time (s)"], X, Y]:
        np.save(tmp_path / "a.npy", array)
        with pytest.raises(ValueError, match="fs="):
            vk.read(tmp_path / "a.npy")
        assert_right(vk.read(tmp_path / "a.npy", fs=200))
    np.savez_compressed(tmp_path / "a.npz", x=X, y=Y, sample_rate=200, rate=25)
    assert_right(vk.read(tmp_path / "a.npz"))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("unpickled",)


def test_nothing_is_ever_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", np.array([Trap()] * 3))
    np.savez(tmp_path / "a.npz", x=np.array([Trap()] * 3))
    (tmp_path / "a.pkl").write_bytes(pickle.dumps(Trap()))
    for file in tmp_path.iterdir():
        with pytest.raises(ValueError, match="Cannot read"):
            vk.read(file, fs=200)


def test_matlab_5(path):
    savemat(path, {"run": {"x": X, "y": Y, "rate": 25, "Fs": 200, "note": "hi"}}, appendmat=False)
    assert_right(vk.read(path))
    savemat(path, {"x": X, "y": Y, "slow": X[:100], "dt": 0.005}, appendmat=False)
    with pytest.raises(ValueError, match=r"channels=\['x', 'y'\] or channels=\['slow'\]"):
        vk.read(path)
    assert_right(vk.read(path, channels=["x", "y"]))


def test_matlab_7_3(path):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in {"a": np.array([X, Y]), "fs": [[200.0]]}.items():
            file.create_dataset(name, data=value).attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    assert_right(vk.read(path))


def test_excel_with_a_title_and_other_sheets(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"by": ["me"]}).to_excel(book, sheet_name="About")
        TABLE.to_excel(book, sheet_name="Run 1", startrow=2, startcol=1)
        book.sheets["Run 1"]["A1"] = "Pump test"
    assert_right(vk.read(tmp_path / "a.xlsx"))


def test_tdms_asks_which_group(path):
    facts = {"wf_increment": 0.005, "unit_string": "g"}
    with nptdms.TdmsWriter(path) as writer:
        for group in "before", "after":
            channels = {"x": X, "y": Y}.items()
            writer.write_segment([nptdms.ChannelObject(group, n, v, facts) for n, v in channels])
    with pytest.raises(ValueError, match="part="):
        vk.read(path)
    assert_right(vk.read(path, part="after"))
    assert [file.name for file in path.parent.iterdir()] == [path.name]


@pytest.mark.parametrize("function_type", [1, 2])
def test_uff_time_histories_load_and_spectra_do_not(path, function_type):
    place = {"rsp_node": 1, "rsp_dir": 1, "ref_node": 1, "ref_dir": 1, "orddenom_spec_data_type": 0}
    facts = place | {"type": 58, "func_type": function_type, "abscissa_spacing": 1, "binary": 0}
    sets = [facts | {"x": np.arange(500) / 200, "data": data} for data in (X, Y)]
    pyuff.UFF(str(path)).write_sets(sets, "add")
    if function_type == 1:
        assert_right(vk.read(path))
    else:
        with pytest.raises(ValueError, match="spectrum, not a waveform"):
            vk.read(path)


def test_a_phones_zip_gives_its_accelerometer_and_is_not_unpacked(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Gyroscope.csv", (2 * TABLE).to_csv())
        archive.writestr("Accelerometer.csv", TABLE.to_csv())
        archive.writestr("meta/time.csv", "event,time\nSTART,0\n")
    assert_right(vk.read(path))
    assert vk.read(path, part="gyroscope.csv").fs == pytest.approx(100)
    assert list(path.parent.iterdir()) == [path]


def test_limits(path, monkeypatch):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "0\n" * 100_000)
    monkeypatch.setattr(tables, "MOST_BYTES", 100_000)
    with pytest.raises(ValueError, match="200,000 bytes when unpacked, past the limit"):
        vk.read(path)
    path.write_text("0\n" * 100_000)
    with pytest.raises(ValueError, match="200,000 bytes, past the limit"):
        vk.read(path)
    monkeypatch.setattr(tables, "MOST_VALUES", 400)
    wavfile.write(path, 200, X)
    with pytest.raises(ValueError, match="500 values, past the limit"):
        vk.read(path)


@pytest.mark.parametrize(
    "start", [b"RIFF", b"PK\3\4", b"\x93NUMPY", b"TDSm", b"\xd0\xcf\x11\xe0", b"\x89PNG"]
)
def test_a_damaged_file_gets_a_plain_error(path, start):
    path.write_bytes(start + np.random.default_rng(0).bytes(3000))
    with pytest.raises(ValueError, match="Cannot read misleading.txt"):
        vk.read(path)


def test_a_folder_per_condition(tmp_path):
    files = {
        "Healthy/a.csv": TABLE,
        "Healthy/day 2/b.csv": TABLE.rename(columns=str.title).iloc[:, [0, 2, 1]],
        "loose fan/a.csv": TABLE.assign(**{"Time (s)": TABLE["Time (s)"] * 1.004}),
    }
    for name, table in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        table.to_csv(tmp_path / name, index=False)
    for clutter in "Healthy/.DS_Store", "Healthy/photo.JPG", "notes.txt":
        (tmp_path / clutter).write_text("x")
    data = vk.read_folder(tmp_path)
    assert (list(data.labels), data.fs) == (["normal", "normal", "loose fan"], pytest.approx(200))
    assert_right(data.recordings[1])
    (tmp_path / "loose fan/b.csv").write_text("broken")
    with pytest.raises(ValueError, match="Cannot read loose fan/b.csv"):
        vk.read_folder(tmp_path)
    with pytest.raises(ValueError, match="one subfolder per condition"):
        vk.read_folder(tmp_path / "loose fan")


@pytest.mark.parametrize("function", [vk.read_folder, vk.read_files])
def test_a_folder_that_does_not_exist_is_refused(tmp_path, function):
    with pytest.raises(ValueError, match="There is no folder .*nowhere"):
        function(tmp_path / "nowhere")


def test_a_folder_skips_and_lists_what_is_no_recording(tmp_path):
    others = {
        "normal/Icon\r": b"",
        "normal/a.csv_Zone.Identifier": b"[ZoneTransfer]\nZoneId=3\n",
        "normal/IMG_0012": b"\xff\xd8\xff\xe0 a photo",
        "normal/what we did.txt": b"We changed the belt.",
        "loose.csv": TABLE.to_csv().encode(),
    }
    for name in "normal/a.csv", "Worn belt/a.csv", "worn  belt/b.csv":
        (tmp_path / name).parent.mkdir()
        TABLE.to_csv(tmp_path / name)
    others = {name.replace("\r", ""): content for name, content in others.items()}
    for name, content in others.items():
        (tmp_path / name).write_bytes(content)
    data = vk.read_folder(tmp_path, shaft_hz={"normal/a.csv": 10, "Worn belt": 20, "b.csv": 30})
    assert {each.name: round(each.shaft_hz) for each in data.recordings} == {
        "normal/a.csv": 10,
        "Worn belt/a.csv": 20,
        "worn  belt/b.csv": 30,
    }
    assert len(set(data.labels)) == 2 and len(data.notes) == len(others)
    assert all(name in " ".join(data.notes) for name in others)
    with pytest.raises(ValueError, match="b.csv: shaft_hz= gives no speed"):
        vk.read_folder(tmp_path, shaft_hz={"a.csv": 10})
    with pytest.raises(ValueError, match="c.csv: fs= names it, but it is not in the folder"):
        vk.read_folder(tmp_path, fs={"c.csv": 200})


def test_variables_numbered_by_file(tmp_path):
    for label, run, places in (
        ("normal", "X097", ["DE", "FE"]),
        ("ball", "X118", ["DE", "FE", "BA"]),
    ):
        (tmp_path / label).mkdir()
        signals = {f"{run}_{place}_time": x for place, x in zip(places, [X, Y, -X], strict=False)}
        savemat(tmp_path / label / "a.mat", signals | {f"{run}RPM": 1796})
    data = vk.read_folder(tmp_path, fs=200)
    for recording in data.recordings:
        assert_right(recording)
    assert "X118_BA_time" in " ".join(data.recordings[0].notes)
    assert vk.read_folder(tmp_path, fs=200, channels="DE_time").windows()[0].shape == (2, 500)


CHANNELS = [{"Name": n, "Unit": "g", "Data": v, "Fs": 200.0} for n, v in [("x", X), ("y", Y)]]


@pytest.mark.parametrize(
    "variables",
    [
        {"run": {"channel": np.array(CHANNELS, object)}},
        {"one": CHANNELS[0], "two": CHANNELS[1]},
        {
            "run": {
                "data": np.c_[X, Y],
                "names": np.array(["x", "y"], object),
                "units": "g",
                "fs": 200,
            }
        },
        {"data": np.c_[X, Y], "labels": ["x", "y"], "unit": "g", "info": {"fs": 200}},
        {
            "t_s": np.arange(500) / 200,
            "signals": [{"values": c["Data"], "label": c["Name"], "unit": "g"} for c in CHANNELS],
        },
    ],
)
def test_matlab_channels_named_inside_a_struct(path, variables):
    savemat(path, variables, appendmat=False)
    assert_right(recording := vk.read(path))
    assert (recording.channels, recording.units) == (("x", "y"), ("g", "g"))


def test_the_rate_of_a_setting_deep_in_a_struct_is_not_the_signals(path):
    variables = {"x": X, "y": Y, "fs": 200, "setup": {"filter": {"fs": 50}}}
    savemat(path, variables, appendmat=False)
    assert_right(vk.read(path))


def test_a_spectrum_beside_the_waveform_is_left_out(path):
    spectrum = {"freq": np.fft.rfftfreq(500, 0.005), "amplitude": abs(np.fft.rfft(X))}
    savemat(path, {"x": X, "y": Y, "fs": 200, "H": np.fft.fft(X)} | spectrum, appendmat=False)
    assert_right(recording := vk.read(path))
    assert "['H', 'freq', 'amplitude']"[1:-1] in recording.notes[0]


def wav(data, bits, width, size=None, riff=None, after=b"", extensible=False):
    form = struct.pack("<HHIIHH", 0xFFFE if extensible else 1, 2, 200, 400 * width, 2 * width, bits)
    if extensible:
        form = form[:-2] + struct.pack("<HHHII12x", 8 * width, 22, bits, 3, 1)
    body = b"WAVEJUNK\1\0\0\0j\0fmt " + struct.pack("<I", len(form)) + form
    body += b"data" + struct.pack("<I", len(data) if size is None else size) + data + after
    return b"RIFF" + struct.pack("<I", len(body) if riff is None else riff) + body


COUNTS = np.round(np.c_[X, Y] * 2**23).astype("<i4")
PACKED = COUNTS.view("u1").reshape(-1, 4)[:, :3].tobytes()
WAVS = {
    "24 bits": wav(PACKED, 24, 3),
    "24 high in 32": wav((COUNTS << 8).tobytes(), 24, 4, extensible=True),
    "24 low in 32": wav(COUNTS.tobytes(), 24, 4),
    "24 low in 32, unsigned pad": wav((COUNTS & 0xFFFFFF).tobytes(), 24, 4),
    "tags after": wav(PACKED, 24, 3, after=b"LIST\x10\0\0\0INFOISFT\4\0\0\0abc\0"),
    "RIFF size too small": wav(PACKED, 24, 3, riff=36),
    "RIFF size too large": wav(PACKED, 24, 3, riff=10**6),
    "stale length": wav(PACKED, 24, 3, size=600, riff=646),
    "streamed": wav(PACKED, 24, 3, size=2**32 - 1, riff=2**32 - 1),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", WAVS)
def test_wav_as_recorders_write_it(path, name):
    path.write_bytes(WAVS[name])
    assert_right(recording := vk.read(path), atol=2e-7)
    assert bool(recording.notes) == name.startswith(("24 low", "stale", "streamed"))


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (b"fLaC", "compressed audio.*WAV"),
        (b"ID3\4", "compressed audio.*WAV"),
        (b"\xff\xfb\x90", "compressed audio.*WAV"),
        (b"LOGGER v2\n", "binary.*Export CSV"),
    ],
)
def test_other_binary_files_are_named_as_such(path, start, words):
    path.write_bytes(start + COUNTS.tobytes())
    with pytest.raises(ValueError, match=words):
        vk.read(path)


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # pyuff's writer leaves its file open
@pytest.mark.parametrize("is_binary", [0, 1])
def test_uff_holds_as_many_values_as_its_header_says(path, is_binary):
    place = {"rsp_node": 1, "rsp_dir": 1, "ref_node": 1, "ref_dir": 1, "orddenom_spec_data_type": 0}
    facts = place | {"type": 58, "func_type": 1, "abscissa_spacing": 1, "binary": is_binary}
    for data in X, Y:
        pyuff.UFF(str(path)).write_sets(facts | {"x": np.arange(500) / 200, "data": data}, "add")
    whole = path.read_bytes()
    assert_right(vk.read(path))
    path.write_bytes(whole.replace(b"       500 ", b"       498 "))
    assert vk.read(path).n_samples == 498 and "pad" in vk.read(path).notes[0]
    for spoilt in whole[:-400], whole.replace(b"       500 ", b"       501 "):
        path.write_bytes(spoilt)
        with pytest.raises(ValueError, match="incomplete"):
            vk.read(path)


def test_tdms_rates_belong_to_their_channels_and_a_cut_is_noted(path):
    with nptdms.TdmsWriter(path) as writer:
        for half in slice(250), slice(250, 500):
            channels = [("x", X, 0.005), ("x2", Y, 0.01)]
            writer.write_segment(
                [
                    nptdms.ChannelObject("g", n, v[half], {"wf_increment": dt})
                    for n, v, dt in channels
                ]
            )
    assert [vk.read(path, channels=name).fs for name in ("x", "x2")] == [200, 100]
    path.write_bytes(path.read_bytes()[:-80])
    assert "cut short" in vk.read(path, channels="x").notes[0]


@pytest.mark.parametrize("far", ["B200000", "XFD1048576"])
def test_a_stray_cell_far_down_a_sheet(tmp_path, far):
    book = openpyxl.Workbook()
    for row in [list(TABLE), *TABLE.to_numpy().tolist()]:
        book.active.append(row)
    book.active[far] = 7
    book.save(tmp_path / "a.xlsx")
    if far == "B200000":
        assert_right(vk.read(tmp_path / "a.xlsx"))
    else:
        with pytest.raises(ValueError, match="isolated cells as far as column XFD and row 1048576"):
            vk.read(tmp_path / "a.xlsx")


def test_the_limit_is_checked_before_loading(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_VALUES", 1000)
    large = np.zeros(4_000_000, np.int16)
    wavfile.write(tmp_path / "a.wav", 200, large)
    np.savez_compressed(tmp_path / "a.npz", x=large)
    np.save(tmp_path / "a.npy", large)
    savemat(tmp_path / "a.mat", {"x": large})
    for file in tmp_path.iterdir():
        tracemalloc.start()
        with pytest.raises(ValueError, match="4,000,000 values, past the limit"):
            vk.read(file)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < large.nbytes / 4


def test_a_chunk_after_a_big_endian_wavs_samples(path):
    form = struct.pack(">IHHIIHH", 16, 1, 2, 200, 800, 4, 16)
    samples = np.round(np.c_[X, Y] * 2**15).astype(">i2").tobytes()
    body = b"WAVEfmt " + form + b"data" + struct.pack(">I", len(samples)) + samples
    body += b"LIST\0\0\0\x10INFOISFT\0\0\0\4abc\0"
    path.write_bytes(b"RIFX" + struct.pack(">I", len(body)) + body)
    assert_right(vk.read(path), atol=2e-5)


def test_matlab_4(path):
    savemat(path, {"x": X, "y": Y, "Tinterval": 0.005, "note": "hi"}, appendmat=False, format="4")
    assert_right(vk.read(path))
    big_endian = struct.pack(">5i", 1000, 500, 2, 0, 2) + b"a\0"
    path.write_bytes(big_endian + np.array([X, Y], ">f8").tobytes())
    assert_right(vk.read(path, fs=200))


@pytest.mark.parametrize("name", ["N15_M07_F10", "motor_50Hz", "order_test", "sample_ms", "f"])
def test_a_structs_name_gives_its_fields_no_role(path, name):
    savemat(path, {name: {"X": np.arange(500) / 200, "a": X, "b": Y}}, appendmat=False)
    assert_right(vk.read(path, fs=200))


def test_a_struct_that_wraps_one_quantity_names_it(path):
    spectrum = {"freq": {"values": np.arange(500) / 2}, "level": {"values": abs(X)}}
    savemat(path, spectrum, appendmat=False)
    with pytest.raises(ValueError, match="spectrum, not a waveform"):
        vk.read(path, fs=2)
    savemat(path, {"N15_F10": np.c_[np.arange(500) / 200, X, Y]}, appendmat=False)
    assert_right(vk.read(path, fs=200))
    savemat(path, {"run_F10": {"data": np.c_[np.arange(500) / 200, X, Y]}}, appendmat=False)
    assert_right(vk.read(path, fs=200))


@pytest.mark.parametrize(
    ("milliseconds", "gaps"),
    [
        ([0, 500, 1000, 1500, 2000], ()),
        ([0, 0, 0, 0, 0], ()),
        ([0, 500, 3_600_000, 3_600_500, 3_601_100], (200, 400)),
        ([0, 0, 0, 3_600_000, 3_600_000], (300,)),
        ([0, None, None, 1500, 9000], (400,)),
    ],
)
def test_tdms_segments_that_do_not_follow_on_leave_gaps(path, milliseconds, gaps):
    with nptdms.TdmsWriter(path) as writer:
        for first, late in zip(range(0, 500, 100), milliseconds, strict=True):
            facts = {"wf_increment": 0.005}
            if late is not None:
                facts["wf_start_time"] = np.datetime64("2026-03-01T08:00:00.000") + late
            both = {"x": X[first:][:100], "y": Y[first:][:100]}
            writer.write_segment([nptdms.ChannelObject("g", *each, facts) for each in both.items()])
    assert_right(recording := vk.read(path))
    assert recording.gaps == gaps
    assert str(recording.recorded_at).startswith("2026-03-01 08:00:00")


def uff(axis_line, body, even=1, binary=b"", date="30-Apr-20 19:12:52"):
    lines = [b"    -1", b"    58" + binary, b"pump", b"NONE", date.encode(), b"NONE", b"NONE"]
    lines += [b"    1", b"%10d%10d%10d%13.5E%13.5E%13.5E" % (4, 500, even, 0, 0.005 * even, 0)]
    lines += [b"%10d%15s %-20s %-20s" % (17, b"", b"Time", b"s"), axis_line, b"0", b"0"]
    return b"\n".join([*lines, body + b"    -1\n"])


@pytest.mark.parametrize("label", ["Velocity", "Vitesse mesurée", "Vélocité générée à 1"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_uff_unit_after_a_label_with_accents(path, label, encoding):
    body = b"".join(b"%20.12E\n" % x for x in X)
    in_bytes = b"%25d %-20.20s %-20s" % (11, label.encode(encoding), b"mm/s")
    in_letters = f"{11:25} {label:20} {'mm/s':20}".encode(encoding)
    for line in in_bytes, in_letters:
        path.write_bytes(uff(line, body))
        recording = vk.read(path)
        assert recording.units == ("mm/s",)
        assert recording.recorded_at == datetime(2020, 4, 30, 19, 12, 52)


@pytest.mark.parametrize("layout", ["<f4,<f8", ">f4,>f8", "<f8,<f8"])
def test_uneven_binary_uff_in_double_precision(path, layout):
    body = np.array([*zip(np.arange(500) / 200, X, strict=True)], layout).tobytes()
    binary = b"b%6d%6d%12d%12d" % (1 + (layout[0] == ">"), 2, 11, len(body))
    if layout == "<f8,<f8":  # as pyuff writes it, counting only the values' bytes
        binary = binary.replace(b"8000", b"4000")
    path.write_bytes(uff(b"0", body, 0, binary))
    recording = vk.read(path)
    np.testing.assert_array_equal(recording.signals, [X])
    assert recording.fs == pytest.approx(200)


@pytest.mark.parametrize("content", [b"", b"\r\n", b"\xef\xbb\xbf", bytes(4096)])
def test_an_empty_file(path, content):
    path.write_bytes(content)
    with pytest.raises(tables.ReadError, match="misleading.txt: it is empty"):
        vk.read(path)


def test_a_broken_link_and_a_locked_file(path, monkeypatch):
    path.symlink_to("gone.csv")
    with pytest.raises(tables.ReadError, match="broken link to gone.csv"):
        vk.read(path)

    def locked(*_):
        raise PermissionError(13, "Permission denied")

    path.write_text("1\n2\n")
    monkeypatch.setattr(type(path), "open", locked)
    with pytest.raises(tables.ReadError, match="cannot be opened .Permission denied"):
        vk.read(path)


def test_the_tdms_reader_hides_no_public_name():
    assert not hasattr(binary, vk.Segments.__name__)


@pytest.mark.parametrize("function", [vk.read, vk.read_folder])
def test_the_example_in_the_docstring(function):
    [example] = doctest.DocTestFinder().find(function, globs={"vk": vk, "np": np})
    assert doctest.DocTestRunner().run(example) == (0, 2)
