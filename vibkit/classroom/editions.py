"""Carrying a learner's work from one edition of a lesson to another.

An answer is known by the name that its cell sets, and a parameter by its name. The learner's work
is whatever a saved notebook holds that its edition did not. No code is run.
"""

import ast
import hashlib
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

NOTICE = "edition-notice"  # the tag of the cells that are written here
CLOSING = (
    "## From your earlier edition\n\nThese have no place of their own in this edition. Code is "
    "shown as text, because it may rely on cells that have changed."
)


class Statement(NamedTuple):
    """One top-level statement of a code cell."""

    text: str
    sets: set[str]
    uses: set[str]
    alters: set[str]  #: As `answers[key] = ...` and `model.fit(...)` do.
    is_import: bool = False
    above: tuple[str, ...] = ()  #: The comments and magics since the statement before.
    below: tuple[str, ...] = ()  #: Those that end the cell, if this is its last statement.

    @property
    def with_remarks(self) -> str:
        """Its text among its comments and magics, fit to stand in the middle of another cell."""
        # A %%magic works only on a cell's first line, and would then act on all of that cell.
        above = [f"# {line}" if line.startswith("%%") else line for line in self.above]
        return "\n".join([*above, self.text, *self.below])


class Cell:
    """One cell of a notebook. `stored` is the cell as the file has it."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self.stored, self.kind = stored, stored["cell_type"]
        self.text = "".join(stored["source"]).replace("\r\n", "\n").strip("\n")
        self.tags = set(stored.get("metadata", {}).get("tags", []))
        self.is_answer = bool(self.tags & {"answer", "diagnosis"})
        self.nodes: list[ast.stmt] = []
        self.statements: list[Statement] = []
        if self.kind != "code":
            return
        try:
            with warnings.catch_warnings(action="ignore"):
                self.nodes = ast.parse(re.sub(r"(?m)^[%!]", "#", self.text)).body  # %magics
            self.statements = list(_statements(self.nodes, self.text.split("\n")))
        except (SyntaxError, ValueError):  # half-written code still shows what it means to set
            names = {a or b for a, b in re.findall(r"(?m)^def (\w+)|^(\w+) *=", self.text)}
            self.statements = [Statement(self.text, names, set(), set())]

    @property
    def sets(self) -> set[str]:
        """The names that the cell sets."""
        return {name for statement in self.statements for name in statement.sets}

    def values(self) -> dict[str, str]:
        """Return the text of each value that the cell assigns to a name."""
        return {name: ast.unparse(value) for name, value in self._assignments()}

    def with_values(self, values: dict[str, str]) -> str:
        """Return the cell's text with other values in its assignments."""
        lines = self.text.encode().split(b"\n")  # ast counts columns in bytes
        for name, old in reversed(list(self._assignments())):
            if name in values:
                first, last = old.lineno - 1, (old.end_lineno or 0) - 1
                before, after = lines[first][: old.col_offset], lines[last][old.end_col_offset :]
                lines[first : last + 1] = [before + values[name].encode() + after]
        return b"\n".join(lines).decode()

    def _assignments(self) -> Iterator[tuple[str, ast.expr]]:
        for node in self.nodes:
            match node:
                case ast.Assign([ast.Name(name)], value):
                    yield name, value
                case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                    yield from zip(map(ast.unparse, names), values, strict=False)


class Notebook:
    """A notebook file's content. What is no notebook raises ValueError."""

    def __init__(self, content: bytes) -> None:
        try:
            self.stored = json.loads(content)
            self.cells = [Cell(cell) for cell in self.stored["cells"]]
            self.history = dict(self.stored.get("metadata", {}).get("vibkit", {}))
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise ValueError("The notebook is damaged.") from error
        self.statements = [statement for cell in self.cells for statement in cell.statements]
        settings = [cell for cell in self.cells if "parameters" in cell.tags]
        self.parameters = {key: text for cell in settings for key, text in cell.values().items()}
        self.answers = {name: cell for cell in self.cells if cell.is_answer for name in cell.sets}


