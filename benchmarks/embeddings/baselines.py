"""The methods that are only there to be compared with. Each returns scores, of years or of reports."""

from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfVectorizer

from chronicle.method.embeddings.index import YEARS, EventIndex, best
from chronicle.method.embeddings.setty.time_vectors import pseudo_relevant


class Baselines:
    def __init__(self, index: EventIndex) -> None:
        self.index, self.bags = index, index.bags
        own = sparse.csr_array(
            (np.ones(len(index.years)), (np.arange(len(index.years)), index.years)), (len(index.years), YEARS)
        )
        self.dated = own + index.reports.recalled
        """Reports by years: the dateline, and the years in the text."""
        self.word_years = (self.bags.T @ self.dated).tocsr()

    @cached_property
    def _tfidf(self):
        vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True)
        return vectorizer, vectorizer.fit_transform(self.index.reports.texts)

    def tfidf_reports(self, text):
        vectorizer, reports = self._tfidf
        return reports @ vectorizer.transform([text]).toarray()[0]

    def tfidf_years(self, text):
        """A year scores as its most similar report."""
        cosines = self.tfidf_reports(text)
        rows = best(cosines, 200)
        return (self.dated[rows] * cosines[rows, None]).max(axis=0).toarray()

    def maximum_likelihood(self, text):
        """Count the years of the pseudo-relevant reports. The better report breaks a tie."""
        rows = pseudo_relevant(self.index, self.index.query(text), 10)
        return (1 + 0.01 / np.arange(1, len(rows) + 1)) @ self.dated[rows]

    def lda(self, text):
        """P(year | query) through the topics of the pseudo-relevant reports, whose years are words too."""
        query = self.index.query(text)
        rows, scores = pseudo_relevant(self.index, query, 30), np.zeros(YEARS)
        if len(rows):
            columns, years = np.unique(self.bags[rows].indices), np.unique(self.dated[rows].indices)
            counts = sparse.hstack([self.bags[rows][:, columns], self.dated[rows][:, years]])
            model = LatentDirichletAllocation(5, random_state=0).fit(counts)
            asked = np.r_[np.isin(columns, query.columns), np.zeros(len(years))]
            topics = model.components_ / model.components_.sum(axis=1, keepdims=True)
            scores[years] = model.transform([asked])[0] @ topics[:, len(columns) :]
        return scores

    def adj(self, text):
        """After Jatowt et al.: word-year associations, weighted by how few years a word goes with."""
        together = self.word_years[self.index.query(text).columns].toarray()
        jaccard = together / (together.sum(axis=1, keepdims=True) + self.dated.sum(axis=0) - together)
        shares = jaccard / jaccard.sum(axis=1, keepdims=True)
        entropy = -(shares * np.log(shares + 1e-12)).sum(axis=1)
        return (np.log(np.count_nonzero(self.dated.sum(axis=0))) - entropy) @ shares

    def load_years(self, text):
        """After Spitz and Gertz: the years next to most of the query's names, then by edge weight."""
        edges = self.word_years[self._names(text)].toarray()
        neighbours = (edges > 0).sum(axis=1, keepdims=True)
        weights = (edges * np.log(1 + np.count_nonzero(self.dated.sum(axis=0)) / neighbours)).sum(axis=0)
        return (edges > 0).sum(axis=0) + weights / (weights.max() + 1)

    def load_reports(self, text):
        """The reports next to most of the query's names, then those that share most other words."""
        names, columns = self._names(text), self.index.query(text).columns
        words = self.index.having(columns, np.ones(len(columns))) / (len(columns) + 1)
        return self.index.having(names, np.ones(len(names))) + words

    def _names(self, text):
        columns = self.index.query(text).columns
        return columns[self.index.is_name[columns]]
