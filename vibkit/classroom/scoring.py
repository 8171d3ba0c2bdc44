"""Marking one set of answers: each a choice, or a number and its unit as a student types them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from vibkit.classroom.problem import Expected
from vibkit.datasets.gearbox import GEARBOX_FAULTS
from vibkit.units import conversion, parse_unit, plain

SYNONYMS = {"healthy": "normal", "unknown fault": "unknown"}
DIAGNOSES = {"normal", "unknown", "not judged", *GEARBOX_FAULTS}  # right or wrong, these are clear
STARTS_AS_NUMBER = re.compile(r"[-+−–]? ?[.,]?\d")
NUMBER = re.compile(
    r"([^\d=]*[=≈] ?|~ ?)?"  # as in "f = 12.5"
    r"(?P<digits>[-+]? ?(\d{1,3}( \d{3})+([.,]\d+)?|[\d.,]*\d\.?))(?P<power>e[-+]?\d\d?)? ?"
    r"(?P<unit>([^\d.,+-]|1/).*)?"
)
SCALING = re.compile(r"\(?(rms|peak[ -]to[ -]peak|pk-pk|p-p|peak|pk)\b\)?")
ALIASES = {
    "rpm|r/min|rev/min|1/min": "cpm",
    "hertz|cps|rev/s": "hz",
    "°|deg|degrees?": "degrees",
    "grams?": "g",
    "[x×]|orders?": "x",
    "percent": "%",
}
FACTORS = {("%", ""): 0.01, ("kg", "g"): 1000, ("g", "kg"): 0.001, ("x", ""): 1}


@dataclass(frozen=True)
class Answers:
    """What the key holds about one student: a homework's problems, or a machine's conditions."""

    code: str
    known: list[str] = field(default_factory=list)  #: The conditions to train on.
    truth: dict[str, str] = field(default_factory=dict)  #: That of each mystery recording.
    problems: dict[str, Expected] = field(default_factory=dict)

    @cached_property
    def expected(self) -> dict[str, Expected]:
        """What each row of the sheet asks. A mystery recording is a problem with choices."""
        choices = sorted({"unknown", *self.known, *self.truth.values()})
        diagnoses = {}
        for truth in set(self.truth.values()):
            right = truth if truth in self.known else "unknown"
            advice = {wrong: _advice(right, wrong) for wrong in choices}
            diagnoses[truth] = Expected(title=right, answer=right, choices=choices, mistakes=advice)
        return self.problems | {name: diagnoses[truth] for name, truth in self.truth.items()}


def _advice(right: str, given: str) -> str:
    if given == "normal":
        return "A fault passed as healthy. Look at the spectrum and the envelope (lesson 07)."
    if right == "unknown":
        return "A new fault took a known name. Add a novelty detector (lesson 05)."
    if given == "unknown":
        return (
            "A known condition was called unknown. Novelty detectors reject about 5% by "
            "design, so look at the evidence for any recording near its limit (lesson 08)."
        )
    return "Known conditions were mixed up. Check which lines each one raises (lesson 07)."


class Row(NamedTuple):
    """One marked answer."""

    recording: str  #: The row's name on the sheet, which is a recording's or a problem's.
    expected: str
    given: str
    is_right: bool
    mistake: str = ""  #: What probably went wrong.
    reread: str = ""
    is_ambiguous: bool = False  #: The number may be right, but only a person can tell.


@dataclass(frozen=True, repr=False)
class Marks:
    """A marked set of answers. Printing it gives the feedback.

    >>> vk.classroom.practice_machine(seed=0).mark(["normal"] * 24).right
    3
    """

    rows: list[Row]
    new_fault: str  #: A mystery machine's fault that was absent from training.
    unrecognised: list[str]  #: Answers that are none of the choices.

    @property
    def right(self) -> int:
        """How many answers are right."""
        return sum(row.is_right for row in self.rows)

    @property
    def score(self) -> float:
        """The share of answers that are right."""
        return self.right / len(self.rows)

    def __repr__(self) -> str:
        lines = [f"{self.right} of {len(self.rows)} right ({self.score:.0%})."]
        wrong = [row for row in self.rows if not row.is_right]
        if self.new_fault:  # many recordings share a mistake, so each is explained once
            lines.append(f"The fault that was absent from training: {self.new_fault}.")
            lines += [f"  {row.recording}: {_correction(row)}" for row in wrong]
            return "\n".join([*lines, *dict.fromkeys(row.mistake for row in wrong)])
        for row in wrong:
            reread = f' Reread "{row.reread}" in the lesson.' if row.reread else ""
            lines.append(f"  Problem {int(row.recording[-2:])}: {_correction(row)}")
            lines.append(f"    {row.mistake}{reread}")
        return "\n".join(lines)


def _correction(row: Row) -> str:
    return f"you said {row.given or 'nothing'}; it is {row.expected}"


def tidy(answer: object) -> str:
    """Return an answer without the differences of case, spacing and punctuation."""
    text = " ".join(str(answer).split()).strip(" ;|'\"‘’“”{}").rstrip(",")
    if re.search(r"\d", text):  # then signs, points and commas matter
        return text[:60]
    text = re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", text).casefold())
    text = text.strip(" .,;|'\"‘’“”{}")[:60]
    return SYNONYMS.get(text, text)


def chosen(given: str, expected: Expected) -> str:
    """Return the choice that an answer names, or ""."""

    def spelling(text: str) -> str:
        return re.sub(r"[ _]|(?<=\w)-|\.$", "", tidy(text).casefold().replace("×", "x"))

    if given in expected.choices:
        return given
    return next((each for each in expected.choices if spelling(each) == spelling(given)), "")


def score(answers: Answers, given: Mapping[str, str]) -> Marks:
    """Mark answers by their rows' names. For a new fault, "unknown" and its true name count."""
    rows, unrecognised = [], set()
    for name, expected in answers.expected.items():
        answer = tidy(given.get(name, ""))
        row = Row(
            name, expected.answer_text, answer, False, "A blank counts as wrong.", expected.reread
        )
        if choice := chosen(answer, expected):
            is_right = choice in (expected.answer, answers.truth.get(name))
            mistake = expected.mistakes.get(choice, "Another of the choices was taken.")
            row = row._replace(given=choice, is_right=is_right, mistake=mistake)
        elif answer and expected.choices:
            unrecognised.add(answer)
            row = row._replace(mistake="An answer that is none of the choices counts as wrong.")
        elif answer:
            row = _number(row, expected)
        rows.append(row._replace(mistake="") if row.is_right else row)
    new_fault = "".join(set(answers.truth.values()) - set(answers.known))
    return Marks(rows, new_fault, sorted(unrecognised))


