"""Recordings to learn from. Everything from a `make_` or `simulate_` function is simulated."""

from vibkit.datasets.examples import example_folder
from vibkit.datasets.gearbox import (
    GEARBOX_CASES,
    GEARBOX_FAULTS,
    Gearbox,
    make_gearbox,
    simulate_gearbox,
)
from vibkit.datasets.measured import (
    ADI_BEARING,
    CWRU_BEARING,
    CWRU_FAN_BEARING,
    IMS_BEARING,
    PHM09_BEARING,
    PHM09_GEARS,
    fetch_adi,
    fetch_brito,
    fetch_cwru,
    fetch_cwru_fan_end,
    fetch_ims,
    fetch_phm09,
    require,
)
from vibkit.datasets.switchgear import (
    SWITCHGEAR_COMPOSITES,
    SWITCHGEAR_STATES,
    make_switchgear,
    simulate_switchgear,
)

__all__ = [
    "ADI_BEARING",
    "CWRU_BEARING",
    "CWRU_FAN_BEARING",
    "GEARBOX_CASES",
    "GEARBOX_FAULTS",
    "IMS_BEARING",
    "PHM09_BEARING",
    "PHM09_GEARS",
    "SWITCHGEAR_COMPOSITES",
    "SWITCHGEAR_STATES",
    "Gearbox",
    "example_folder",
    "fetch_adi",
    "fetch_brito",
    "fetch_cwru",
    "fetch_cwru_fan_end",
    "fetch_ims",
    "fetch_phm09",
    "make_gearbox",
    "make_switchgear",
    "require",
    "simulate_gearbox",
    "simulate_switchgear",
]
