"""Binary formats, archives, folders and limits, on files written here by each format's library."""

import pickle
import zipfile

import h5py
import nptdms
import numpy as np
import pandas as pd
import pytest
import pyuff
from scipy.io import savemat, wavfile

import vibkit as vk
from vibkit.reading import binary, files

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
    monkeypatch.setattr(files, "MOST_BYTES", 100_000)
    with pytest.raises(ValueError, match="200,000 bytes when unpacked, past the limit"):
        vk.read(path)
    path.write_text("0\n" * 100_000)
    with pytest.raises(ValueError, match="200,000 bytes, past the limit"):
        vk.read(path)
    monkeypatch.setattr(binary, "MOST_VALUES", 400)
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
    tables = {
        "Healthy/a.csv": TABLE,
        "Healthy/day 2/b.csv": TABLE.rename(columns=str.title).iloc[:, [0, 2, 1]],
        "loose fan/a.csv": TABLE.assign(**{"Time (s)": TABLE["Time (s)"] * 1.004}),
    }
    for name, table in tables.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        table.to_csv(tmp_path / name, index=False)
    for clutter in "Healthy/.DS_Store", "Healthy/photo.JPG", "notes.txt":
        (tmp_path / clutter).write_text("x")
    data = vk.read_folder(tmp_path)
    assert (list(data.labels), data.fs) == (["normal", "normal", "loose fan"], pytest.approx(200))
    assert_right(data.recordings[1])
    (tmp_path / "loose fan/b.csv").write_text("broken")
    with pytest.raises(ValueError, match="In loose fan: Cannot read b.csv"):
        vk.read_folder(tmp_path)
    with pytest.raises(ValueError, match="one subfolder per condition"):
        vk.read_folder(tmp_path / "loose fan")
