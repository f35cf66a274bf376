"""Make a workspace."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.links import masked, web_address
from chronicle.core.locations import PRIVATE, SETTINGS_FILE, in_bucket, make_folder, write_whole
from chronicle.core.settings import Settings, parse_settings
from chronicle.inputs.formats.files import find_files, unpacked, unreadable
from chronicle.inputs.references import check_name, download_reference, queries, reference_files

_STARTERS = Path(__file__).with_name("starters")

FOLDERS = ("references", "inbox", "state", "site")
Location = Path | str


@dataclass(frozen=True)
class Starter:
    reference: Path | None
    """A country has none."""
    feeds: list[str]
    remark: str = ""
    """It stands beside each of them in the settings."""


def create(
    root: Path,
    news: Sequence[Location],
    references: Sequence[Location],
    top: int = 100,
    seed: int = 0,
    starters: Sequence[str] = (),
    about: Mapping[str, str] | None = None,
) -> None:
    """Nothing is written unless the arguments are sound. News on the web is polled; a reference is saved."""
    if (root / SETTINGS_FILE).exists():
        raise WorkspaceError(
            f"{root} is a workspace already. Choose another folder, or carry on there with "
            "`chronicle update` or `chronicle backfill`."
        )
    chosen = list(map(load_starter, starters))
    paths, feeds = _files_and_addresses(news)
    if paths and in_bucket(root):
        raise WorkspaceError(
            f"Workers cannot read {paths[0]}. Leave it out, and copy it to {root / 'inbox'}."
        )
    find_files(paths)
    remarks = dict.fromkeys(feeds, "") | {url: each.remark for each in chosen for url in each.feeds}
    text = _settings_text(top, seed, paths, remarks)
    settings = parse_settings(text, "The arguments")
    references = [*references, *(each.reference for each in chosen if each.reference)]
    if chosen and not (references or about):  # A country's feeds alone would make no chronicle.
        references = [_STARTERS / "disasters.csv"]
    examples = _gather(references, settings)
    for name, words in (about or {}).items():
        check_name(name)
        if name.casefold() in _stems(examples):
            raise InputError(f'There would be two chronicles "{name}". Give one another name.')
        examples[name + queries.SUFFIX] = queries.as_file(queries.checked_query(words))
    try:
        for folder in FOLDERS:
            make_folder(root / folder)
        for name, content in examples.items():
            (root / "references" / name).write_bytes(content)
        write_whole(root / SETTINGS_FILE, text.encode(), PRIVATE)
    except OSError as error:
        raise WorkspaceError(
            f"Cannot make a workspace in {root}: {error.strerror}. Choose another folder."
        ) from error


def load_starter(name: str) -> Starter:
    feeds = tomllib.loads((_STARTERS / "feeds.toml").read_text(encoding="utf-8"))
    if name in feeds["countries"]:
        return Starter(None, feeds["countries"][name], "untried: `chronicle status` shows if it works")
    if name not in feeds["starters"]:
        known = ", ".join([*feeds["starters"], *feeds["countries"]])
        raise WorkspaceError(f"There is no starter named {name!r}. Choose from: {known}.")
    return Starter(_STARTERS / f"{name}.csv", feeds["world"] + feeds["starters"][name])


def _files_and_addresses(locations: Sequence[Location]) -> tuple[list[Path], list[str]]:
    paths = [Path(each) for each in locations if not web_address(each)]
    return paths, list(filter(None, map(web_address, locations)))


def _settings_text(top: int, seed: int, paths: Sequence[Path], feeds: Mapping[str, str]) -> str:
    """`feeds` has a remark on each, or none."""
    document: Any = tomlkit.parse((_STARTERS / "settings.toml").read_text(encoding="utf-8"))
    document["top"], document["seed"] = top, seed
    for key, values in {"paths": {str(path.resolve()): "" for path in paths}, "feeds": feeds}.items():
        for value, remark in values.items():
            if remark:
                document["news"][key].add_line(value, comment=remark)
            else:
                document["news"][key].append(value)
        document["news"][key].multiline(len(values) > 1)
    return str(document.as_string())


def _gather(references: Sequence[Location], settings: Settings) -> dict[str, bytes]:
    """Each reference's content, by the name of its file."""
    paths, addresses = _files_and_addresses(references)
    try:
        examples = {path.name: path.read_bytes() for path in reference_files(paths)}
    except OSError as error:
        raise unreadable(error.filename, error) from error
    for address in addresses:
        name, content = download_reference(address, settings.news)
        if (stem := Path(name).stem) in _stems(examples):
            raise InputError(
                f'{masked(address)} would be a second chronicle "{stem}". Save it under another name.'
            )
        examples[name] = content
    return examples


def _stems(files: Iterable[str]) -> set[str]:
    return {unpacked(Path(each)).stem.casefold() for each in files}
