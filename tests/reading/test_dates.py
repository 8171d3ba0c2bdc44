from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vibkit as vk
from vibkit.reading.timeline import natural_key, timeline
from vibkit.recording import UTCTime, as_time

MORNING = datetime(2026, 3, 1, 8, 0)


def when(*names, known=None, **settings):
    return timeline(names, known or [None] * len(names), **settings)


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("2004.02.12.10.32.39", datetime(2004, 2, 12, 10, 32, 39)),
        ("pump_2026-03-01_0800.csv", MORNING),
        ("pump 7 20260301T080000Z.wav", MORNING),
        ("2026-03-01T10:00:00.250+02:00", MORNING),
        ("p_2026-03-01T0300-0500.csv", MORNING),
        ("p_2026-03-01_0800-0900.csv", MORNING),
        ("20260301080000.txt", MORNING),
        ("2026-03-01/08-00-00.csv", MORNING),
        ("2026-03-01/pump_8-00AM.csv", MORNING),
        ("export 2026-05-09 1200/pump_2026-03-01_8h.csv", MORNING),
        ("fan 2026-3-1 8.00.csv", MORNING),
        ("Fan 1 MAR 2026 08h00", MORNING),
        ("March 1, 2026 at 8.00 PM", datetime(2026, 3, 1, 20)),
        ("25.03.2026 08-00", datetime(2026, 3, 25, 8)),
        ("03-25-2026", datetime(2026, 3, 25)),
        ("2026-03-01_run2.csv", datetime(2026, 3, 1)),
        ("2026-03-01_1480rpm.csv", datetime(2026, 3, 1)),
        ("2026-03-01_1200rpm.csv", datetime(2026, 3, 1)),
        ("P_1_2_2026-03-01", datetime(2026, 3, 1)),
        ("P_11_12_2026-03-01_08-00", MORNING),
        ("P_11_12_2026-03-01-08-00", MORNING),
        ("fan 1 2 2026-03-01", datetime(2026, 3, 1)),
        ("sep_1_2026-03-01", datetime(2026, 3, 1)),
        ("25-03-2026_decanter_1_0800", datetime(2026, 3, 25)),
        ("25.03.2026_sep_1_0800", datetime(2026, 3, 25)),
        ("25-03-2026_1_2_0800", datetime(2026, 3, 25)),
        ("25_03_2026_separator_1_0800", datetime(2026, 3, 25)),
        ("25_03_2026-08-15-00", datetime(2026, 3, 25, 8, 15)),
        ("3_25_2026_08_15", datetime(2026, 3, 25, 8, 15)),
        ("pump-12-2026_03_01_0800", MORNING),
        ("1 Sept 2026", datetime(2026, 9, 1)),
        ("run 12 at 1800 rpm", None),
        ("2026-13-45", None),
    ],
)
def test_a_time_in_a_name(name, time):
    assert when(name)[0].time == time


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2025, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d-%m-%Y", "%d_%m_%Y", "%d.%m.%Y", "%d %b %Y"]),
    st.sampled_from(["_%H-%M-%S", "_%H_%M_%S", "T%H%M%S", " %I.%M.%S %p", "/x_%H-%M-%S"]),
)
def test_what_strftime_writes_is_read_back(time, day, clock):
    [found] = when(f"pump_{time.strftime(day + clock)}.csv", day_first=True)
    assert found.time == time.replace(microsecond=0)


def test_day_against_month_is_in_doubt_unless_another_name_or_the_user_settles_it():
    [found] = when("01-03-2026")
    assert (found.earliest.month, found.latest.month) == (1, 3) and "day_first" in found.doubt
    assert when("01-03-2026", day_first=True)[0].time.month == 3
    assert when("01-03-2026", day_first=False)[0].time.month == 1
    assert when("01-03-2026", "13-03-2026")[0].time.month == 3


@pytest.mark.parametrize("odd", ["1970-01-01", "2000-01-01", "2025-01-01", "2099-01-01", "x"])
def test_a_reset_clock_or_one_in_the_future_gives_no_place_in_time(odd):
    first, *others = when(odd, "2026-03-01", "2026-03-02", since=datetime(2026, 1, 1))
    assert (first.earliest, first.latest) == (datetime.min, datetime.max)
    assert first.doubt and not any(each.doubt for each in others)


