"""One student's mark, given only if everything that they handed in leads to the same one."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from vibkit.classroom.scoring import DIAGNOSES, Answers, Marks, score
from vibkit.classroom.sheet import Reading
from vibkit.classroom.submissions import File

#: What the student is told. The lecturer's note may name files and other students, so it is not.
EXPLANATIONS = {
    "missing": "No sheet was found.",
    "blank": "The sheet has no answers.",
    "unreadable": "No file could be read as the answers for your own machine.",
    "duplicate": "There are several sheets for your machine, and they disagree.",
    "unclear": "The sheet for your machine can be read in more than one way.",
}


class Result(NamedTuple):
    """What goes in the gradebook."""

    status: str
    note: str
    marks: Marks | None = None


def judge(answers: Answers, sent: list[File], elsewhere: list[File]) -> Result:
    """Judge the files that a student sent. `elsewhere` are others' files about this machine.

    A sheet that is not used gets its reason in `why_not`.
    """
    sheets = [file for file in sent if not file.why_not]
    failed = [file for file in sent if file.why_not and not file.is_clutter]
    unused = [f"{f.name!r}: {f.why_not}." for f in [*(failed if sheets else sent), *elsewhere]]
    # An untouched sheet is no rival to a filled one.
    found = [
        (file, replace(each, answers={name: each.answers.get(name, "") for name in answers.truth}))
        for file in sheets
        for each in file.readings
        if each.doubts or any(each.answers.get(name) for name in answers.truth)
    ]
    if found:
        result = _from_readings(answers, found)
    elif sheets and not failed and not elsewhere:
        result = Result("blank", EXPLANATIONS["blank"])
    elif failed or elsewhere:
        result = Result("unreadable" if failed else "unclear", "")
    else:
        result = Result("missing", EXPLANATIONS["missing"])

    for file in sheets:
        if not any(file is used for used, _ in found):
            file.why_not = "it has no answers"
        elif result.marks is None:
            file.why_not = f"no mark was given ({result.status})"
    ignored = ["Not used:", *unused] if unused else []
    return result._replace(note=" ".join([result.note, *ignored]).strip())


def _from_readings(answers: Answers, found: list[tuple[File, Reading]]) -> Result:
    places = [f"{file.name!r} ({reading.place})" for file, reading in found]
    first = found[0][1]
    if any(reading.answers != first.answers for _, reading in found):
        rights = [score(answers, reading.answers).right for _, reading in found]
        rivals = "; ".join(f"{p} would get {n}" for p, n in zip(places, rights, strict=True))
        status = "duplicate" if len({file.name for file, _ in found}) > 1 else "unclear"
        return Result(status, f"These disagree, so remove all but one and mark again: {rivals}.")
    for place, (_, reading) in zip(places, found, strict=True):
        if reading.doubts:
            return Result("unclear", f"In {place}, {reading.doubts[0]}. Mend it and mark again.")

    marks = score(answers, first.answers)
    if unsure := _may_be_right(answers, marks):
        return Result(
            "unclear",
            f"In {places[0]}, {unsure} are none of the choices, but may mean the right one. "
            f"Without them it would get {marks.right}. Put a choice in their place and mark again.",
        )
    notes = []
    if len(found) > 1:
        notes.append(f"The same answers are in {' and '.join(places)}.")
    if blanks := sum(not row.given for row in marks.rows):
        notes.append(f"{blanks} recording(s) have no answer.")
    if marks.unrecognised:
        notes.append(f"Counted as wrong, being none of the choices: {marks.unrecognised}.")
    return Result("marked", " ".join(notes), marks)


def _may_be_right(answers: Answers, marks: Marks) -> list[str]:
    """Return the answers that only a person can mark. A lone slip of the pen is just wrong."""
    meant = defaultdict(list)
    for row in marks.rows:
        if row.given and row.given not in DIAGNOSES:
            meant[row.given].append((row.expected, answers.truth[row.recording]))
    if 2 * sum(map(len, meant.values())) > sum(bool(row.given) for row in marks.rows):
        return sorted(meant)[:5]  # another language, a code, or the wrong column
    return sorted(
        given
        for given, rights in meant.items()
        if (len(rights) > 1 and len(set(rights)) == 1)  # the student's own word for one condition
        or any(re.search(rf"\b{name}", given) for right in rights for name in right)
    )
