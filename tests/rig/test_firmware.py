import numpy as np
import pytest

from tests.support import uno


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    return uno.build_firmware(tmp_path_factory.mktemp("firmware"))


@pytest.mark.parametrize(
    ("bpm", "height"), [(50, 150), (72, 30), (97, 400), (125, 150), (151, 60), (180, 150)]
)
def test_rate_is_within_2_bpm_from_50_to_180(firmware, bpm, height):
    beats_s = np.arange(0.5, 13, 60 / bpm)
    lines = uno.run_firmware(firmware, uno.generate_pulse_wave(beats_s, 12, height=height, seed=bpm))
    assert uno.list_values(lines, "hr", from_s=9) == pytest.approx([bpm] * 15, abs=2)


def test_rr_intervals_match_the_beats_and_lines_have_device_timestamps(firmware):
    intervals_s = 0.8 + 0.06 * np.sin(np.arange(18))
    beats_s = np.cumsum(intervals_s)
    lines = uno.run_firmware(firmware, uno.generate_pulse_wave(beats_s, 14))
    beat_lines = [line for line in lines if "rr" in line.values]
    assert len(beat_lines) >= 10
    for beat_line in beat_lines:
        nearest_index = np.abs(beats_s - beat_line.device_s).argmin()
        assert beats_s[nearest_index] - beat_line.device_s == pytest.approx(0.055, abs=0.02)
        assert beat_line.values["rr"] == pytest.approx(intervals_s[nearest_index] * 1000, abs=16)
    assert np.diff([line.device_s for line in lines if "gsr" in line.values]) == pytest.approx(0.2)
    assert set(uno.list_values(lines, "gsr")) == {309}


def test_detached_sensors_report_no_value_and_recover(firmware):
    wave = uno.generate_pulse_wave(np.arange(0.5, 22, 0.6), 21)
    wave[7000:12000] = 512
    gsr = np.repeat([309, 512, 3, 280], [7000, 2500, 2500, 9000])
    lines = uno.run_firmware(firmware, wave, gsr)
    assert None not in uno.list_values(lines, "hr", 5, 7)
    assert set(uno.list_values(lines, "hr", 9.6, 12)) == {None}
    assert set(uno.list_values(lines, "gsr", 7.3, 9.4) + uno.list_values(lines, "gsr", 9.8, 12)) == {None}
    assert uno.list_values(lines, "hr", 19) == pytest.approx([100] * 10, abs=2)
    assert set(uno.list_values(lines, "gsr", 12.3)) == {280}


@pytest.mark.parametrize("smoothing_ms", [1, 40])
def test_noise_never_produces_a_heart_rate(firmware, smoothing_ms):
    noise = np.convolve(np.random.default_rng(1).normal(size=20_000), np.ones(smoothing_ms), "same")
    lines = uno.run_firmware(firmware, 512 + 60 * noise / noise.std())
    assert set(uno.list_values(lines, "hr")) == {None}
    assert not uno.list_values(lines, "rr")
