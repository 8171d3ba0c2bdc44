"""Two conditions in one figure never share a colour, whatever their names."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

import vibkit as vk
from vibkit.figures.base import CONDITION_COLOURS, colour, colours
from vibkit.figures.scores import condition_bars

NAMES = st.lists(
    st.sampled_from(sorted(CONDITION_COLOURS)) | st.text("ab <$", min_size=1, max_size=4),
    min_size=2,
    max_size=14,
    unique=True,
)


def named(names):
    return [vk.Recording(np.sin(np.arange(32)), 100, name=name) for name in names]


@given(NAMES)
@example(["unbalance", "switch fault"])
@example(["my pump", "normal"])
@example([f"fault {number}" for number in range(40)])
def test_each_condition_has_its_own_colour(names):
    points = np.zeros((len(names), 2))
    drawn = [
        [trace.line.color for trace in vk.figures.spectrum(*named(names)).data],
        [trace.line.color for trace in vk.figures.stacked_waveforms(*named(names), title="").data],
        [trace["marker"]["color"] for trace in vk.figures.dots(points, names)],
        condition_bars(dict.fromkeys(names, 1), "", "", "computed").data[0].marker.color,
    ]
    assert [len(set(used)) for used in drawn] == [len(names)] * len(drawn)


def test_a_condition_keeps_its_usual_colour_beside_strangers():
    names = ["", "pump", "loose bolt", "normal"]
    drawn = [trace.line.color for trace in vk.figures.waveform(*named(names)).data]
    assert drawn[2:] == [colour("loose bolt"), colour("normal")]
    assert len(set(drawn)) == 4
    cases = ["normal", *vk.datasets.GEARBOX_CASES]
    assert colours(cases) == {case: CONDITION_COLOURS[case] for case in cases}


def test_a_grid_keeps_one_colour_for_a_name_and_leaves_chosen_colours_alone():
    panels = [vk.figures.waveform(*named(names)) for names in (["a", "b"], ["b"], ["c"])]
    panels[2].update_traces(line_color="red")
    a, b, b_again, c = (trace.line.color for trace in vk.figures.grid(panels, "").data)
    assert a != b == b_again
    assert c == "red"
