"""Label the news of a reference's period, whenever that news or the reference has changed."""

from collections.abc import Iterable
from functools import partial

from chronicle.core.errors import WorkspaceError
from chronicle.core.periods import by_block
from chronicle.core.records import Period, Reference
from chronicle.method import labels
from chronicle.method.labels import Labels, Opening
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output
from chronicle.pipeline.scope import analysed_days, contents_of
from chronicle.pipeline.stages.index import labels_head, update_index
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles
from chronicle.store.articles import Analysis
from chronicle.store.search import TermQuery

STAGE = "label"
HITS_PER_ENTRY = 300


def label(workspace: Workspace, name: str) -> str:
    """Returns the version of the chronicle's labels."""

    def compute(_: object) -> Output:
        reference = workspace.reference(name)
        found = Labels((), (), (), 0) if reference.query else _search(workspace, reference)
        return Output({labels_head(name): workspace.objects.put_record("labels", found)})

    runner.update(workspace, STAGE, partial(_inputs, workspace, name), compute, lease=labels_head(name))
    return version(workspace, name)


def is_current(workspace: Workspace, name: str) -> bool:
    return not runner.pending(workspace, STAGE, _inputs(workspace, name))


def version(workspace: Workspace, name: str) -> str:
    if not is_current(workspace, name):
        raise WorkspaceError(f"The labels of {name} are out of date. Run the label stage first.")
    return str(workspace.database.head(labels_head(name)))


def read_labels(workspace: Workspace, name: str) -> Labels:
    return workspace.objects.record(version(workspace, name), Labels)


def labelled_period(workspace: Workspace, reference: Reference) -> Period:
    settings = workspace.settings.labels
    last = max(example.period.last for example in reference.examples)
    return Period(reference.period.first, last).widened(settings.days_before, settings.days_after)


def _inputs(workspace: Workspace, name: str) -> dict[str, tuple[object, ...]]:
    if (reference := workspace.reference(name)).query:
        return {name: ()}
    return {
        name: (
            reference.examples,
            contents_of(labelled_period(workspace, reference), analysed_days(workspace)),
        )
    }


def _search(workspace: Workspace, reference: Reference) -> Labels:
    update_index(workspace)
    database, period = workspace.database, labelled_period(workspace, reference)
    days = {day for day in analysed_days(workspace) if day in period}

    def leads(analyses: Iterable[Analysis]) -> list[Opening]:
        return [
            Opening(a.key, a.day.toordinal(), a.lead) for a in analyses if a.is_original and a.day in days
        ]

    lemmas_of = workspace.lemmatizer(period)
    with workspace.search_engine() as engine:
        return labels.label(
            reference,
            [lemmas_of(example.text) for example in reference.examples],
            (leads(articles.read_analyses(database, Period(own[0], own[-1]))) for own in by_block(days)),
            lambda keys: leads(articles.analyses_by_key(database, keys)),
            lambda asked: engine.search([TermQuery(*each, HITS_PER_ENTRY) for each in asked]),
            workspace.settings.labels,
        )
