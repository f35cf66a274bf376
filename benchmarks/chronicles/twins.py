"""B-cubed of the join across languages, on lines that have a subject, `qid`, but no true date."""

import argparse
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.special import expit

import chronicle
from benchmarks.embeddings.tasks import read
from chronicle.core.records import Article
from chronicle.core.text.languages import likeliest_language
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.evaluation import b_cubed
from chronicle.method.ranking import twins
from chronicle.method.reader.bundle import weights
from chronicle.method.telling import Report, read_lines
from chronicle.pipeline.readings import reader_of
from chronicle.pipeline.workspace import Workspace

NEAR, MOST = 0.6, 80


def joined(texts, workspace):
    """As in a chronicle, the best-covered report that is left takes those that surely tell its happening."""
    reader, lemmas_of, reports = reader_of(workspace), Lemmatizer(workspace.settings.text), []
    for text in texts:
        article = Article(text, date(2000, 1, 1), text, language=(language := likeliest_language(text)))
        reports.append(Report(article, read_lines(article, lemmas_of.of(language), language)))
    meanings = reader.meanings([*map(twins.opening, reports)])
    likeness, leads = meanings @ meanings.T, np.full(len(texts), -1)
    for lead in np.argsort(-np.maximum(likeness - NEAR, 0).sum(axis=1)).tolist():
        if leads[lead] < 0:
            leads[lead] = lead
            free = np.flatnonzero((leads < 0) & (likeness[lead] > NEAR))
            free = free[np.argsort(-likeness[lead, free])[:MOST]]
            places, features = twins.evidence([(reports[lead], reports[at]) for at in free], reader)
            leads[free[places[expit(weights().twin.score(features)) >= twins.SURE]]] = lead
    return leads.tolist()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=Path, help="JSON Lines, compressed by gzip")
    lines = read(parser.parse_args().lines)
    with TemporaryDirectory() as folder:
        chronicle.init(folder)
        with Workspace(Path(folder)) as workspace:
            found = joined([each["text"] for each in lines], workspace)
    print(
        "Precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*b_cubed(found, [each["qid"] for each in lines]))
    )
