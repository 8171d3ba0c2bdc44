"""Text in which each number has a label, as a microcontroller prints it: "X: 0.13, Y: -0.63"."""

import re
from collections import Counter

from vibkit.reading.layout import is_decimal_comma

TIME = r"\d+:\d\d:\d\d(?:[.,]\d+)?"
LABEL = r"(?:([^\W\d][\w ]*?(?: ?\([^()]*\))?)\s*[:=]\s*)?"  # perhaps with its unit
# What leads a number: an arrow, a label, or a decimal comma's number and another comma.
LEAD = r"(?:->|[^\W\d]\)?\s*[:=]|^-?\d+,\d+,(?= +-?\d+,\d))\s*([-+]?\d[\d.]*(?:,\d+)?)(?![\d:])"


def is_labelled(lines: list[str]) -> bool:
    """Whether most lines put a label or an arrow before a number that keeps changing."""
    later = [line for line in lines[len(lines) // 2 :][:200] if line.strip()]
    if not re.search("[>:=]|, ", "\n".join(later)):
        return False
    marked = [re.findall(LEAD, line) for line in later if not re.match(r"[^>]*;\s*-?\d", line)]
    return 2 * sum(map(bool, marked)) > len(later) and len(set(map(tuple, marked))) > 4


def as_columns(lines: list[str], decimal: str | None) -> str:
    """Rewrite labelled lines as a tab-separated table, with the labels as its header."""
    some = re.sub(TIME, "", "\n".join(lines[len(lines) // 2 :][:200]))
    runs = [run for run in re.findall(r"-?\d(?:[\d.,-]*\d)?", some) if re.search("[.,]", run)]
    mark = decimal or ("," if runs and is_decimal_comma(runs) else ".")
    value = re.compile(rf"{LABEL}(?<![\w.^/])({TIME}|[-+]?\d+(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?)")
    rows = [value.findall(line) for line in lines]
    [(labels, _)] = Counter(tuple(label for label, _ in row) for row in rows if row).most_common(1)
    is_data = [tuple(label for label, _ in row) == labels for row in rows]
    table = [
        "\t".join(cell for _, cell in row).replace(",", ".") if fits else line and f"({line})"
        for line, row, fits in zip(lines, rows, is_data, strict=True)
    ]
    first = is_data.index(True)
    return "\n".join([*lines[:first], "\t".join(labels), *table[first:]])
