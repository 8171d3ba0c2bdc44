"""Defect frequencies, tachometers, orders, envelopes and velocity, against closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

import vibkit as vk

FS = 8000
TIME = np.arange(4 * FS) / FS
ANGLE = 20 * TIME + 1.25 * TIME**2 - 0.3  # in turns: a run-up from 20 to 30 Hz
TURNS = np.interp(np.arange(100), ANGLE, TIME)


def wave(cycles, size=1):
    return size * np.sin(2 * np.pi * cycles)


def test_bearing_and_gear_frequencies():
    orders = vk.datasets.CWRU_BEARING.frequencies()
    found = [orders[name] for name in ("outer", "inner", "ball")]
    assert found == pytest.approx([3.585, 5.415, 4.713], abs=1e-3)
    assert vk.GearPair(32, 96).frequencies(30) == {"input": 30, "output": 10, "mesh": 960}


@given(st.integers(5, 40), st.floats(0.05, 0.4), st.floats(0, 45), st.sampled_from([1, 0.5]))
def test_catalogue_orders_give_the_same_bearing(balls, size, degrees, spins):
    orders = vk.Bearing(balls, size, 1, degrees).frequencies()
    bearing = vk.Bearing.from_orders(orders["outer"], orders["inner"], spins * orders["ball"])
    assert bearing.balls == balls
    assert bearing.frequencies() == pytest.approx(orders)


def test_rounded_catalogue_orders_are_kept_as_given():
    hz = vk.Bearing.from_orders(outer=3.6, inner=5.43, ball=4.7).frequencies(10)
    assert hz == pytest.approx({"outer": 36, "inner": 54.3, "ball": 47, "cage": 4}, rel=0.004)
    assert (hz["outer"], hz["inner"], hz["ball"]) == pytest.approx((36, 54.3, 47))


@given(st.integers(1, 12), st.floats(0.1, 0.8), st.floats(-50, 50), st.floats(0.01, 100))
def test_turns_from_a_noisy_pulse_train(pulses, duty, offset, size):
    noise = np.random.default_rng(0).normal(0, 0.03, len(TIME))
    tacho = offset + size * (((ANGLE * pulses) % 1 < duty) + noise)
    turns = vk.shaft_turns(tacho, FS, pulses)
    angles = np.interp(turns, TIME, ANGLE)
    np.testing.assert_allclose(np.diff(angles), 1, atol=0.005)
    assert len(turns) >= 99


@pytest.mark.parametrize("pulses", [1, 3])
@pytest.mark.parametrize("duty", [0.15, 0.5, 0.8])
@pytest.mark.parametrize("spoiler", ["rising echo", "both echoes", "tall pulse", "all"])
def test_echoes_and_a_tall_pulse_cost_no_turn(pulses, duty, spoiler):
    phase = (ANGLE * pulses) % 1
    clean = (phase < duty).astype(float)
    tacho = clean.copy()
    if spoiler != "tall pulse":
        tacho[(phase > 0.03) & (phase < 0.06)] = 0
    if spoiler in ("both echoes", "all"):
        tacho[(phase > duty + 0.03) & (phase < duty + 0.06)] = 1
    if spoiler in ("tall pulse", "all"):
        tacho[np.floor(ANGLE * pulses) == 40] *= 8
    np.testing.assert_allclose(
        vk.shaft_turns(tacho, FS, pulses), vk.shaft_turns(clean, FS, pulses), atol=1 / FS
    )


def test_a_missed_pulse_costs_no_turn():
    tacho = (ANGLE * 4) % 1 < 0.3
    gapped = tacho & ~((ANGLE > 50.2) & (ANGLE < 50.4))
    np.testing.assert_allclose(
        vk.shaft_turns(gapped, FS, 4), vk.shaft_turns(tacho, FS, 4), atol=1e-4
    )


@given(st.integers(1, 100))
def test_an_order_reads_true_through_a_run_up(order):
    orders, amplitude = vk.order_spectrum(9.81 + wave(order * ANGLE, 2), FS, TURNS)
    assert orders[amplitude.argmax()] == order
    assert amplitude.max() == pytest.approx(2, rel=0.015)


def test_orders_above_the_highest_wanted_do_not_alias():
    assert vk.order_spectrum(wave(14 * ANGLE) + wave(33 * ANGLE), FS, TURNS, 10)[1].max() < 0.01


def test_synchronous_averaging_keeps_one_shaft():
    x = wave(3 * ANGLE) + wave(2 * ANGLE * 23 / 37, 0.5)
    degrees, average = vk.synchronous_average(x, FS, TURNS)
    np.testing.assert_allclose(average, wave(3 * degrees / 360), atol=0.02)
    degrees, average = vk.synchronous_average(x, FS, TURNS, ratio=23 / 37)
    np.testing.assert_allclose(average, wave(2 * degrees / 360, 0.5), atol=0.04)


def test_the_envelope_is_hilberts_and_its_spectrum_reads_the_modulation():
    ringing = (1 + wave(37 * TIME, 0.4)) * wave(2500 * TIME, 3)
    x = ringing + wave(100 * TIME, 20)
    np.testing.assert_allclose(vk.envelope(x, FS, (2000, 3000)), abs(signal.hilbert(ringing)), 1e-6)
    hz, amplitude = vk.envelope_spectrum(x, FS, (2000, 3000))
    assert amplitude[np.isin(hz, [0, 37])] == pytest.approx([3, 1.2])


@pytest.mark.parametrize("ring_hz", [1300, 2200, 3400])
def test_the_band_follows_the_impacts_and_not_a_stray_knock(ring_hz):
    decay = np.exp(-600 * TIME[:200])
    x = np.convolve(np.arange(len(TIME)) % 197 == 0, decay * wave(ring_hz * TIME[:200], 8), "same")
    x += np.random.default_rng(0).normal(size=len(x)) + wave(300 * TIME, 10)
    x[9000:9200] += decay**0.3 * wave(500 * TIME[:200], 60)
    low, high = vk.impulsive_band(x, FS)
    assert low < ring_hz < high
    hz, amplitude = vk.envelope_spectrum(x, FS)
    assert amplitude[np.abs(hz - FS / 197) < 0.3].max() > 10 * np.median(amplitude)


@given(st.floats(15, 900), st.sampled_from([("g", 9806.65), ("m/s²", 1000), ("m/s^2", 1000)]))
def test_velocity_of_a_sine(hz, unit):
    expected = unit[1] * 0.1 / (2 * np.pi * hz) / np.sqrt(2)
    x = 1 + wave(hz * TIME, 0.1) + wave(2000 * TIME)
    assert vk.velocity_rms(x, FS, unit[0]) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: vk.Bearing(9, 1.5, 0.3), "swapped"),
        (lambda: vk.Bearing.from_orders(outer=5.4, inner=3.6), "swapped"),
        (lambda: vk.Bearing.from_orders(outer=107.3, inner=162.1), "in Hz"),
        (lambda: vk.Bearing.from_orders(outer=3.585, inner=4.713), "number of balls"),
        (lambda: vk.Bearing.from_orders(outer=3.585, inner=5.415, ball=141), "at most"),
        (lambda: vk.shaft_turns(np.zeros(99), FS, 1), "0 pulse"),
        (lambda: vk.shaft_turns(np.random.default_rng(0).normal(size=9999), FS, 1), "irregular"),
        (lambda: vk.order_spectrum(TIME, FS, TURNS * 1000), "in seconds"),
        (lambda: vk.order_spectrum(TIME, FS, None), "with_speed"),
        (lambda: vk.order_spectrum(TIME, FS, TURNS, 500), "at most"),
        (lambda: vk.envelope(TIME, FS, (3000, 5000)), "0 to 4000"),
        (lambda: vk.velocity_rms(TIME, FS, "V"), "Convert volts"),
        (lambda: vk.velocity_rms(TIME, 400), "up to 200 Hz"),
    ],
)
def test_bad_input_says_what_to_change(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()