def _statements(nodes: list[ast.stmt], lines: list[str]) -> Iterator[Statement]:
    """Yield each statement with its comments and magics. It uses whatever those magics name."""
    end = 0
    for node in nodes:
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        above = tuple(filter(str.strip, lines[end:start]))
        end = node.end_lineno or node.lineno
        below = tuple(filter(str.strip, lines[end:])) if node is nodes[-1] else ()
        magics = " ".join(line for line in above + below if line.startswith("%"))
        statement = _statement(node, "\n".join(lines[start:end]))
        uses = statement.uses | set(re.findall(r"(?<![%\w])\w+", magics))
        yield statement._replace(uses=uses, above=above, below=below)


def _statement(node: ast.stmt, text: str) -> Statement:
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = {(alias.asname or alias.name).split(".")[0] for alias in node.names}
        return Statement(text, names, set(), set(), is_import=True)
    sets, uses, alters, local = set[str](), set[str](), set[str](), set[str]()
    for part in ast.walk(node):
        match part:
            case ast.Name(name, context):
                (uses if isinstance(context, ast.Load) else sets).add(name)
            case ast.arg(name):
                local.add(name)
            case ast.comprehension(target):
                local.update(re.findall(r"\w+", ast.unparse(target)))
            case ast.Subscript(ctx=ast.Store()) | ast.Expr(ast.Call(ast.Attribute())):
                alters.update(re.findall(r"^\w+", ast.unparse(part)))
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return Statement(text, {node.name}, uses - local - sets, set())
    return Statement(text, sets - local, uses - local, alters)


class Edition(NamedTuple):
    """Enough of a notebook to tell, later, what has been changed in it."""

    cells: list[str]
    statements: list[str]
    parameters: dict[str, str]
    answers: list[str]

    @classmethod
    def of(cls, notebook: Notebook) -> "Edition":
        """Return a notebook's digests, in which outputs play no part."""
        cells = [_digest(cell.text) for cell in notebook.cells]
        statements = [_digest(each.text) for each in notebook.statements]
        return cls(cells, statements, notebook.parameters, sorted(notebook.answers))

    def has(self, text: str) -> bool:
        """Whether a cell or a statement has this text."""
        return _digest(text) in self.cells or _digest(text) in self.statements


def edition_of(saved: Notebook, known: Iterable[Edition]) -> Edition | None:
    """Return the edition that a notebook was saved from: the first of the closest, if any is."""
    own = {_digest(c.text) for c in saved.cells if not (c.is_answer or "parameters" in c.tags)}
    # Of editions that share as much with it, the one that it was given as comes first.
    ranked = sorted(known, key=lambda each: _digest(str(each)) != saved.history.get("edition"))
    closest = max(ranked, key=lambda each: len(own.intersection(each.cells)))
    return closest if own.intersection(closest.cells) else None


class Work:
    """What a learner has made of `edition` in the notebook `saved`, ready to go into `new`."""

    def __init__(self, saved: Notebook, edition: Edition, new: Notebook) -> None:
        self.saved, self.edition, self.new = saved, edition, new
        self.placed: set[str] = set()  # the statements and remarks that the new edition takes
        self.code: dict[str, str] = {}  # for each answer, and for each parameter's helpers
        self.values = {
            name: value
            for name, value in saved.parameters.items()
            if name in new.parameters and value != edition.parameters.get(name)
        }
        for name in [*self.values, *(name for name in new.answers if name in edition.answers)]:
            parts = self._needed_for(name)
            if not all(edition.has(each.text) for each in parts) or name in self.values:
                self.code[name] = "\n\n".join(each.with_remarks for each in parts)
                self.placed.update(line for each in parts for line in each.above + each.below)

    def leftovers(self) -> list[Cell]:
        """Return the cells that the learner added or changed, unless all that is new is placed."""
        cells, lessons_own = [], {line for cell in self.new.cells for line in cell.text.split("\n")}
        for cell in self.saved.cells:
            own = {each.text for each in cell.statements if not self.edition.has(each.text)}
            remarks = {line for each in cell.statements for line in each.above + each.below}
            own |= remarks - lessons_own
            is_placed = cell.text in self.placed or (own and own <= self.placed)
            if cell.text and not (is_placed or self.edition.has(cell.text) or NOTICE in cell.tags):
                cells.append(cell)
        return cells

    def _needed_for(self, name: str) -> list[Statement]:
        """Return an answer's cell, with the imports and helpers that it needs, in their order.

        Of a parameter, only the imports and helpers are returned.
        """
        home = self.saved.answers.get(name)
        lessons_own = {name for cell in self.new.cells for name in cell.sets}
        elsewhere = {*self.new.answers, *self.new.parameters} - {name}
        wanted, made, chosen = {name}, {name}, list(home.statements if home else [])
        while True:
            wanted |= {used for each in chosen for used in each.uses} - elsewhere
            made |= {name for each in chosen if not each.is_import for name in each.sets}
            more = [
                each
                for each in self.saved.statements
                if each not in chosen
                and not each.text.startswith("from vibkit.")  # such paths change between editions
                and (each.sets & wanted | each.alters & made)
                - (lessons_own if self.edition.has(each.text) else set())
            ]
            if not more:
                break
            chosen += more
        parts = []
        for cell in self.saved.cells:
            taken = [each for each in cell.statements if each in chosen]
            self.placed |= {each.text for each in taken}
            if "parameters" in cell.tags:
                taken = [each for each in taken if not each.sets & set(self.new.parameters)]
            parts += [Statement(cell.text, set(), set(), set())] if cell is home else taken
        self.placed.update(each.text for each in parts)
        return parts


