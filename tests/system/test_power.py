import pytest

from desktop_miner.system.power import is_discharging

DRAINING = {"type": "Battery", "status": "Discharging"}


@pytest.mark.parametrize(
    ("supplies", "expected"),
    [
        ({}, False),
        ({"BAT0": DRAINING, "AC": {"type": "Mains", "online": "0"}}, True),
        ({"BAT0": {"type": "Battery", "status": "Not charging"}, "BAT1": DRAINING}, True),
        ({"BAT0": {"type": "Battery", "status": "Charging"}}, False),
        ({"BAT0": DRAINING, "ADP1": {"type": "Mains", "online": "1"}}, False),
        ({"hidpp_battery_0": DRAINING | {"scope": "Device"}}, False),
    ],
)
def test_only_the_computers_own_battery_counts_and_only_when_unplugged(tmp_path, supplies, expected):
    for name, files in supplies.items():
        (tmp_path / name).mkdir()
        for file, text in files.items():
            (tmp_path / name / file).write_text(text + "\n")
    assert is_discharging(tmp_path) is expected
    assert not is_discharging(tmp_path / "missing")
