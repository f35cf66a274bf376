"""Digests, down to a real SMTP server and a webhook."""

import io
import logging
import re
from dataclasses import replace
from datetime import date

import lxml.html
import pytest
from apprise.plugins.custom_json import NotifyJSON
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import chronicle
from chronicle.cli import app
from chronicle.core.records import REMOVED, Period, Quote
from chronicle.pipeline.workspace import Workspace
from chronicle.store import editions
from chronicle.store.editions import write_edition
from tests.publish.editions import FIRE, LIMA, MARKUP, QUAKE, edition, entry, facts
from tests.servers import HOST, free_ports

HOSTILE = f"@everyone <!channel> <@U1>\r\nBcc: a@b.example {MARKUP}"
JULY = date(2010, 7, 1)
FLOOD = entry("flood", day=JULY)


def publish(root, day, *entries, **fields):
    each = edition(*entries, **{"as_of": date(2010, 7, day)} | fields)
    with Workspace(root) as workspace:
        year, version = each.period.first.year, write_edition(workspace.objects, each)
        parent = editions.current(workspace.database, "disaster").get(year)
        editions.add(workspace.database, "disaster", year, parent, version, workspace.timestamp())


@pytest.fixture
def root(tmp_path):
    chronicle.init(tmp_path, about={"disaster": "disasters"})
    publish(tmp_path, 1, replace(QUAKE, facts=facts(LIMA, 20)), FIRE)
    publish(tmp_path, 2, replace(QUAKE, facts=facts(LIMA, 20, 1200)), FLOOD)
    return tmp_path


def test_it_lists_what_is_new_and_what_moved_but_not_what_was_outranked(root):
    printed = CliRunner().invoke(app, ["digest", "-w", str(root)]).stdout
    assert printed.startswith("# Chronicle, 2010-07-02: 1 new, 1 updated\n")
    assert "- **New**, 1 July 2010: A flood strikes." in printed
    assert "  - Now 1,200 dead, from 20." in printed
    assert "fire" not in printed
    assert chronicle.digest(root, first=date(2010, 7, 3)).title.endswith("nothing has changed")


def test_days_that_were_backfilled_are_told_by_the_entries_own_dates(root):
    turn = Quote(date(2010, 3, 2), "An inquiry opens.", FIRE.articles[0])
    publish(root, 3, replace(QUAKE, developments=(turn,)), FLOOD, entry("storm", 3, date(2010, 3, 5)))
    found = chronicle.digest(root, first=date(2010, 3, 1), last=date(2010, 3, 7)).chronicles["disaster"]
    assert [(each.kind, each.entry.id, each.remarks) for each in found] == [
        ("new", "storm", []),
        ("updated", "quake", ["2 March: An inquiry opens."]),
    ]


def test_each_edition_is_sent_once_and_only_a_recipient_that_failed_is_tried_again(
    root, mail, hook, monkeypatch
):
    monkeypatch.setenv("CHRONICLE_DIGEST_URLS", f"{hook.apprise} {mail.apprise}")
    hook.status = 302
    with pytest.raises(chronicle.TransientError, match=r"did not reach address 1 \(JSON\).*302") as failure:
        chronicle.digest(root, send=True)
    assert ("secret" in str(failure.value), len(mail)) == (False, 1)
    hook.status = 200
    assert [chronicle.digest(root, send=True).sent for _ in range(2)] == [1, 0]
    assert chronicle.digest(root, first=date(2010, 7, 2), send=True).sent == 0

    publish(root, 3, replace(QUAKE, facts=facts(LIMA, 20, 1200), article_count=9), FLOOD)
    assert chronicle.digest(root, send=True).sent == 0
    publish(root, 4, FLOOD, entry("storm", day=JULY))
    publish(root, 5, FLOOD, entry("storm", day=JULY), entry("gale", day=JULY))
    assert chronicle.digest(root, send=True).sent == 2
    assert mail[-1][1]["Subject"] == hook.posts[-1]["title"] == "Chronicle, 2010-07-04 to 2010-07-05: 2 new"


def test_an_old_event_that_moves_up_into_the_list_is_not_new(root):
    old = [entry(f"storm{number}") for number in range(3)]
    publish(root, 3, FLOOD, *old)
    assert chronicle.digest(root).title.endswith(": no news, but 4 entries joined or left the list")
    publish(root, 4, FLOOD, *old, entry("gale", day=JULY), entry("slide", edits=("pinned",)))
    assert chronicle.digest(root).title.endswith(": 1 new, 1 added")