def test_utc_beside_local_times_gives_way_to_the_name_or_is_in_doubt():
    utc = as_time("2026-03-01T08:00Z")
    named, bare, _ = when("2026-03-01_1700.tdms", "a", "2026-03-01_1200", known=[utc, utc, None])
    assert (named.time.hour, bare.latest - bare.earliest) == (17, timedelta(hours=28))
    assert not any(each.doubt for each in when("a", "b", known=[utc, utc]))


def test_a_year_that_fits_two_dates_is_in_doubt_if_the_numbers_before_it_vary():
    assert all(each.doubt for each in when("31_01_2026-08-05", "01_02_2026-08-05"))
    assert when("31_01_2026-08-00", "01_02_2026-01-05")[1].doubt
    assert not any(each.doubt for each in when("P_01_02_2026-08-05", "P_01_02_2026-08-06"))
    assert not any(each.doubt for each in when("P_1_2_2026-08-05", "P_1_3_2026-08-06"))


@pytest.mark.parametrize(
    "name",
    ["P_1_2_2026_03_01.csv", "P-1-1-2026-03-01", "P_11_12_2026_03_01_08_00"],
)
def test_a_year_that_may_end_a_date_or_start_one_gives_no_place_in_time(name):
    found, *_ = when(name, "P_2026_03_02.csv", "25.03.2026.csv")
    assert (found.earliest, found.latest) == (datetime.min, datetime.max)
    assert "two dates" in found.doubt


def test_a_namesake_that_fits_one_date_settles_where_the_year_stands():
    first, _ = when("pump_01_03_2026_08_15", "pump_25_03_2026_14_15")
    assert (first.time, first.doubt) == (datetime(2026, 3, 1, 8, 15), "")
    assert not when("25-03-2026_08_15")[0].doubt


@pytest.mark.parametrize(
    ("spelling", "days", "day_first"),
    [("%d_%m_%Y", [1, 2, 13], None), ("%d_%m_%Y", [1, 2], True), ("%d_%b_%Y", [1, 2], None)],
)
def test_a_series_at_one_time_of_day_keeps_its_order(spelling, days, day_first):
    times = [datetime(2026, 3, day, 8, 15) for day in days]
    found = when(*(time.strftime(f"pump_{spelling}_%H_%M") for time in times), day_first=day_first)
    assert [(each.time, each.doubt) for each in found] == [(time, "") for time in times]


def test_run_10_comes_after_run_9():
    assert sorted(["Run10", "run9", "run1"], key=natural_key) == ["run1", "run9", "Run10"]


@pytest.mark.parametrize(
    ("name", "header", "stamp", "time"),
    [
        ("a.csv", "", "2026-03-01T08:00:00.{:03}", MORNING),
        ("a.csv", "Date,2026/03/01\nTime,08:00:00\n", "0.{:03}", MORNING),
        ("a.csv", "Start time: 01/03/2026 08:00\n", "0.{:03}", "01/03/2026 08:00"),
        ("2026-03-01.csv", "", "2026-03-01T08:00:00.{:03}", MORNING),
        ("2026-05-09.csv", "", "2000-01-01T08:00:00.{:03}", None),  # the name will be used
        ("2026-03-01_0800.csv", "Date,2026/03/01\n", "0.{:03}", None),  # the name says more
        ("a.csv", "", "1970-01-01T08:00:00.{:03}", None),
        ("a.csv", "Calibration date: 2020-01-01\n", "0.{:03}", None),
    ],
)
def test_a_time_in_a_file(tmp_path, name, header, stamp, time):
    rows = "".join(f"{stamp.format(n)},{np.sin(n):.3f}\n" for n in range(200))
    (tmp_path / name).write_text(f"{header}time (s),x (g)\n{rows}")
    assert vk.read(tmp_path / name).recorded_at == time


@pytest.mark.parametrize("mark", ["Z", " Z", " UTC", "GMT"])
def test_stamps_that_are_marked_as_utc(tmp_path, mark):
    rows = "".join(f"2026-03-01 08:00:00.{n:03}{mark},{np.sin(n):.3f}\n" for n in range(200))
    (tmp_path / "a.csv").write_text(f"time,x (g)\n{rows}")
    time = vk.read(tmp_path / "a.csv").recorded_at
    assert time == MORNING and isinstance(time, UTCTime)
