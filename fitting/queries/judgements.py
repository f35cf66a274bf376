"""Which features each model weighs. Whether a story belongs must not depend on how loud it was."""

from collections.abc import Callable, Sequence

from chronicle.method.fitted import Judgement, Queries
from fitting.queries.cases import Case
from fitting.regression import Row, linear

C = 0.05
WORTH = {"no-event": 0.0, "minor": 0.35, "listed": 0.85, "great": 1.0}
OF_KIND = ("asked ", "story's ", "line's ", "usual wording", "a toll out of place")
LIST_WORTH = (
    *("same day", "weeks before", "onset", "reports", "outlets", "printable line", "momentous line"),
    *("line's words", "line's sentence vector, ", "usual wording", "a toll out of place"),
)
OF_STORY = ("relevance", "the query's", "its ", "line's ", "said ", "reports ")
TURN_WORTH = (
    *("support", "said ", "echoes", "prominence", "reports the week before", "reports in all", "relevance"),
    *("line", "printable line", "momentous line"),
)


def fit(plain: Sequence[Case], encoded: Sequence[Case], timelines: Sequence[Case]) -> Queries:
    lists = (_judgement(cases, OF_KIND, LIST_WORTH) for cases in (plain, encoded))
    return Queries(*lists, _judgement(timelines, OF_STORY, TURN_WORTH))


def _judgement(cases: Sequence[Case], belonging: tuple[str, ...], worth: tuple[str, ...]) -> Judgement:
    """The features are given by how their names begin."""

    def rows(chosen: Sequence[Case], starts: tuple[str, ...], target: Callable[[str], float]) -> list[Row]:
        names = [name for name in max((each.features for each in cases), key=len) if name.startswith(starts)]
        whole = (each for each in chosen if each.features.keys() >= set(names))
        return [
            Row({name: each.features[name] for name in names}, target(each.grade), each.corpus)
            for each in whole
        ]

    on_topic = [each for each in cases if each.grade in WORTH]
    return Judgement(
        linear(rows(cases, belonging, WORTH.__contains__), C),
        linear(rows(on_topic, worth, WORTH.__getitem__), C),
    )
