"""The `vibkit` command."""

import argparse
import io
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from vibkit._internal import locations
from vibkit.classroom.copying import copy_lessons
from vibkit.classroom.course_folder import notebooks_in

DEFAULT_FOLDER = "vibkit-course"


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. Problems that the user can fix end in one line, not a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack some letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    own, for_jupyter = _split_off_jupyter_options(arguments)
    options = _parser().parse_args(own, argparse.Namespace(for_jupyter=for_jupyter))
    try:
        options.run(options)
    except (ValueError, OSError) as error:
        sys.exit(f"vibkit: {error}")
    except KeyboardInterrupt:
        sys.exit("vibkit: stopped. Run the same command to finish.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("vibkit", description="Fault diagnosis from vibration.")
    parser.add_argument("--version", action="version", version=version("vibkit"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    lab = commands.add_parser(
        "lab",
        help="copy the lessons to a folder and open them in JupyterLab",
        usage="vibkit lab [FOLDER] [--course COURSE] [JUPYTER OPTIONS]",
        description="What you have saved is kept, and your answers are carried into new "
        "editions. Options such as --port 8890 go after FOLDER, and are passed to JupyterLab.",
    )
    lab.set_defaults(run=_lab)

    copy = commands.add_parser("copy", help="only copy the lessons, as on a JupyterHub")
    copy.set_defaults(run=_copy)
    for command in lab, copy:
        command.add_argument(
            "folder",
            metavar="FOLDER",
            nargs="?",
            default=DEFAULT_FOLDER,
            help="default: %(default)s",
        )
        command.add_argument(
            "--course",
            type=_course,
            help="a lecturer's adapted course, which FOLDER then follows; or 'vibkit' for ours",
        )

    fetch = commands.add_parser(
        "fetch",
        help="download the measured recordings",
        description="They go to the folder named by VIBKIT_DATA, or else to your cache.",
    )
    fetch.add_argument("names", metavar="NAME", nargs="*", help="such as cwru or ims; default: all")
    fetch.add_argument("--small", action="store_true", help="only what the lessons start with")
    fetch.set_defaults(run=_fetch)

    _add_diagnose(commands.add_parser("diagnose", help="report on a machine's new recordings"))

    assign = commands.add_parser(
        "assign",
        help="make a homework or a mystery machine for each student",
        description="Run it again with the same key to add late students, correct names and ids, "
        "or remake lost folders.",
    )
    assign.add_argument("roster", metavar="ROSTER", type=Path, help="CSV or Excel: name, id, email")
    assign.add_argument("out", metavar="OUT", type=Path, help="gets one folder per student")
    assign.add_argument("--key", type=Path, help="the file to keep secret; default: OUT-key.json")
    assign.add_argument(
        "--homework", metavar="LESSON", help="such as 03; default: the mystery machine"
    )
    assign.add_argument("--course", metavar="FOLDER", type=Path, help="your adapted course")
    assign.set_defaults(run=_assign)

    mark = commands.add_parser(
        "mark",
        help="mark the answer sheets",
        description="A sheet that can be read in two ways gets no mark, and a note that says why.",
    )
    mark.add_argument("key", metavar="KEY", type=Path)
    mark.add_argument("submissions", metavar="SUBMISSIONS", type=Path, help="a folder or zip file")
    mark.add_argument("--out", type=Path, help="a new folder; default: SUBMISSIONS-marks")
    mark.set_defaults(run=_mark)

    combine = commands.add_parser("combine", help="join the term's gradebooks into one CSV")
    combine.add_argument("marks", metavar="MARKS", type=Path, nargs="+", help="what `mark` wrote")
    combine.add_argument("--out", type=Path, default=Path("term.csv"), help="default: term.csv")
    combine.set_defaults(run=_combine)
    return parser


def _add_diagnose(command: argparse.ArgumentParser) -> None:
    command.description = (
        "Write a report and a CSV. The exit status is 0 for normal, 3 for an alarm, 4 for recheck "
        "(measure again soon), and 1 if something could not be read or judged."
    )
    command.set_defaults(run=_diagnose)
    add = command.add_argument
    add("baseline", metavar="BASELINE", type=Path, help="a folder to train on, or a saved model")
    add("new", metavar="NEW", type=Path, nargs="+", help="files or folders to judge")
    add("--out", type=Path, default=Path(), help="the folder to write to; default: this one")
    add("--afresh", action="store_true", help="also judge the files that an earlier run judged")

    add = command.add_argument_group("the machine").add_argument
    add("--machine", metavar="NAME")
    add(
        "--rpm",
        type=_speed,
        action="append",
        default=[],
        help="a steady speed, and the nameplate's will do; or 'PATTERN=RPM' for some files or a "
        "point; or 'names', for names such as fan_1480rpm.csv. May be repeated",
    )
    add(
        "--confirm",
        metavar="PATTERN",
        action="append",
        default=[],
        help="baseline files, such as '*full_load*', that are a healthy state of their own",
    )
    add("--bearing", type=float, nargs=3, metavar=("OUTER", "INNER", "BALL"), help="defect orders")
    add(
        "--gears",
        type=int,
        nargs=2,
        action="append",
        metavar=("DRIVING", "DRIVEN"),
        help="a gear pair's teeth. Repeat it for each stage, from the input",
    )
    add("--blades", type=int, help="how many blades or vanes the shaft carries")
    add("--belt-hz", type=float, help="how often the whole belt goes round in a second")
    add("--supply-hz", type=float, help="the line frequency, such as 50 or 60")
    add("--group", type=int, choices=[1, 2], help="1: above 300 kW; 2: 15 to 300 kW")
    add("--support", choices=["rigid", "flexible"], help="with --group, it gives a severity zone")

    add = command.add_argument_group(
        "reading: where a message asks for fs=, pass --fs"
    ).add_argument
    add("--fs", type=float, help="the sampling rate in Hz")
    add("--channels", help="names, or positions from 0, with commas between")
    for name in "--units", "--time-unit", "--decimal", "--part", "--encoding":
        add(name)
    add("--tacho", metavar="COLUMN")
    add("--pulses", type=int, default=1, help="the tachometer's, per turn")
    add("--day-first", action="store_true", default=None, help="01-03-2026 is in March")
    add("--month-first", action="store_false", dest="day_first", help="it is in January")


def _course(text: str) -> Path:
    return locations.NOTEBOOKS if text == "vibkit" else Path(text).expanduser()


def _speed(text: str) -> tuple[str, float | None]:
    """Return the files that an --rpm applies to, and their speed unless their names give it."""
    if text == "names":
        return "*", None
    pattern, _, rpm = text.rpartition("=")
    with suppress(ValueError):
        if 0 < float(rpm) < math.inf:
            return pattern or "*", float(rpm)
    raise argparse.ArgumentTypeError(f"{text!r} is not a speed above 0, PATTERN=RPM or 'names'")


def _split_off_jupyter_options(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Give Jupyter all from its first option on, but --course: "--port 8890" names no folder."""
    if arguments[:1] != ["lab"] or {"-h", "--help"} & set(arguments):
        return arguments, []
    own, for_jupyter = list[str](), list[str]()
    for before, argument in zip(["", *arguments], arguments, strict=False):
        is_course = "--course" in (before, argument.partition("=")[0])
        is_own = is_course or not (for_jupyter or argument.startswith("-"))
        (own if is_own else for_jupyter).append(argument)
    return own, for_jupyter


def _copy(options: argparse.Namespace) -> Path:
    folder = Path(options.folder).expanduser().resolve()
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder to keep the lessons in.")
    for sentence in copy_lessons(folder, options.course):
        print(sentence)
    print(f"Your lessons are in {folder}", flush=True)
    return folder


def _lab(options: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp

    folder = _copy(options)
    first = quote(min(notebooks_in(folder), default=""))
    settings = {"ServerApp.root_dir": folder, "LabApp.default_url": f"/lab/tree/{first}"}
    given = {option.partition("=")[0] for option in options.for_jupyter}
    ours = [f"--{name}={value}" for name, value in settings.items() if f"--{name}" not in given]
    LabApp.launch_instance([*ours, *options.for_jupyter])


def _fetch(options: argparse.Namespace) -> None:
    from vibkit.datasets.measured import SMALL, fetch_files, file_table

    subset = "small" if options.small else "all"
    tables = {name: file_table(name, subset) for name in options.names or SMALL}
    for name, table in tables.items():
        print(f"{name}: its credit and terms are in {locations.DATA / name}.md", flush=True)
        paths = fetch_files(name, table)
        folders = " and ".join(dict.fromkeys(str(path.parent) for path in paths))
        print(f"{name}: {len(paths)} files checked, in {folders}")


def _diagnose(options: argparse.Namespace) -> None:
    from vibkit.nightly.run import diagnose

    sys.exit(diagnose(options))


def _assign(options: argparse.Namespace) -> None:
    from vibkit.classroom.assign import assign

    print(assign(options.roster, options.out, options.key, options.homework, options.course))


def _mark(options: argparse.Namespace) -> None:
    from vibkit.classroom.mark import mark

    print(mark(options.key, options.submissions, options.out))


def _combine(options: argparse.Namespace) -> None:
    from vibkit.classroom.term import combine

    print(combine(options.marks, options.out))
