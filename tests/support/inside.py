"""Run inside a lesson's kernel, to bring out what its outputs do not show."""

import contextlib
import gc
import hashlib
from pathlib import Path

import cloudpickle
from IPython.display import display

from docs.frames import explorer_page
from vibkit.explorers import Explorer


def show_frames():
    """Make each explorer put a checksum of its picture among the outputs."""
    show = Explorer._ipython_display_

    def show_with_checksum(explorer):
        show(explorer)
        display(hashlib.sha256(repr(explorer.canvas.parts).encode()).hexdigest())

    Explorer._ipython_display_ = show_with_checksum


def save_values(names, folder):
    Path(folder).mkdir()
    for name, value in list(names.items()):
        if not name.startswith("_") and name not in ("In", "Out", "exit", "quit", "get_ipython"):
            with contextlib.suppress(Exception):  # widgets, for one, cannot be pickled
                Path(folder, name.encode().hex()).write_bytes(cloudpickle.dumps(value))


def show_stills():
    for explorer in [thing for thing in gc.get_objects() if type(thing) is Explorer]:
        explorer.still()
        if explorer.on_site:
            print(len(explorer_page(explorer)))
