"""Make the tiny reader that the quick tests run on: python -m tests.reader.make_tiny. It needs PyTorch.

It is built as the real one is, with a shortcut for its judge, and knows the fictional news alone.
The base and reader.onnx are kept unless --all is given. It has its own copy of the ranker's weights, so
that refitting the shipped ones moves no test.
"""

import argparse
import json
import random
import re
import tomllib
from datetime import date
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from torch import nn
from torch.nn.functional import embedding, normalize, pad

from chronicle import fiction
from chronicle.core.records import Period
from chronicle.core.settings import Settings
from chronicle.core.text.dates import WEEKDAYS
from chronicle.core.text.numbers import counts, numbers
from chronicle.core.text.places import countries
from chronicle.core.text.sentences import opening
from chronicle.core.text.tokens import Lemmatizer
from chronicle.fiction import world
from chronicle.method.reader import SKIM_AXES, Pair, network
from chronicle.method.reader.bundle import (
    JUDGE,
    RANKING,
    SHIPPED,
    SKIMMER,
    TOKENIZER,
    WEIGHTS,
    Base,
    base_files,
)
from chronicle.method.reader.network import TABLE
from chronicle.method.telling import SENTENCES, headline, in_context
from fitting import encoder
from fitting.judge.__main__ import OUTPUTS
from fitting.judge.labels import FORMS, EventKind, GradedLine
from fitting.judge.model import Judge
from fitting.judge.training import meanings_of, set_axes, tokens_of, train_judge, train_skimmer
from fitting.reader.__main__ import BASE, export
from fitting.reader.labels import LabelledLine, LabelledPair, Span
from fitting.reader.model import Model
from fitting.reader.training import train

FOLDER = Path(__file__).parent / "tiny"
WORDS, WIDTH, LAYERS, LINES, PAIRS = 1500, 64, 2, 6000, 3000
GRADED, WRITTEN, RATE, LOUDNESS, SURER = 9000, 40, 5e-3, 30, 4
TAUGHT = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))
KINDS = {each.name: each for section in fiction.MONTHLY_STORIES for each in world.kinds(section)}
chance = random.Random(0)


class Words(nn.Module):
    """The mean of a vector for each token. On the base's random ones alone, learning would take minutes."""

    def __init__(self):
        super().__init__()
        self.known = normalize(load_file(FOLDER / WEIGHTS)[TABLE]).T.half()
        self.vectors = nn.Parameter(torch.zeros(WORDS, WIDTH))

    def forward(self, words, mask):
        return LOUDNESS * encoder.mean(embedding((words @ self.known.float()).argmax(2), self.vectors), mask)


class TinyJudge(Judge):
    def __init__(self):
        super().__init__(FOLDER / WEIGHTS)
        self.words = Words()

    def lower(self, words, mask):
        return words

    def upper(self, words, mask, gate=None):
        own = self.words(words, mask) * (1 if gate is None else gate)
        return super().upper(super().lower(words, mask), mask, gate) + own


class TinySkimmer(nn.Module):
    def __init__(self, width, axes):
        super().__init__()
        self.words, self.hidden = Words(), nn.Sequential(nn.Linear(width, 2 * width), nn.GELU())
        self.kind, self.scores = nn.Linear(2 * width, axes), nn.Linear(2 * width, len(FORMS) + 1)

    def forward(self, words, mask=None):
        hidden = self.hidden(self.words(words, mask))
        return self.kind(hidden) / 10, self.scores(hidden)


def lines_of(article):
    return [headline(article.title), *opening(article, "en", SENTENCES)]


def labelled_lines(news):
    """The fiction is so regular that its words give its labels."""
    names = {name for place in (*world.places(), *world.real_places()) for name in place.values()}
    patterns = {"scene": rf"\b(?:{'|'.join(names)})\b", "day": "|".join(WEEKDAYS)}
    lemmas_of = Lemmatizer(Settings().text)
    told = {each for story in news.stories if story.topic == "disasters" for each in story.article_ids}
    for article in chance.choices(news.articles, [1 + 3 * (e.id in told) for e in news.articles], k=LINES):
        text = chance.choice(lines_of(article))
        spans = [Span(role, *e.span()) for role, own in patterns.items() for e in re.finditer(own, text)]
        counted = zip(numbers(text), counts(text, lemmas_of), strict=True)
        spans += [Span("dead", number.start, number.end) for number, count in counted if count.seems_a_toll]
        yield LabelledLine("fiction", text, "report", tuple(spans))


def labelled_pairs(news):
    articles, stories = {each.id: each for each in news.articles}, [e for e in news.stories if e.report_ids]
    for story in chance.choices(stories, [len(each.article_ids) for each in stories], k=PAIRS):
        near = [e for e in stories if e.topic == story.topic and abs((e.date - story.date).days) < 20]
        its = story if chance.random() < 0.7 else chance.choice(near)
        own, other = (articles[chance.choice(sorted(ids))] for ids in (story.report_ids, its.article_ids))
        days = (other.date - own.date).days
        relation = "same" if other.id in its.report_ids else "turn" if other.date > its.date else "aside"
        pair = Pair(chance.choice(lines_of(own)[:2]), in_context(chance.choice(lines_of(other)), other), days)
        yield LabelledPair("fiction", pair, relation if its is story else "other")


def catalogue():
    return {
        name: EventKind(words.split("|"), frozenset({name, KINDS[name].topic if name in KINDS else name}))
        for name, words in TAUGHT["words"].items()
    }


