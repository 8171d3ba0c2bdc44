"""Run inside a lesson's kernel, after an explorer: what it offers in JupyterLab and on the site."""

import json

from docs.frames import live_stops
from vibkit.explorers import Explorer
from vibkit.explorers.controls import Points, stops


def print_stops(explorer, asked):
    if not isinstance(explorer, Explorer):
        return
    live, controls = live_stops(explorer, asked), {}
    for name, control in explorer.controls.items():
        controls[control.description] = {
            "in_jupyter": [] if isinstance(control, Points) else list(stops(control)),
            "on_site": list(live.get(name, [])),
            "is_dragged": any(name in handle.names for handle in explorer.drag),
        }
    print(json.dumps(controls))