def _number(row: Row, expected: Expected) -> Row:
    try:
        values = read_number(row.given, expected.unit)
    except ValueError as why:
        return row._replace(mistake=f"It {why}.", is_ambiguous=True)
    if not values:
        return row._replace(mistake=f"This is no value in {expected.unit or 'figures'}.")
    rights = [expected.is_near(value, expected.answer) for value in values]
    if all(rights) or (rights[0] and "," not in row.given):  # a lone point is a decimal point
        return row._replace(is_right=True)
    if any(rights):
        either = " or ".join(f"{value:g}" for value in values)
        return row._replace(mistake=f"It may mean {either}.", is_ambiguous=True)
    if expected.unit == "%" and expected.is_near(100 * values[0], expected.answer):
        return row._replace(mistake="It may be a fraction, as Excel stores 85%.", is_ambiguous=True)
    near = [w for w in expected.mistakes if any(expected.is_near(value, w) for value in values)]
    nearest = min(near, key=lambda wrong: abs(wrong - values[0]), default=None)
    return row._replace(mistake=expected.mistakes.get(nearest, "It is outside the tolerance."))


def read_number(text: str, unit: str) -> list[float]:
    """Return each value, in `unit`, that the text may mean: "1,250" has two, and "?" has none.

    Raises ValueError for text that only a person can read.
    """
    if not re.search(r"\d", text):
        return []
    match = NUMBER.fullmatch(re.sub("[−–]", "-", text.casefold()))
    if not match:
        raise ValueError("is not one number with its unit")
    factor = _factor(match["unit"], unit) if match["unit"] else 1
    digits, values = match["digits"].replace(" ", "").removesuffix("."), []
    for point, thousands in (".", ","), (",", "."):
        whole = rf"(\d*|[1-9]\d?\d?([{thousands}]\d{{3}})+)"
        if re.fullmatch(rf"[-+]?{whole}([{point}]\d+)?", digits):
            values.append(digits.replace(thousands, "").replace(point, "."))
    if not values:
        raise ValueError("is not one number with its unit")
    power = match["power"] or ""
    return [float(value + power) * factor for value in dict.fromkeys(values) if factor]


def is_unit(text: str) -> bool:
    """Whether the text is only a unit."""
    name, _ = _parts(text)
    return bool(parse_unit(name).quantity or name in (*ALIASES.values(), "kg", "rad/s"))


def _factor(given: str, wanted: str) -> float:
    """Return what converts one unit to the other, or 0 if they measure different things."""
    (old, old_scaling), (new, new_scaling) = _parts(given), _parts(wanted)
    if old_scaling and new_scaling and old_scaling != new_scaling:
        raise ValueError(f"is not in {wanted}")
    if factor := FACTORS.get((old, new)) or conversion(old or new, new):
        return factor
    if parse_unit(old).quantity and parse_unit(new).quantity:
        return 0
    raise ValueError(f"cannot be converted to {wanted or 'a plain number'}")


def _parts(unit: str) -> tuple[str, str]:
    """Split "mm/s RMS" into the unit and its scaling, each in one spelling."""
    scaling = "".join(SCALING.findall(unit.casefold()))
    name = plain(SCALING.sub("", unit.casefold())).strip(".")
    name = next((one for others, one in ALIASES.items() if re.fullmatch(others, name)), name)
    return name, re.sub(r"peak|pk", "p", re.sub(r"[ -]|to", "", scaling))
