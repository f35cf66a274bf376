from datetime import date, timedelta

import pytest

from chronicle.core.records import Article
from chronicle.inputs.formats import UnusableRecordError
from chronicle.inputs.news import MAX_DAYS_AHEAD, make_article
from tests.sources.press import NOTICE, PARAGRAPHS

TODAY = date(2021, 6, 1)


def article(day=TODAY, **fields):
    return make_article(fields, day, TODAY)


def test_a_derived_id_follows_the_url():
    assert article(title="A", url="u").id == article(title="B", url="u").id != article(title="A", url="v").id


def test_without_a_url_it_follows_date_title_and_text():
    different = [article(title="A"), article(text="A"), article(date(2021, 5, 1), title="A")]
    assert len({each.id for each in different}) == 3
    assert article(title=" A\n", id="", source="Courier").id == different[0].id


def test_values_as_exports_shape_them():
    made = article(id=7.0, title=1984, text=["A.", "B."], source={"name": "Courier"}, url=float("nan"))
    assert made == Article("7", TODAY, "1984", "A.\nB.", "Courier", "")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [({"title": " \x00", "text": None}, "no title or text"), ({"title": "A", "text": {}}, "not a string")],
)
def test_unusable_content(fields, reason):
    with pytest.raises(UnusableRecordError, match=reason):
        article(**fields)


def test_only_the_near_future_passes():
    last = TODAY + timedelta(MAX_DAYS_AHEAD)
    assert article(last, title="A").date == last
    with pytest.raises(UnusableRecordError, match="future"):
        article(last + timedelta(1), title="A")


def test_a_changing_url_is_one_article_of_one_outlet():
    spellings = [
        "https://www.courier.example/ferry/",
        "http://courier.example/ferry?utm_source=rss&fbclid=1",
        "https://www.google.com/url?sa=t&url=https://courier.example/ferry&usg=x",
    ]
    assert len({(each.id, each.source) for each in (article(title="A", url=url) for url in spellings)}) == 1
    assert (
        article(title="A", url="https://courier.example/?p=1").id
        != article(title="A", url="https://courier.example/?p=2").id
    )


@pytest.mark.parametrize(
    "text",
    [
        NOTICE,
        f"Before you continue\n{NOTICE}\nAccept all\nReject all",
        "Please enable JavaScript and cookies to continue.",
        "Wir verwenden Cookies, um Inhalte zu personalisieren. Ihre Einwilligung ist freiwillig.",
    ],
)
def test_a_notice_is_never_an_article(text):
    with pytest.raises(UnusableRecordError, match="notice"):
        article(title="Your privacy", text=text)


def test_an_article_loses_its_notice_and_a_report_on_cookies_loses_nothing():
    assert article(text="\n".join([NOTICE, *PARAGRAPHS])).text == "\n".join(PARAGRAPHS)
    for report in (
        "The regulator fined the firm because its site set advertising cookies without consent.",
        "You can bake these cookies ahead, and we use brown butter.",
    ):
        assert article(text=report).text == report


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ("https://me:hunter2@a.example/b?access_token=hunter2", "https://a.example/b"),
        (
            "https://a.example/b?id=7&X-Amz-Signature=hunter2&apiKey=hunter2#top",
            "https://a.example/b?id=7#top",
        ),
        ("https://a.example/b;jsessionid=hunter2#id_token=hunter2", "https://a.example/b"),
        ("https://a.example/go?to=https%3A%2F%2Fb.example%2F%3Ftoken%3Dhunter2", "https://a.example/go"),
    ],
)
def test_no_field_keeps_the_secrets_of_an_address(address, kept):
    read = article(id=address, url=address, source=address, title=f"See {address}", text=f"At {address} now.")
    assert (read.url, "hunter2" in repr(read)) == (kept, False)
    assert read.id != article(id=address.replace("hunter2", "other"), title="Another").id


@pytest.mark.parametrize(
    "query",
    ["contentKey=8f3a9c1e77", "idkey=k7Qx29fLm4Tz", "key=abc-story", "session=117", "turkey=1", "bypass=1"],
)
def test_an_ordinary_link_stays_whole(query):
    assert article(title="A", url=(url := f"https://a.example/view?{query}")).url == url


@pytest.mark.parametrize(("path", "kept"), [("view", ""), ("mill-burns", "https://a.example/mill-burns")])
def test_a_key_that_may_name_the_article_leaves_no_link_for_all_to_share(path, kept):
    assert article(title="A", url=f"https://a.example/{path}?key=k7Qx29fLm4Tz").url == kept