def test_a_withdrawal_is_told_without_its_line(root):
    publish(root, 3, replace(QUAKE, text=REMOVED), replace(FLOOD, text=REMOVED))
    publish(root, 4, FLOOD)
    found = chronicle.digest(root)
    assert found.title.endswith("1 updated, 1 withdrawn")
    assert "Withdrawn, 12 January 2010: An entry of that day." in found.text
    assert REMOVED not in found.text.replace("\u200b", "")


def test_only_the_parts_that_did_not_arrive_are_sent_again(root, hook, monkeypatch):
    monkeypatch.setenv("CHRONICLE_DIGEST_URLS", hook.apprise)
    monkeypatch.setattr(NotifyJSON, "body_maxlen", 400)
    storms = [entry(f"storm{number}", day=JULY) for number in range(12)]
    publish(root, 3, FLOOD, *storms[1:])
    hook.limit = 2
    with pytest.raises(chronicle.TransientError, match="429"):
        chronicle.digest(root, send=True)
    hook.limit = None
    publish(root, 3, FLOOD, *storms)
    assert [chronicle.digest(root, send=True).sent for _ in range(2)] == [1, 0]
    received = "".join(each["message"] for each in hook.posts)
    assert [received.count(each.text) for each in storms] == [1] * len(storms)


def test_a_failure_says_why_without_the_secrets_of_the_address(root, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log := io.StringIO())])
    [port] = free_ports(1)
    addresses = (
        f"json://{HOST}:{port}/secret-token",
        f"mailto://me:secret@{HOST}:{port}?from=a@news.example",
    )
    monkeypatch.setenv("CHRONICLE_DIGEST_URLS", " ".join(addresses))
    with pytest.raises(
        chronicle.TransientError, match=r"(?s)address 1.*refused.*address 2.*refused"
    ) as failure:
        chronicle.digest(root, send=True)
    assert "secret" not in str(failure.value) + log.getvalue()


def test_a_new_year_is_sent_from_the_last_day_that_was(root, hook, monkeypatch):
    monkeypatch.setenv("CHRONICLE_DIGEST_URLS", hook.apprise)
    chronicle.digest(root, send=True)
    days = Period(date(2011, 1, 1), date(2011, 1, 3))
    publish(root, 3, entry("storm", day=days.first), period=days, as_of=days.last)
    chronicle.digest(root, send=True)
    assert "A storm strikes." in hook.posts[-1]["message"]


def test_the_news_stays_text_in_every_form(root, mail, hook, monkeypatch):
    monkeypatch.setenv("CHRONICLE_DIGEST_URLS", f"{hook.apprise} {mail.apprise}")
    publish(root, 3, entry("storm", day=JULY, text=HOSTILE))
    found = chronicle.digest(root, send=True)
    [(recipients, message)], [post] = mail, hook.posts
    assert (recipients, message["Bcc"]) == (["reader@news.example"], None)
    for html in (message.get_body("html").get_content(), MarkdownIt().render(found.markdown)):
        read = lxml.html.fromstring(html)
        assert MARKUP in read.text_content().replace("\u200b", "")
        assert (read.xpath("//script"), read.xpath("//a/@href")) == ([], [entry("storm").articles[0].url])
    assert "everyone" in post["message"]
    assert not re.search(r"@\w|<[!@]|\]\(", post["message"])


@pytest.mark.parametrize(
    ("addresses", "cause"), [("", "nobody to send it to"), ("nonsense://secret", "Address 1")]
)
def test_sending_needs_a_sound_address(root, monkeypatch, addresses, cause):
    monkeypatch.setenv("CHRONICLE_DIGEST_URLS", addresses)
    with pytest.raises(chronicle.WorkspaceError, match=cause):
        chronicle.digest(root, send=True)


def test_show_keeps_to_a_country(root):
    assert [each.id for each in chronicle.edition(root, "disaster", country=" pe").entries] == ["quake"]
    assert (
        "strikes"
        not in CliRunner().invoke(app, ["show", "disaster", "-w", str(root), "--country", "Chile"]).stdout
    )
    both = ["show", "disaster", "-w", str(root), "--country", "PE", "--country", "CL"]
    assert QUAKE.text in CliRunner().invoke(app, both).stdout
    with pytest.raises(chronicle.InputError, match="two-letter code"):
        chronicle.edition(root, "disaster", country="XX")
    assert chronicle.edition(root, "disaster", country="UK") == chronicle.edition(
        root, "disaster", country="GB"
    )
