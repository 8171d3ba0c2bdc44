"""Text as people and instruments write it: the right samples and rate, or a question."""

import tracemalloc
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import vibkit as vk

N = 400
X, Y = np.random.default_rng(0).normal(size=(2, N)).round(4)
STEPS = np.arange(N)


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, encoding="utf-8", **options):
        (tmp_path / "file.csv").write_bytes(text.encode(encoding))
        return vk.read(tmp_path / "file.csv", **options)

    return write_and_read


def rows(*columns, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def clock(pattern, start="2024-02-01 10:00:00"):
    times = [datetime.fromisoformat(start) + timedelta(milliseconds=5 * int(n)) for n in STEPS]
    return [
        time.strftime(pattern.replace("%3", f"{time.microsecond // 1000:03}")) for time in times
    ]


def assert_right(recording, gaps=()):
    np.testing.assert_allclose(recording.signals, [X, Y], atol=1e-12)
    assert recording.fs == pytest.approx(200, rel=1e-4)
    assert recording.gaps == gaps


T = STEPS / 200
BODY = rows(T, X, Y)


@given(
    st.sampled_from(
        [
            (",", "."),
            (";", ","),
            (";", "."),
            ("\t", ","),
            ("\t", "."),
            ("|", "."),
            ("  ", ","),
            (", ", "."),
        ]
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.sampled_from(["", "Pump 3\n\n", "# Gerät: 7, 01/02/2024\n# 12\n"]),
    st.booleans(),
)
@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_dialect_reads_the_same(read, marks, encoding, newline, title, has_unit_row):
    separator, decimal = marks
    header = (
        [["Time", "x", "y"], ["s", "m/s²", "m/s²"]]
        if has_unit_row
        else [["Time (s)", "x (m/s²)", "y (m/s²)"]]
    )
    table = "".join(separator.join(row) + "\n" for row in header) + rows(
        T, X, Y, separator=separator
    )
    recording = read((title + table.replace(".", decimal)).replace("\n", newline), encoding)
    assert_right(recording)
    assert recording.units == ("m/s²", "m/s²")


LOADS = {
    "milliseconds": "t [ms],x,y\n" + rows(5 * STEPS, X, Y),
    "unit in the name": "TIME_US,x,y\n" + rows(5000 * STEPS + 123456, X, Y),
    "micro sign": "t/µs,x,y\n" + rows(5000 * STEPS, X, Y),
    "millis": "millis,x,y\n" + rows(5 * STEPS, X, Y),
    "epoch seconds": "timestamp,x,y\n" + rows(1.7e9 + T, X, Y),
    "epoch milliseconds, no header": rows(1_700_000_000_000 + 5 * STEPS, X, Y),
    "time last": "x,y,Time (s)\n" + rows(X, Y, T),
    "row numbers too": ",Time (s),x,y\n" + rows(STEPS, T, X, Y),
    "ISO dates": "when,x,y\n" + rows(clock("%Y-%m-%dT%H:%M:%S.%fZ"), X, Y),
    "day first, over midnight": "t,x,y\n"
    + rows(clock("%d/%m/%Y %H:%M:%S.%3", "2024-02-01 23:59:59"), X, Y),
    "twelve-hour clock": "t,x,y\n"
    + rows(clock("%m/%d/%y %I:%M:%S.%3 %p", "2024-02-01 12:59:59"), X, Y),
    "month name": "t;x;y\n" + rows(clock("%d %b %Y %H:%M:%S,%3"), X, Y, separator=";"),
    "date apart": "Date Time x y\n" + rows(clock("%d.%m.%Y %H:%M:%S.%f"), X, Y, separator=" "),
    "colon before milliseconds": rows(clock("%H:%M:%S:%3"), X, Y),
    "rate in the header": "Sampling rate: 0.2 kHz\nx,y\n" + rows(X, Y),
    "rate as a cell": "Sample Rate (Hz),200\n\nx,y\n" + rows(X, Y),
    "rate in a comment": "# fs=200 Hz, range=2 g\n" + rows(X, Y),
    "step in the header": "dt = 5 ms\nn,x,y\n" + rows(STEPS, X, Y),
    "footer": "Time (s),x,y\n" + BODY + "\nEnd of data\n",
    "summary rows": "Time (s),x,y\n" + BODY + ",,\nMean,0.1,0.2\n",
    "last line cut off": "Time (s),x,y\n" + BODY + "2.0,0.1",
    "trailing separators": "Time (s),x,y,\n" + BODY.replace("\n", ",\n"),
    "empty rows": "Time (s),x,y\n,,\n" + BODY.replace("\n", "\n,,\n", 30),
    "repeated header": "Time (s),x,y\n" + BODY.replace("\n1.0,", "\nTime (s),x,y\n1.0,"),
    "quoted decimal commas": '"Time (s)","x","y"\n'
    + rows(*([f'"{v}"'.replace(".", ",") for v in c] for c in (T, X, Y))),
    "thousands": "t (us);x;y\n" + rows([f"{5000 * n:,}" for n in STEPS], X, Y, separator=";"),
    "minus sign": "Time (s),x,y\n" + BODY.replace("-", "−"),
    "text column": "Time (s),state,x,y\n" + rows(T, ["on"] * N, X, Y),
    "a temperature": "Time (s),x (g),y (g),T (°C)\n" + rows(T, X, Y, 20 + STEPS % 2),
    "wrapping counter": "Time (s),pkt,x,y\n" + rows(T, STEPS % 64, X, Y),
    "names with spaces": "Time (s) x (g) y (g)\n" + rows(T, X, Y, separator=" "),
    "a signal named after time": "time_s,DE_time,T\n" + BODY,
    "a title cell in the header": ";Rate, 200,Hz\n;Headers, time (s),x,y\n" + BODY,
    "no heading for row numbers": "t (s)\tx\ty\n" + rows(STEPS + 1, T, X, Y, separator="\t"),
    "notes below the units": "Time,x,y\ns,g,g\nnone,low pass,low pass\n" + BODY,
    "labelled values": "Ready\n"
    + rows(*([f"{n}: {v}" for v in c] for n, c in [("t_s", T), ("X", X), ("Y", Y)])),
    "a serial monitor's stamps": rows(
        [f"{t} -> {x}" for t, x in zip(clock("%H:%M:%S.%3"), X, strict=True)], Y
    ),
    "stray quotes": "t (s),x,y\n"
    + BODY.replace("\n0.5,", ',"a\n0.5,').replace("\n0.9,", ',"b\n0.9,'),
    "a late stamp": "t (s),x,y\n" + rows(T + 0.004 * (STEPS == 99), X, Y),
    "separator hint": "sep=;\nTime (s);x;y\n" + rows(T, X, Y, separator=";"),
}


@pytest.mark.parametrize("text", LOADS.values(), ids=LOADS)
def test_loads_with_no_argument(read, text):
    assert_right(read(text))


QUESTIONS = {
    "no header": (rows(X, Y), {"fs": 200}),
    "numbered columns": (",0,1\n" + rows(STEPS, X, Y), {"fs": 200}),
    "a header of 0 and 1": ("0,1\n" + rows(X, Y), {"fs": 200}),
    "header against bare stamps": ("fs = 250 Hz\ntime,x,y\n" + BODY, {"time_unit": "s"}),
    "row numbers": (rows(STEPS + 1, X, Y), {"fs": 200}),
    "time with no unit": ("time,x,y\n" + BODY, {"time_unit": "s"}),
    "unnamed time": (rows(5 * STEPS, X, Y), {"time_unit": "ms"}),
    "split clock": (
        rows([9] * N, [5] * N, STEPS // 200, STEPS % 200 * 5, X, Y),
        {"time_unit": "ms"},
    ),
    "a rate that may be in kHz": ("Sample rate: 0.2\nx,y\n" + rows(X, Y), {"fs": 200}),
    "header against stamps": ("Sample rate: 200 Hz\nt (s),x,y\n" + rows(2 * T, X, Y), {"fs": 200}),
    "stamps in bursts": (
        "t (s),x,y\n" + rows(STEPS // 20 * 0.1 + STEPS % 20 * 1e-4, X, Y),
        {"fs": 200},
    ),
    "stamps too coarse": ("t,x,y\n" + rows(clock("%H:%M:%S"), X, Y), {"fs": 200}),
    "a shorter column": (
        "t (s),x,y,z\n" + rows(T, X, Y, [*X[:90], *[""] * 310]),
        {"channels": ["x", "y"]},
    ),
}


@pytest.mark.parametrize(("text", "answer"), QUESTIONS.values(), ids=QUESTIONS)
def test_asks_and_then_loads(read, text, answer):
    with pytest.raises(ValueError, match=f"{next(iter(answer))}="):
        read(text)
    assert_right(read(text, **answer))


@given(st.floats(30, 9000), st.sampled_from([0, 0.15]))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
def test_rounded_or_jittery_stamps_give_the_rate_and_no_gap(read, fs, jitter):
    steps = np.arange(3000) + np.random.default_rng(1).uniform(-jitter, jitter, 3000)
    recording = read(
        "t (ms),x\n" + rows(np.round(1000 * steps / fs).astype(int) + 7, np.resize(X, 3000))
    )
    assert recording.fs == pytest.approx(fs, rel=2e-3)
    assert recording.gaps == ()


@pytest.mark.parametrize("lost", [1, 3, 5000])
def test_a_real_gap_is_marked_and_leaves_the_rate_alone(read, lost):
    steps = STEPS + lost * (STEPS >= 150)
    assert_right(read("t (s),x,y\n" + rows(steps / 200, X, Y)), gaps=(150,))
    assert_right(read("sample,x,y\n" + rows(steps, X, Y), fs=200), gaps=(150,))


@pytest.mark.parametrize("bad", ["", "NaN", "ERR"])
def test_a_missing_value_is_a_gap(read, bad):
    recording = read("t (s),x,y\n" + rows(T, [*X[:99], bad, *X[100:]], Y))
    assert (recording.gaps, recording.n_samples) == ((99,), N - 1)
    assert recording.fs == pytest.approx(200)


@pytest.mark.parametrize("lost", ["", '""', "NaN", "ERR"])
def test_a_lost_line_of_a_single_column_is_a_gap_and_many_are_refused(read, lost):
    recording = read(rows([*X[:99], lost, *X[99:]]), fs=200)
    assert (recording.gaps, recording.n_samples) == ((99,), N) and recording.notes
    with pytest.raises(ValueError, match="Correct or delete"):
        read(rows([lost if n % 7 in (4, 6) else x for n, x in enumerate(X)]), fs=200)


def test_a_second_run_appended_to_the_file_is_a_gap(read):
    assert_right(read("t (s),x,y\n" + rows(STEPS % 250 / 200, X, Y)), gaps=(250,))


def test_three_digits_after_a_mark_are_not_taken_for_thousands(read):
    values = [f"{9.8 + x / 9:.3f}" for x in X]
    text = ("t (s);z\n" + rows([f"{12 + t:.3f}" for t in T], values, separator=";")).replace(
        ".", ","
    )
    assert (read(text).fs, list(read(text).signals[0])) == (
        pytest.approx(200),
        list(map(float, values)),
    )
    counts = np.round(400 + 50 * np.array([X, Y])).astype(int)
    np.testing.assert_array_equal(read(rows(*counts, separator=" "), fs=9).signals, counts)
    grouped = "t (ms);z\n" + rows(
        [f"{5 * n:,}".replace(",", ".") for n in STEPS], counts[0], separator=";"
    )
    with pytest.raises(ValueError, match="decimal="):
        read(grouped)
    assert read(grouped, decimal=",").fs == pytest.approx(200)


@pytest.mark.parametrize(("fs", "tick"), [(952, 0.001), (800, 0.001), (400, 1)])
def test_a_gap_among_rounded_stamps(read, fs, tick):
    steps = np.arange(8000) + round(1.5 * fs) * (np.arange(8000) >= 5000)
    stamps = np.round(np.floor(steps / fs / tick) * tick, 3)
    recording = read("t (s),x\n" + rows(stamps, np.resize(X, 8000)))
    assert recording.fs == pytest.approx(fs, rel=1e-3)
    assert (
        recording.gaps == (5000,)
        if tick < 1
        else min(recording.gaps) <= 5000 <= max(recording.gaps)
    )


def test_a_slow_smooth_wave_is_no_time_column(read):
    wave = np.sin(np.arange(40_000) / 4000).round(8)
    assert read(rows(wave, np.resize(X, 40_000)), fs=9).signals.shape == (2, 40_000)


def test_a_lone_comma(read):
    np.testing.assert_allclose(read(rows(X).replace(".", ","), fs=1).signals[0], X)
    counts = rows(STEPS % 7 + 1, STEPS % 5 + 11)
    with pytest.raises(ValueError, match="decimal="):
        read(counts, fs=1)
    assert read(counts, fs=1, decimal=".").signals.shape == (2, N)


def test_lvm_with_a_header_before_each_segment(read):
    segment = (
        "\t\nChannels\t2\t\nSamples\t200\t200\nDate\t2024/01/02\t2024/01/02\nY_Unit_Label\tg\tV\n"
        "X_Dimension\tTime\tTime\nX0\t0.0\t0.0\nDelta_X\t0.005\t0.005\n***End_of_Header***\n"
        "X_Value\tx\ty\tComment\n"
    )
    halves = [
        rows([""] * 200, X[part], Y[part], separator="\t") for part in (slice(200), slice(200, N))
    ]
    recording = read("LabVIEW Measurement\t\n" + segment + halves[0] + segment + halves[1])
    assert_right(recording, gaps=(200,))
    assert (recording.channels, recording.units) == (("x", "y"), ("g", "V"))


def test_channels_and_units_select_and_name(read):
    text = "Time (s),Acc X (g),Acc Y (g)\n" + BODY
    assert read(text, channels=["acc y", 1]).channels == ("Acc Y (g)", "Acc X (g)")
    named = read(rows(X, Y), fs=200, channels=["a", "b"], units="g")
    assert (named.channels, named.units) == (("a", "b"), ("g", "g"))
    assert read("Simulated: yes\n" + text).simulated
    assert not read(text).simulated


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Frequency (Hz),Amplitude\n" + rows(STEPS / 2, abs(X)), {"fs": 9}, "spectrum, not a wave"),
        ("FREQ;PSD\n" + rows(STEPS, abs(X), separator=";"), {"fs": 9}, "spectrum, not a wave"),
        ("t (s),x,y\n" + BODY, {"fs": 100}, "own sampling rate is 200"),
        ("t (s),x (V)\n" + rows(T, X), {"units": "g"}, "converts nothing"),
        ("t (s),x,y\n" + BODY, {"channels": "z"}, "no column 'z'"),
        ("t (s),x,y\n" + BODY, {"channels": "t"}, "not a signal"),
        ("t (s),x,y\n" + rows(T[::-1], X, Y), {}, "do not rise"),
        ("t (s),x,y\n" + rows(np.maximum(T, 1.4 * T - 0.4), X, Y), {}, "rate changes"),
        ("t (s),x,y\n" + BODY.replace(".", ","), {}, "both its separator and its decimal"),
        ("t (s),sensor,x\n" + rows(T, ["acc", "gyro"] * 200, X), {}, "several sensors"),
        (",".join(map(str, X)) * 9, {"fs": 9}, "one row per sample"),
        ("t (s),x\n" + rows(T, [f"{x} g" for x in X]), {}, "text attached"),
        ("t (s)\n" + rows(T), {}, "no column of samples"),
        ("Time (s),x\n", {}, "no column of numbers"),
        ("Dear all,\nthe pump is fine.\n", {}, "no column of numbers"),
        ("", {}, "empty"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(read, text, options, words):
    with pytest.raises(ValueError, match=f"file.csv.*{words}"):
        read(text, **options)


def test_blanks_that_first_appear_late_in_a_long_file_are_gaps(read):
    x, y = np.tile(X, 40), np.tile(Y, 40)
    late = " , \n" + rows(x[-3:], y[-3:], separator=", ") + " ,  \n" + rows(X, Y)
    recording = read("x,y\n" + rows(x[:-3], y[:-3]) + late, fs=200)
    np.testing.assert_allclose(recording.signals, [[*x, *X], [*y, *Y]], atol=1e-12)
    assert recording.gaps == (15_997, 16_000)


@pytest.mark.parametrize("fs", [120, 400, 917, 1000, 1660, 3200])
@pytest.mark.parametrize("longest", [4, 16])
def test_samples_stamped_on_arrival_have_no_gap_but_a_real_one(read, fs, longest):
    polls = np.cumsum(np.random.default_rng(fs).integers(1, longest + 1, 30_000))
    for lost, gaps in (0, 0), (fs // 4, 1):
        taken = (np.arange(4000) + lost * (np.arange(4000) >= 2500)) * 1000 / fs
        stamps = polls[np.searchsorted(polls, taken)]
        recording = read("t (ms),x\n" + rows(stamps, np.resize(X, 4000)))
        assert recording.fs == pytest.approx(fs, rel=2e-3)
        assert recording.gaps == (2500,) * gaps


def test_a_stall_that_is_made_up_is_no_gap(read):
    stamps = np.where((STEPS > 100) & (STEPS < 140), 0.7 - 1e-5 * (140 - STEPS), T)
    assert_right(read("t (s),x,y\n" + rows(stamps, X, Y)))


@pytest.mark.parametrize(
    "header",
    [
        "Start Time 17:33:00\nStart Date 22/03/2026\nDownload Time 09:01:58\nSaved 25/03/2026",
        "Export date,25.03.2026\nExport time,09:01\nDate,22.03.2026\nTime,17:33",
        "Date: 2026-03-25 09:01\nStart date: 2026-03-22\nEnd time: 18:00\nStart time: 5:33 PM",
        "Date: 22 Mar 2026, Time (hh:mm:ss): 17:33:00.25",
        "Period (hh:mm:ss) 00:00:00\nRecorded at March 22, 2026 17:33",
        "Date\t2026/03/22\t2026/03/22\nTime\t17:33:00,72\t17:33:00,72",
        "Date: Sunday, 22 March 2026\nTime: 17.33.00",
        "Date and time: 2026-03-22 17:33",
        "Logging start date,2026-03-22\nLogging start time,17:33",
        "# start_time=2026-03-22T17:33:00",
        "Recording time: 00:10:00\nDate: 2026-03-22\nTime: 17:33",
    ],
)
def test_the_start_date_is_paired_with_the_start_time(read, header):
    assert read(f"{header}\nt (s),x,y\n{BODY}").recorded_at == datetime(2026, 3, 22, 17, 33)


def test_a_start_date_takes_no_other_time(read):
    text = "Start Date 22/03/2026\nDownload Time 09:01:58\nt (s),x,y\n" + BODY
    assert read(text).recorded_at is None


@pytest.mark.parametrize(
    "settings",
    [
        "Volts/Unit,1,1",
        "On/Off,ON,OFF\nVolts/Unit,1,10\nData",
        "Volts/Unit,0.1,0.1\nCoupling,AC,DC",
        "Sensitivity,100 mV/g,10 mV/g",
        ",Volts/Unit,Volts/Unit",
        "Serial,LW12,LW13\nRange,16 g,16 g\nTime and data",
    ],
)
def test_a_row_of_settings_is_not_the_names(read, settings):
    for body, options in (BODY, {"time_unit": "s"}), (rows(X, Y), {"fs": 200}):
        recording = read(f"Legend,motor,pump\n{settings}\n{body}", **options)
        assert_right(recording)
        assert recording.channels == ("motor", "pump")


def test_a_serial_monitors_text_is_not_held_in_memory_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("vibkit.reading.text.HEAD_BYTES", 5000)
    monkeypatch.setattr("vibkit.reading.text.BLOCK_LETTERS", 20_000)
    text = rows([f"X: {x}" for x in X], [f" Y: {y}" for y in Y]) * 50
    (tmp_path / "log.txt").write_text(text)
    tracemalloc.start()
    recording = vk.read(tmp_path / "log.txt", fs=200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(recording.signals, np.tile([X, Y], 50))
    assert peak < 4 * len(text)


@pytest.mark.parametrize(
    ("header", "first", "name", "unit"),
    [
        ("x-axis,1\nsecond,Volt", STEPS / 1000, "channel 1", "Volt"),
        ("ms,g", STEPS, "channel 1", "g"),
        ("X,CH1,Start,Increment\nSequence,Volt,0,1e-03", STEPS, "CH1", "Volt"),
        ("Stamp,Accel_X\nms,m/(s^2)", STEPS, "Accel_X", "m/(s^2)"),
        ("Device,Scope\ntime (ms),v", STEPS, "v", ""),
    ],
)
def test_a_row_of_units_names_no_channel(read, header, first, name, unit):
    recording = read(f"{header}\n{rows(first, X)}")
    assert (recording.channels, recording.units) == ((name,), (unit,))
    assert recording.fs == pytest.approx(1000) and np.array_equal(recording.signals[0], X)
