"""Make a workspace."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomlkit

from chronicle.config import Settings, parse_settings
from chronicle.errors import InputError, WorkspaceError
from chronicle.formats.files import unpacked, unreadable
from chronicle.locations import in_bucket, make_folder
from chronicle.references import queries, reference_files
from chronicle.references.download import download_reference
from chronicle.references.files import check_name
from chronicle.sources.files import news_files
from chronicle.sources.links import masked, web_address
from chronicle.starters import load_starter
from chronicle.store.writing import PRIVATE, write_whole
from chronicle.workspace import SETTINGS_FILE

FOLDERS = ("references", "inbox", "state", "site")
Location = Path | str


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
    news_files(paths)
    text = _settings_text(top, seed, paths, [*feeds, *(url for each in chosen for url in each.feeds)])
    settings = parse_settings(text, "The arguments")
    examples = _gather([*references, *(each.reference for each in chosen)], settings)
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


def _files_and_addresses(locations: Sequence[Location]) -> tuple[list[Path], list[str]]:
    paths = [Path(each) for each in locations if not web_address(each)]
    return paths, list(filter(None, map(web_address, locations)))


def _settings_text(top: int, seed: int, paths: Sequence[Path], feeds: Sequence[str]) -> str:
    document: Any = tomlkit.parse((files("chronicle.starters") / "settings.toml").read_text(encoding="utf-8"))
    document["top"], document["seed"] = top, seed
    for key, values in {"paths": [str(path.resolve()) for path in paths], "feeds": feeds}.items():
        document["news"][key].extend(dict.fromkeys(values))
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
