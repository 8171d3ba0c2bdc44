"""The diagnoser's answers on the splits that the other methods are scored on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vibkit.dataset import Dataset
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.evaluation.splits import Splits, answer_table, possible
from vibkit.recording import Recording


def diagnoser_answers(
    data: Dataset, splits: Splits, healthy: Sequence[Recording] = ()
) -> pd.DataFrame:
    """Diagnose every recording while it is held out (lesson 08).

    The diagnoser takes whole recordings, so shuffled splits are skipped. `healthy` recordings
    join every training set and are never tested.

    Returns:
        A row per split and recording: its "name" and true "label", the "answer", which may be
        "unknown", and the "nearest" known condition.
    """
    tables = []
    for split, column in possible(data, splits).items():
        if column is None:
            continue
        verdicts = {}
        for rows in data.table.groupby(column).indices.values():
            train = data.subset(np.delete(np.arange(len(data)), rows))
            labels = [*train.labels.tolist(), *["normal"] * len(healthy)]
            model = Diagnoser().fit([*train.recordings, *healthy], labels)
            for row in rows:
                verdict = model.diagnose(data.recordings[row])
                verdicts[row] = verdict.label, verdict.nearest
        answer, nearest = np.transpose([verdicts[row] for row in range(len(data))])
        tables.append(answer_table(data, split, answer=answer, nearest=nearest))
    return pd.concat(tables, ignore_index=True)