def carried_over(
    new: Notebook, kept_as: str, work: Work, earlier: Mapping[str, tuple[Work, Edition]]
) -> tuple[bytes, list[str]]:
    """Return the new edition with the learner's work in it, and the names of what was carried.

    `earlier` has the files kept at former changes of edition, each with its state at that time.
    What has changed there since then is carried too, unless it has also changed in `work`.
    """
    code, values, leftovers = dict(work.code), dict(work.values), work.leftovers()
    for other, then in earlier.values():
        since, here = Work(other.saved, then, new), Work(work.saved, then, new)
        for name in since.code.keys() & other.code.keys():
            latest = Cell({"cell_type": "code", "source": code.get(name, "")}).statements
            is_untouched = name not in here.values and all(then.has(each.text) for each in latest)
            if name not in code or is_untouched:
                code[name] = other.code[name]
                values |= {name: other.values[name]} if name in other.values else {}
            else:
                other.placed.clear()
        leftovers += [cell for cell in other.leftovers() if not then.has(cell.text)]

    cells = []
    for cell in new.cells:
        text = cell.text
        if "parameters" in cell.tags:
            helpers = dict.fromkeys(code[name] for name in values if code[name])
            text = "\n\n".join([*helpers, cell.with_values(values)])
        elif cell.is_answer:
            text = next((code[name] for name in cell.sets if name in code), text)
        cells.append(cell.stored | {"source": text.splitlines(keepends=True)})
    notice = f"*This is a new edition of the lesson. What you saved before is in `{kept_as}`.*"
    cells.insert(0, _note(notice, NOTICE))
    if leftovers:
        cells += [_note(CLOSING, NOTICE), *{c["id"]: c for c in map(_as_note, leftovers)}.values()]

    files = {name: other.saved for name, (other, _) in earlier.items()} | {kept_as: work.saved}
    states = {name: json.dumps(Edition.of(saved)) for name, saved in files.items()}
    history = {"edition": _digest(str(Edition.of(new))), "earlier": states}
    metadata = new.stored["metadata"] | {"vibkit": history}
    content = json.dumps(new.stored | {"cells": cells, "metadata": metadata}, indent=1)
    return content.encode(), list(code)


def _as_note(cell: Cell) -> dict[str, Any]:
    if cell.kind == "markdown":
        return _note(cell.text) | {k: v for k, v in cell.stored.items() if k == "attachments"}
    fence = "`" * max(3, cell.text.count("`") + 1)
    return _note(f"{fence}python\n{cell.text}\n{fence}")


def _note(text: str, *tags: str) -> dict[str, Any]:
    identity = f"note-{_digest(text)}"
    return {"cell_type": "markdown", "id": identity, "metadata": {"tags": tags}, "source": text}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
