import json
from contextlib import closing
from datetime import date
from threading import Event

import pytest

from chronicle.core.errors import WorkspaceError
from chronicle.core.records import Citation, Facts, Quote
from chronicle.core.settings import Endpoint, SubeditorSettings, endpoint, parse_settings
from chronicle.method.subediting import Brief, Question, Usage
from chronicle.pipeline.language_model import OUTAGE, Asker, Service
from tests.servers import free_ports
from tests.subediting.model import TOKENS, agreeable, completion

DAY, KEY = date(2021, 3, 10), "sk-a-secret-key"
BRIEF = Brief(("A flood kills nine.",))
SOON = {"Retry-After": "0.01"}


def question(number):
    text = f"Quake kills {number}"
    return Question(
        BRIEF.id, (Quote(DAY, text, Citation(str(number), text, DAY, "", "")),), Facts(), (), 1, 1
    )


def ask(url, count=1, budget=10**6, timeout=30, **settings):
    usage = Usage("any")
    with closing(Service(Endpoint(url, "mock", KEY), timeout)) as service:
        asker = Asker(service.complete, "mock", SubeditorSettings(parallel=1, **settings), budget, usage)
        return list(asker.ask(BRIEF, [question(number) for number in range(count)])), usage


@pytest.mark.parametrize(
    ("judge", "failure"),
    [
        (lambda story: completion(json.dumps(story.answer())[:40], "length"), "cut off"),
        (lambda story: completion(None, refusal="I cannot help with that."), "refused"),
        (lambda story: (400, {}, {"error": {"code": "content_filter"}}), "refused"),
        (lambda story: (429, SOON, {}), "rate limited"),
        (lambda story: (500, SOON, {}), "not served"),
        (lambda story: (400, {}, {}), "not served"),
        (lambda story: (200, {"Content-Type": "text/html"}, b"<h1>Sign in</h1>"), "nonsense"),
        (lambda story: {"choices": []}, "nonsense"),
        (lambda story: completion("Lovely weather."), "nonsense"),
        (lambda story: completion(story.answer(story="other")), "nonsense"),
        (lambda story: completion(story.answer(importance=1000)), "nonsense"),
        (lambda story: completion(story.answer(line=2)), "nonsense"),
        (lambda story: completion(story.answer(rests_on=[0])), "nonsense"),
    ],
)
def test_each_failure_is_counted_and_gives_no_answer(model, judge, failure):
    model.judge = judge
    answers, usage = ask(model.url)
    assert (answers, usage.failures) == ([], {failure: 1})


def test_a_timeout(model):
    released = Event()
    model.judge = lambda story: released.wait() and agreeable(story)
    assert ask(model.url, timeout=0.05)[1].failures == {"timed out": 1}
    released.set()


def test_no_server():
    assert ask(f"http://127.0.0.1:{free_ports(1)[0]}/v1")[1].failures == {"not served": 1}


def test_a_429_is_waited_out(model):
    model.judge = lambda story: (429, SOON, {}) if len(model.asked) < 3 else agreeable(story)
    answers, usage = ask(model.url)
    assert (len(answers), usage.failures, usage.tokens) == (1, {}, TOKENS)


def test_a_server_without_structured_output_is_found_out_once(model):
    def judge(story):
        chatty = f"<think>{{hm}}</think>Sure!\n```json\n{json.dumps(story.answer())}\n```"
        return (400, {}, {}) if "response_format" in story.body else completion(chatty)

    model.judge = judge
    assert len(ask(model.url, 3)[0]) == 3
    assert len(model.asked) == 5


def test_a_reasoning_model_gets_the_parameters_that_it_takes(model):
    model.judge = lambda story: (
        (400, {}, {}) if story.body.keys() & {"max_tokens", "temperature"} else agreeable(story)
    )
    assert ask(model.url)[0]
    assert "response_format" in model.asked[-1].body


def test_a_service_that_is_down_is_soon_left_alone(model):
    model.judge = lambda story: (401, {}, {})
    usage = ask(model.url, 50)[1]
    assert (len(model.asked), usage.unasked, usage.tokens) == (OUTAGE, 50 - OUTAGE, 0)


def test_refusals_do_not_shut_out_the_other_stories(model):
    model.judge = lambda story: (
        completion(None, "content_filter") if len(model.asked) < 30 else agreeable(story)
    )
    assert len(ask(model.url, 31)[0]) == 2


def test_the_budget_and_the_deadline_end_the_asking(model):
    answers, usage = ask(model.url, 20, budget=5 * TOKENS)
    assert answers
    assert usage.tokens <= 5 * TOKENS
    assert usage.unasked == 20 - len(answers)
    assert ask(model.url, 5, deadline_minutes=1e-12)[1].unasked == 5


def test_the_key_goes_only_to_its_own_service(model, monkeypatch, caplog):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer private")
    model.judge = lambda story: (307, {"Location": f"{model.url}/elsewhere"}, {})
    ask(model.url)
    assert len(model.asked) == 1
    assert model.headers["Authorization"] == f"Bearer {KEY}"
    assert "private" not in str(model.headers)

    model.judge = lambda story: (401, {}, {"error": f"Wrong key {KEY}"})
    ask(model.url)
    assert "Wrong key ***" in caplog.text

    model.judge = lambda story: completion(story.answer(reason=KEY))
    assert KEY not in str(ask(model.url))


@pytest.mark.parametrize(
    "url", ["localhost:11434", f"https://me:{KEY}@a.example/v1", f"https://a.example?key={KEY}"]
)
def test_a_wrong_address_is_refused_without_being_repeated(url, monkeypatch):
    monkeypatch.setenv("CHRONICLE_MODEL_URL", url)
    for read in (
        lambda: endpoint(SubeditorSettings()),
        lambda: parse_settings(f'subeditor.url = "{url}"', "file"),
    ):
        with pytest.raises(WorkspaceError, match="it must") as refusal:
            read()
        assert KEY not in str(refusal.value)


def test_there_is_no_model_unless_one_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert endpoint(SubeditorSettings()) is None
    assert endpoint(SubeditorSettings(url="http://127.0.0.1:1/v1", mode="off")) is None
    with pytest.raises(WorkspaceError, match="CHRONICLE_MODEL_NAME"):
        endpoint(SubeditorSettings(url="http://127.0.0.1:1/v1"))
