"""Which state the command gives, and why."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest

import vibkit as vk
from tests.nightly.plant import FS, OUTER, RPM, ZONES, diagnose, night, nights, pump, save
from vibkit.datasets.measured import fetch_files, file_table

BEARING = ["--bearing", OUTER, 5.42, 4.7]


@pytest.fixture
def plant(tmp_path):
    nights(tmp_path / "base", range(8))
    return tmp_path


def test_a_change_is_rechecked_then_raises_an_alarm_that_clears_slowly(plant):
    for day, gain in enumerate([1, 2, 1, 2, 2, 1, 1, 1, 1, 1], start=20):
        nights(plant / "new", [day], gain=gain)
        if day == 26:
            said = diagnose(plant)
            assert "back down" in said.summary and "start a new baseline" in said.summary
            assert re.search(r"is [\d,]+ days old: 2025-03-27 08:00", said.summary)
    assert "".join(diagnose(plant).table["state"].str[0]) == "nrnraaaaan"


def test_a_dead_axis_hides_nothing_and_clears_nothing(plant):
    save(plant / "new" / night(20), pump(20, unbalance=15) * [[1], [0]])
    for day in range(21, 28):
        save(plant / "new" / night(day), pump(day) * [[0], [1]])
    said = diagnose(plant, *ZONES)
    assert said.state == "danger" and "15 mm/s RMS: zone D" in said.summary
    assert list(said.table["state"][1:]) == ["not judged"] * 7


@pytest.mark.parametrize(
    ("settings", "options", "state", "words"),
    [
        ({"unbalance": 12, "rpm": 420, "seconds": 4}, ["--rpm", 420], "danger", "12 mm/s RMS"),
        ({"unbalance": 5, "rpm": 603}, ["--rpm", 603], "danger", "5.0 mm/s RMS: zone D"),
        ({"unbalance": 12, "rpm": 420, "seconds": 4}, [], "not judged", "Give the speed"),
        ({"unbalance": 3.5, "fs": 1000}, [], "alert", "at least 3.5.* zone C or worse"),
        ({"fs": 1000}, [], "normal", "10 to 500 Hz.* no zone"),
        ({"spall": 1, "fs": 10240}, ["--rpm", RPM, *BEARING], "alert", "outer race shows on x"),
        ({}, BEARING, "not judged", "bearing was not checked.*--rpm"),
        ({"fs": 1000}, ["--rpm", RPM, *BEARING], "not judged", "Sample at"),
    ],
)
def test_checks_that_need_no_baseline(tmp_path, settings, options, state, words):
    nights(tmp_path / "base", range(4), **settings)
    nights(tmp_path / "new", [20], **settings)
    said = diagnose(tmp_path, *ZONES, *options)
    assert said.state == state and re.search(words, said.summary)


def test_a_loud_minority_of_the_baseline_is_doubted_until_it_is_confirmed(plant):
    nights(plant / "base", [8, 9], "full_%Y-%m-%d", gain=3)
    nights(plant / "new", [20, 21, 22], "now_%Y-%m-%d", gain=3)
    said = diagnose(plant, "--rpm", RPM)
    assert said.state == "recheck" and "--confirm" in said.summary
    assert diagnose(plant, "--rpm", RPM, "--confirm", "FULL*").status == 0


def test_a_channel_that_works_only_now_is_not_judged(tmp_path):
    for day in range(4):
        save(tmp_path / "base" / night(day), pump(day) * [[1], [0]])
    save(tmp_path / "new" / night(20), pump(20) * [[1], [0]])
    assert diagnose(tmp_path).status == 0
    save(tmp_path / "new" / night(21), pump(21))
    assert "y works now" in diagnose(tmp_path).summary


def test_a_faster_recorder_can_raise_an_alarm_and_a_months_folder_is_no_point(plant):
    nights(plant / "new", [30], "%B/p_%Y-%m-%d", gain=2)
    nights(plant / "new", [31], "%B/p_%Y-%m-%d")
    assert diagnose(plant).status == 0
    nights(plant / "new", [32], "%B/p_%Y-%m-%d", gain=9, fs=2 * FS)
    assert diagnose(plant).status == 3


def test_an_older_unread_file_is_listed(plant):
    nights(plant / "new", [21])
    (plant / "new" / night(20)).touch()
    (plant / "new" / f"._{night(22)}").write_bytes(b"\0\5\26\7")
    said = diagnose(plant)
    assert (said.state, said.status, len(said.table)) == ("normal", 1, 2)


@pytest.mark.parametrize("spelling", ["{}/%Y-%m-%d", "{}_%Y-%m-%d"])
def test_each_point_has_its_own_baseline_and_they_are_ranked(tmp_path, spelling):
    for seed, (point, gain, now) in enumerate([("a1", 1, 1), ("b1", 0.3, 1), ("b2", 2, 2)]):
        nights(tmp_path / "base", range(4), spelling.format(point), seed, gain=gain)
        nights(tmp_path / "new", [20, 21], spelling.format(point), seed, gain=now)
    summary = diagnose(tmp_path).summary
    assert re.search(r"State alert at b1 .* to best: b1 \( alert \), \w+ \( normal", summary)


def test_a_point_with_no_new_files_or_no_baseline_is_not_judged(tmp_path):
    for seed, point in enumerate(["DE", "NDE"]):
        nights(tmp_path / "base" / point / "Healthy", range(4), seed=seed)
    nights(tmp_path / "new/de", [20])
    for new in "new", "new/de":
        assert "State not judged at NDE" in diagnose(tmp_path, new=new).summary
    nights(tmp_path / "new/NDE", [20], seed=1)
    assert diagnose(tmp_path).status == 0
    nights(tmp_path / "new/fan", [20], unbalance=9)
    assert "State not judged at fan" in diagnose(tmp_path).summary
    assert "State danger at fan" in diagnose(tmp_path, *ZONES).summary


def test_quiet_points_clear_nothing_when_a_saved_model_serves_them_all(plant):
    vk.Monitor().fit(list(map(vk.read, (plant / "base").iterdir()))).save(plant / "m")
    for point in range(7):
        gain = 2 if point == 0 else 1
        nights(plant / "new", [20, 21], f"P{point}_%Y-%m-%d_08{point}0", point + 1, gain=gain)
    assert diagnose(plant, base="m").state == "alert"


def test_counted_runs_keep_their_order_so_that_a_repair_shows(plant):
    for run in range(1, 13):
        save(plant / f"new/pump_2025-04-02_run{run}.npz", pump(run + 50, gain=2 if run < 4 else 1))
    said = diagnose(plant)
    assert said.status == 0 and said.table["file"].iloc[-1].endswith("run12.npz")


def test_each_file_may_have_its_own_speed(tmp_path):
    for folder, days in ("base", range(4)), ("new", [20]):
        for rpm in 990, 1470:
            nights(tmp_path / folder, days, f"%Y-%m-%d_{rpm}rpm", rpm, rpm=rpm)
    for options in ["names"], [1470, "--rpm", "*990*=990"]:
        said = diagnose(tmp_path, "--rpm", *options)
        assert said.status == 0 and "<td>16.5</td>" in said.page and "<td>24.5</td>" in said.page


def test_new_files_and_reports_inside_the_baseline_are_not_trained_on(tmp_path):
    nights(tmp_path / "base/normal", range(4))
    nights(tmp_path / "base/new", [20, 21], gain=2)
    (tmp_path / "base/normal/vibration-report-2025-01-01.csv").write_text("file,state\n")
    said = diagnose(tmp_path, new="base/new")
    assert list(said.table["verdict"]) == ["unknown"] * 2 and "Left out" not in said.printed


def test_the_tables_levels_are_in_the_units_of_their_headings(plant):
    nights(plant / "new", [20, 21, 22])
    said = diagnose(plant, "--units", "g")
    assert said.table["x: overall RMS (g)"][0] == pytest.approx(pump([0, 20])[0].std(), rel=1e-3)
    expected = np.linalg.norm([1, 0.3, 0.4, 0.1])
    assert said.table["x: velocity below 160 Hz (mm/s)"][0] == pytest.approx(expected, rel=0.02)
    assert "alert limit" in said.page


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full, and names of any bytes")
def test_an_alarm_survives_a_full_disk_a_poor_terminal_and_a_name_that_is_not_utf8(plant):
    save(plant / "new" / os.fsdecode("ł".encode() + b"\xe9" + night(20).encode()), pump(1, gain=9))
    assert diagnose(plant).status == 3
    (plant / "file").touch()
    command = [sys.executable, "-m", "vibkit", "diagnose", "base", "new", "--out", "file/reports"]
    settings = os.environ | {"PYTHONIOENCODING": "cp1252", "XDG_CACHE_HOME": str(plant / "file")}
    done = subprocess.run(command, cwd=plant, env=settings, capture_output=True)
    assert done.returncode == 3 and re.search(b"(?s)base: alert.*not be written", done.stdout)
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert subprocess.run(command, cwd=plant, env=settings, stdout=full).returncode == 3


def test_the_readmes_program_raises_an_alarm_at_the_danger_limit(tmp_path):
    model = vk.Diagnoser().fit([vk.Recording(pump(seed), FS) for seed in range(4)])
    for gain, state in (1, "normal"), (2.5, "recheck"), (6, "alert"):
        report = vk.save_report(model, vk.Recording(pump(9, gain=gain), FS), tmp_path / "r.html")
        assert f'<b><span class="{state}">' in report.read_text("utf-8")


@pytest.mark.needs("VIBKIT_DATA")
def test_the_bearing_that_failed_on_ims_is_blamed_and_drawn(tmp_path):
    paths = fetch_files("ims", file_table("ims"), download=False)
    for folder, some in ("base", paths[:12]), ("new", paths[-6:]):
        (tmp_path / folder).mkdir()
        for path in some:
            (tmp_path / folder / path.name).symlink_to(path)
    said = diagnose(tmp_path, "--fs", 20480, "--rpm", 2000, "--bearing", 7.09, 8.91, 8.4)
    assert said.state == "danger" and "healthy level: channel 1" in said.summary
    assert "outer race shows on channel 1." in said.summary and "Trend of channel 1" in said.page


@pytest.mark.parametrize("mishap", ["a note", "another name", "conditions", "folders", "numbers"])
def test_a_quiet_point_is_never_compared_with_a_loud_points_baseline(tmp_path, mishap):
    base = tmp_path / ("base/normal" if mishap in ("conditions", "folders") else "base")
    points = ["Point_1", "Point_2"] if mishap == "numbers" else ["MDE", "PDE"]
    for seed, (point, gain) in enumerate(zip(points, [1, 3], strict=True)):
        spelling = f"{point}/%Y-%m-%d" if mishap == "folders" else f"{point}_%Y-%m-%d"
        nights(base, range(4), spelling, seed, gain=gain)
        nights(tmp_path / "new", [20, 21], spelling, seed, gain=3)
    if mishap == "a note":
        (base / "log.txt").write_text("Greased in March.")
    if mishap == "another name":
        nights(tmp_path / "new", [19], "PDE_%Y-%m-%d again", 1, gain=3)
    assert re.search(r"State alert at (mde|point1) ", diagnose(tmp_path).summary)


@pytest.mark.parametrize(
    ("first", "second", "state"),
    [("1", "2", "alert"), ("auger", "separator", "alert"), ("2025/03", "2025/04", "normal")],
)
def test_a_folder_is_a_series_unless_it_is_a_period(plant, first, second, state):
    nights(plant / "new" / first, [20, 21], gain=2)
    nights(plant / "new" / second, range(31, 36))
    assert diagnose(plant).state == state


def test_one_points_newest_file_is_empty(plant):
    for seed, point in enumerate("AB"):
        nights(plant / "new", [20, 21], f"{point}_%Y-%m-%d", seed)
    (plant / "new" / night(21, "A_%Y-%m-%d")).write_bytes(b"")
    assert diagnose(plant).state == "not judged"


def test_a_reset_clock_counts_when_all_is_dated_before_the_baseline(plant):
    nights(plant / "new", range(6), "pump_2024-%m-%d", seed=1)
    nights(plant / "new", [0, 1], "pump_2000-01-%d", seed=2, gain=2)
    assert diagnose(plant).state == "alert"


def test_harm_counts_in_what_the_baseline_cannot_be_compared_with(tmp_path):
    nights(tmp_path / "base", range(4), seconds=4)
    nights(tmp_path / "slow", range(4), fs=160, hum=0)
    fell_off = pump(9, unbalance=15)
    fell_off[0, 2200:], fell_off[1] = 0, pump(9)[1]
    save(tmp_path / "fell off" / night(20), fell_off)
    save(tmp_path / "short" / night(20), pump(9, gain=10)[:, :2000])
    nights(tmp_path / "fast", [20], hum=15)
    assert diagnose(tmp_path, *ZONES, new="fell off").state == "danger"
    assert diagnose(tmp_path, new="short").state == "alert"
    assert diagnose(tmp_path, *ZONES, base="slow", new="fast").state == "danger"


@pytest.mark.parametrize(
    ("spelling", "rpm"),
    [
        ("%Y-%m-%d_rpm1470", "names"),
        ("%Y-%m-%d_0800_rpm_1470", "names"),
        ("1470_rpm_%Y-%m-%d", "names"),
        ("Fan_%Y-%m-%d", "fan=1470"),
    ],
)
def test_a_speed_beside_a_date(tmp_path, spelling, rpm):
    nights(tmp_path / "base", range(4), spelling)
    nights(tmp_path / "new", [20], spelling)
    said = diagnose(tmp_path, "--rpm", rpm)
    assert "<td>24.5</td>" in said.page and "2025-03-21" in said.table["time"][0]


def test_a_weekday_is_no_point(tmp_path):
    nights(tmp_path / "base", range(14), "%a_%Y-%m-%d")
    nights(tmp_path / "new", [20, 21], "%a_%Y-%m-%d", gain=1.4)
    assert diagnose(tmp_path).state == "alert"


@pytest.mark.parametrize("kind", [vk.Diagnoser, vk.Monitor])
def test_the_reports_table_says_that_a_recording_is_too_short(kind):
    model = kind().fit([vk.Recording(pump(seed), FS) for seed in range(4)])
    report = vk.Report(model, vk.Recording(pump(9)[:, :700], FS))
    assert list(report.table["data quality"]) == ["too short"]
    assert '<td class="problem">too short</td>' in report.html()


@pytest.mark.parametrize("check", ["spectrum", "bearing", "rotor"])
def test_so_it_does_when_only_one_check_needs_more(check):
    healthy = [vk.Recording(pump(seed), FS, units="g").with_speed(RPM / 60) for seed in range(4)]
    model = (vk.Diagnoser if check == "spectrum" else vk.Monitor)().fit(healthy)
    facts = {
        "bearing": {"bearing": vk.Bearing.from_orders(OUTER, 9 - OUTER)},
        "rotor": {"healthy": healthy},
    }
    short = vk.Recording(pump(9)[:, :1400], FS, units="g").with_speed(RPM / 60)  # 13 turns
    report = vk.Report(model, short, machine=vk.Machine(**facts.get(check, {})))
    assert report.point.state == "not judged"
    assert list(report.table["data quality"]) == ["too short"]


def test_a_slower_minority_is_not_called_louder_and_its_speed_clears_it(tmp_path):
    for seed, hz in enumerate([24] * 4 + [18] * 3):
        made = vk.datasets.simulate_gearbox(seed=seed, rig=vk.datasets.Gearbox(shaft_hz=hz))
        folder = tmp_path / ("base" if seed < 6 else "new")
        save(folder / night(seed, f"%Y-%m-%d_{60 * hz}rpm"), made.signals, made.fs)
    said = diagnose(tmp_path)
    assert said.state == "recheck" and "loud" not in said.printed.replace(str(tmp_path), "")
    assert re.search(r"one level \(y: .*256.* is 4.\d times .* give each .* speed", said.printed)
    assert "Not taken as healthy" not in diagnose(tmp_path, "--rpm", "names").printed


@pytest.mark.parametrize("model", ["x", 3, vk.Diagnoser, [1]])
def test_a_report_needs_a_model(tmp_path, model):
    with pytest.raises(ValueError, match="must be a trained Diagnoser or Monitor"):
        vk.save_report(model, vk.Recording(pump(0), FS), tmp_path / "r.html")
