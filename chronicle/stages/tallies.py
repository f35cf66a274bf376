"""Count how a month's news uses its words."""

from chronicle.blocks import block_name
from chronicle.fingerprints import fingerprint
from chronicle.records import Period
from chronicle.stages.scope import contents_of
from chronicle.stages.versions import stage_settings
from chronicle.store import articles, prepared, progress
from chronicle.stories.tally import Tally
from chronicle.workspace import Workspace


def tally(workspace: Workspace, month: Period) -> str:
    """Returns the name of its file."""
    database = workspace.database
    contents = contents_of(month, progress.days_done(database, "analyse"))
    inputs = fingerprint(stage_settings(workspace.settings)["stories"], contents)
    subject = f"tally of {block_name(month.first)}"
    return prepared.file(
        database, workspace.objects, subject, inputs, lambda: _count(workspace, month).to_arrays()
    )


def _count(workspace: Workspace, month: Period) -> Tally:
    originals = {
        each.key: each.lead for each in articles.read_analyses(workspace.database, month) if each.is_original
    }
    return Tally.of(
        [each.article for each in articles.read(workspace.database, month) if each.key in originals],
        [lead.split() for lead in originals.values()],
    )
