"""`svdd-course`: put the course in a folder, and open it in JupyterLab."""

import argparse
import json
import os
import re
import sys
from functools import partial
from pathlib import Path

FIRST_CHAPTER = "00-start-here.ipynb"


def course_folder() -> Path:
    """The notebooks: inside the package when it came from a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return next(p for p in (package / "notebooks", package.parent / "notebooks") if p.is_dir())


def without_solutions(content: bytes) -> bytes:
    """A notebook whose exercises keep their hints and checks, and lose their printed solutions."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if "solution" in cell["metadata"].get("tags", []):
            hint, end, _ = "".join(cell["source"]).partition("</details>")
            cell["source"] = (hint + end).splitlines(keepends=True)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def copy_course(folder: Path, handout: bool = False) -> tuple[list[str], list[str]]:
    """Copy the files that `folder` lacks. Returns the names copied and the names kept."""
    copied, kept = [], []
    folder.mkdir(parents=True, exist_ok=True)
    for source in sorted(course_folder().glob("*.ipynb")):
        target, content = folder / source.name, source.read_bytes()
        content = without_solutions(content) if handout else content
        try:
            file = target.open("xb")  # creates the file, and fails if it exists
        except FileExistsError:
            kept.append(source.name)
            continue
        try:
            with file:
                file.write(content)
        except BaseException:
            target.unlink()  # half a chapter would be kept for ever as the learner's own
            raise
        copied.append(source.name)
    return copied, kept


def jupyter_options(folder: Path, given: list[str]) -> list[str]:
    """The user's options, and ours for whatever they leave unsaid."""
    ours = {
        ("ServerApp.root_dir", "notebook-dir"): folder.resolve(),
        ("ServerApp.ip", "ip"): "127.0.0.1",
        ("LabApp.default_url",): f"/lab/tree/{FIRST_CHAPTER}",
        ("ServerApp.allow_root", "allow-root"): hasattr(os, "geteuid") and os.geteuid() == 0,
    }
    said = {option.lstrip("-").partition("=")[0] for option in given}
    return [
        f"--{names[0]}={value}" for names, value in ours.items() if said.isdisjoint(names)
    ] + given


def parse(arguments: list[str]) -> argparse.Namespace:
    """The folder, our two switches, and in `jupyter` the options to pass on."""
    parser = argparse.ArgumentParser(
        "svdd-course",
        description="Copies the course files that FOLDER lacks, never overwrites one, and opens "
        "JupyterLab at chapter 00. For a fresh copy of a chapter, rename yours and run this again.",
        epilog="Other options go to JupyterLab, such as --no-browser or --port 8890 "
        "(see jupyter lab --help).",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER", nargs="?", default="notebooks", help="default: notebooks")
    add("--copy", action="store_true", help="only copy the files, and open nothing")
    add("--handout", action="store_true", help="the same, into a new folder, without solutions")

    # `parse_known_args` would take the 9000 of `--port 9000` for the folder, so we declare
    # whichever of JupyterLab's options were given.
    given = {word.partition("=")[0] for word in arguments if re.match("--?[A-Za-z]", word)}
    forward = partial(add, dest="jupyter", help=argparse.SUPPRESS)
    for option in given - {"-h", "--help", "--copy", "--handout"}:
        if takes_a_value(option):
            forward(option, action="append", type=f"{option}=".__add__)
        else:
            forward(option, action="append_const", const=option)
    parser.set_defaults(jupyter=[])
    return parser.parse_args(arguments)


def takes_a_value(option: str) -> bool:
    """Whether this option of JupyterLab's is like `--port` or `--Class.setting`, or a switch."""
    from jupyter_server.serverapp import aliases  # slow to load
    from jupyterlab.labapp import LabApp

    return "." in option or option.lstrip("-") in {*aliases, *LabApp.aliases}


def main(arguments: list[str] | None = None) -> None:
    options = parse(sys.argv[1:] if arguments is None else arguments)
    folder, handout = Path(options.folder).expanduser(), options.handout

    if handout and any(folder.glob("*.ipynb")):
        sys.exit(
            f"svdd-course: {folder} already holds notebooks, which may have solutions in them. "
            "Name a new folder: svdd-course FOLDER --handout"
        )

    try:
        copied, kept = copy_course(folder, handout)
    except OSError as error:
        sys.exit(
            f"svdd-course: cannot put the course in {folder} ({error.strerror}). "
            "Name a folder that you can write to: svdd-course FOLDER"
        )
    for names, verb in (copied, "Copied to"), (kept, "Kept, as they are, in"):
        if names:
            print(f"{verb} {folder}:", *names, sep="\n  ", flush=True)

    if not (options.copy or handout):
        from jupyterlab.labapp import LabApp  # slow to load

        LabApp.launch_instance(jupyter_options(folder, options.jupyter))
