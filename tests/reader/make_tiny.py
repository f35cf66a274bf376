"""Make the tiny reader that the quick tests run on: python -m tests.reader.make_tiny. It needs PyTorch.

It has the real one's shape, and knows the fictional news alone.
"""

import random
import re
from datetime import date
from hashlib import sha256
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from chronicle import fiction
from chronicle.core.records import Period
from chronicle.core.settings import Settings
from chronicle.core.text.dates import WEEKDAYS
from chronicle.core.text.numbers import counts, numbers
from chronicle.core.text.places import countries
from chronicle.core.text.sentences import opening
from chronicle.core.text.tokens import lemmatizer
from chronicle.fiction import world
from chronicle.method.reader import Pair, network
from chronicle.method.reader.bundle import TOKENIZER, WEIGHTS, Base, base_files
from chronicle.method.reader.network import TABLE
from chronicle.method.telling import SENTENCES, headline, in_context
from fitting.reader.__main__ import BASE, export
from fitting.reader.labels import LabelledLine, LabelledPair, Span
from fitting.reader.model import Model
from fitting.reader.training import train

FOLDER = Path(__file__).parent / "tiny"
WORDS, WIDTH, LAYERS, LINES, PAIRS = 1500, 64, 2, 6000, 3000
chance = random.Random(0)


def lines_of(article):
    return [headline(article.title), *opening(article, "en", SENTENCES)]


def labelled_lines(news):
    """The fiction is so regular that its words give its labels."""
    names = {name for place in (*world.places(), *world.real_places()) for name in place.values()}
    patterns = {"scene": rf"\b(?:{'|'.join(names)})\b", "day": "|".join(WEEKDAYS)}
    lemmas_of = lemmatizer(Settings().text)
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


if __name__ == "__main__":
    torch.manual_seed(0)
    FOLDER.mkdir(exist_ok=True)
    year = Period(date(2001, 1, 1), date(2002, 12, 31))
    both = [fiction.generate(year, seed=99, on_the_map=each) for each in (False, True)]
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
