"""Finding measured recordings on disk, and downloading those that are missing."""

import os
from pathlib import Path

import pandas as pd
import pooch
import requests

from vibkit._internal.progress import track

PATIENCE = (5, 60)  # seconds to wait for a connection, and for each piece of a file


class DataUnavailable(OSError):
    """Recordings are neither on disk nor within reach."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # in a notebook, the advice alone


def data_folders() -> list[Path]:
    """Return where to look for recordings. Downloads go to the last.

    That is VIBKIT_DATA, or else the user's cache. A read-only VIBKIT_DATA, such as a class's
    shared drive, is followed by the cache, so it may hold just part of the data.
    """
    cache = pooch.os_cache("vibkit")
    folder = Path(os.environ.get("VIBKIT_DATA") or cache).expanduser().absolute()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    # The mode counts too, so that a folder marked read-only stays so for an administrator.
    is_writable = os.access(nearest, os.W_OK) and nearest.stat().st_mode & 0o222
    return [folder] if is_writable else [folder, cache]


def local_files(table: pd.DataFrame, command: str, download: bool = True) -> list[Path]:
    """Return a verified copy of each file in a download table, fetching any that is missing.

    `command` is what an error tells the user to run.
    """
    folders = data_folders()
    paths = []
    for file in track(table.to_dict("records"), "Checking and fetching files"):
        copies = [folder / file["path"] for folder in folders if (folder / file["path"]).is_file()]
        path = next((copy for copy in copies if pooch.file_hash(str(copy)) == file["sha256"]), None)
        try:
            if path is None and not download:
                raise DataUnavailable("downloads are switched off")
            paths.append(path or _download(file, folders[-1] / file["path"]))
        except OSError as error:
            state = f"is damaged in {copies[0].parent}" if copies else f"is not in {folders[0]}"
            raise DataUnavailable(
                f"{file['path']} {state}, and could not be fetched: {error}.\n"
                f"With a network connection, run:  {command}\n"
                "Or set VIBKIT_DATA to a folder that holds the recordings."
            ) from None
    return paths


def _download(file: dict[str, str], target: Path) -> Path:
    """Try the address, then its mirror. Pooch moves a file into place only once it checks out."""
    problems = []
    downloader = pooch.HTTPDownloader(timeout=PATIENCE, chunk_size=65_536)
    pooch.get_logger().setLevel("WARNING")  # our progress bar says it more briefly
    target.parent.mkdir(parents=True, exist_ok=True)
    for url in filter(pd.notna, [file["url"], file.get("mirror_url")]):
        try:
            pooch.retrieve(url, file["sha256"], target.name, target.parent, downloader=downloader)
        except ValueError:
            problems.append(f"{url} sent a file with the wrong checksum")
        except requests.HTTPError as error:
            problems.append(f"the server said {error}")
        except requests.RequestException as error:
            is_cut = isinstance(error, requests.exceptions.ChunkedEncodingError)
            problems.append(f"{url} {'was cut off' if is_cut else 'could not be reached'}")
        else:
            return target
    raise DataUnavailable("; ".join(problems))