def graded(text, form, grade, kind=None):
    phrase = TAUGHT["words"][kind].partition("|")[0] if kind else ""
    return GradedLine("fiction", text, form, grade, frozenset([kind] if kind else []), phrase)


def graded_lines(news):
    """A report's title and first sentence are fit. Its details, previews and reactions are indirect."""
    story_of = {each: story for story in news.stories for each in story.article_ids}
    shares = [
        1 + 2 * (e.id in story_of) + 2 * (e.id in story_of and story_of[e.id].major) for e in news.articles
    ]
    for article in chance.choices(news.articles, shares, k=GRADED // 2):
        lines, story = lines_of(article), story_of.get(article.id)
        [at] = chance.choices(range(len(lines)), (3, 2, 1)[: len(lines)])
        if not story:
            yield graded(lines[at], "n", 0)
        elif article.id in story.report_ids and at < 2:
            text = story.summary if chance.random() < 0.15 else lines[at]
            yield graded(text, "f", 6 if story.major else 2, story.kind)
        else:
            yield graded(lines[at], "i", 1, story.kind)


def written_lines():
    for kind, templates in TAUGHT["lines"].items():
        for template in templates * WRITTEN:
            facts = fiction.StoryFacts(KINDS["flood"].facts, chance)
            facts.update(chance.choice(world.places()))
            yield graded(facts.sentence(template), "f", 5, kind)


def write_base(texts):
    """Random weights, under the real base's names."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Whitespace(), pre_tokenizers.Digits(True)]
    )
    tokenizer.train_from_iterator(
        texts, trainers.BpeTrainer(vocab_size=WORDS, special_tokens=["<unk>", "<s>"])
    )
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", "<s> $A <s> $B", [("<s>", 1)])
    tokenizer.save(str(FOLDER / TOKENIZER), pretty=False)
    real, weights = safe_open(base_files(BASE)[WEIGHTS], "pt"), {}
    for name in real.offset_keys():
        if not name.startswith("encoder") or int(name.split(".")[2]) < LAYERS:
            sizes = {384: WIDTH, 1536: WIDTH, 512: network.MOST_TOKENS}
            shape = [sizes.get(each, min(each, WORDS)) for each in real.get_slice(name).get_shape()]
            weights[name] = torch.randn(shape) * (0.1 if name == TABLE else 0.04)
            weights[name] += name.endswith("LayerNorm.weight")
    save_file(weights, FOLDER / WEIGHTS)
    return {name: FOLDER / name for name in (WEIGHTS, TOKENIZER)}


def write_reader(both):
    lines, pairs = ([e for news in both for e in make(news)] for make in (labelled_lines, labelled_pairs))
    files = write_base([each.text for each in lines])
    model = Model(files[WEIGHTS], len(countries()))
    trained, held = (
        [[e for e in each if e.is_held_back == is_held] for each in (lines, pairs)]
        for is_held in (False, True)
    )
    train(model, network.Tokenizer(files[TOKENIZER]), *trained, passes=4, rate=5e-3)
    base = Base("none", "none", {name: sha256(path.read_bytes()).hexdigest() for name, path in files.items()})
    export(model, base, files, *held, FOLDER)


def write_judge(both):
    """With its skimmer."""
    lines, kinds = [*(each for news in both for each in graded_lines(news)), *written_lines()], catalogue()
    judge, tokenizer = TinyJudge(), network.Tokenizer(FOLDER / TOKENIZER)
    with patch("fitting.judge.training.OTHER_PHRASES", len(kinds)):
        train_judge(judge, tokenizer, lines, kinds, passes=3, rate=RATE)
    ids = tokens_of(tokenizer, [each.text for each in lines])
    set_axes(judge, meanings := meanings_of(judge, ids))
    # The base is narrower than a stored kind.
    judge.axes.data = pad(judge.axes.data, (0, SKIM_AXES - WIDTH))
    judge.spread.data = pad(judge.spread.data, (0, SKIM_AXES - WIDTH), value=1)
    asked = meanings_of(judge, tokens_of(tokenizer, [each.words[0] for each in kinds.values()]), gate=0.0)
    with patch.multiple("fitting.judge.training", Skimmer=TinySkimmer, SKIM_RATE=RATE, SKIM_PASSES=6):
        skimmer = train_skimmer(judge, ids, meanings, lines, asked)
    words = {"words": torch.zeros(2, 5, WIDTH)}
    encoder.export(skimmer, FOLDER / SKIMMER, words, OUTPUTS[:2])
    encoder.export(judge, FOLDER / JUDGE, words | {"gate": torch.ones(1)}, OUTPUTS)


LEAST = {"reference": -1.4, "line": -2.5, "worth": -5.0}
"""The tiny judge's odds have a scale of their own."""


def write_weights():
    """The shipped ones, but that the fiction makes a judge far surer of a line than real news does."""
    weights = json.loads((SHIPPED / RANKING).read_bytes())
    for model in (weights["line"], weights["judged_line"]):
        model["weights"]["printable"] /= SURER
    weights["least"] |= LEAST
    (FOLDER / RANKING).write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true")
    year = Period(date(2001, 1, 1), date(2002, 12, 31))
    both = [fiction.generate(year, seed=99, on_the_map=each) for each in (False, True)]
    for write in (write_reader, write_judge) if parser.parse_args().all else (write_judge,):
        torch.manual_seed(0)
        chance.seed(0)
        write(both)
    write_weights()
