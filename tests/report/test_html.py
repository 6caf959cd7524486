import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from smartcrawler.report.charts import HEIGHT, WIDTH, step_chart
from smartcrawler.report.keywords import keyword_counts
from tests.support.command import smartcrawler
from tests.support.stored import CRAWL, StoredCrawl

MARKUP = '"><script>alert(1)</script><img src=x>'


def report_of(stored):
    outcome = smartcrawler("report", "--dir", stored.dir, "-o", "-")
    assert outcome.code == 0, outcome.err
    return LexborHTMLParser(outcome.out)


def with_home_page(stored, name, counts, strength, label=None, **more):
    site = stored.site(name)
    page = {"counts": counts, "strength": strength, "label": label}
    stored.add("home_pages", {"site_id": site["id"], "crawl_id": CRAWL} | page | more)
    return site


def test_the_report_has_sites_coverage_growth_samples_and_both_classifiers(tmp_path):
    stored = StoredCrawl(tmp_path, ["books"], requests=100)
    site = with_home_page(stored, "library.example", {"book": 9}, 0.1)
    form = stored.form(site, total=8, total_is_stated=True, found_after=20)
    stored.records(form, [{"title": "Dune"}, {"title": "Emma"}])
    stored.form(site, status="needs you", status_reason="a CAPTCHA", found_after=60)
    page = report_of(stored)
    text = " ".join(page.body.text(separator=" ").split())
    for said in ("1 library.example", "2 of 8", "title Dune Emma", "a CAPTCHA"):
        assert said in text
    assert page.css_first(".track div").attributes["style"] == "width: 25.0%"
    assert page.css_first("path").attributes["d"] == "M0 200H176.0V100.0H528.0V0.0H880.0"
    assert [heading.text() for heading in page.css(".pair h4")] == ["NB", "NBSVM"]
    assert [bar.text() for bar in page.css(".bars div")] == ["1"] * 6


def test_each_database_is_named_with_its_verdict_and_the_columns_that_its_user_chose(tmp_path):
    stored = StoredCrawl(tmp_path, ["books"])
    verdict = {"completeness": "partial", "evidence": "At least 6 are missing"}
    views = {"hide": ["phone"], "rename": {"title": "Book"}}
    form = stored.form(stored.site("a.example", title="Rare books"), views=views, **verdict)
    stored.records(form, [{"title": "Dune", "phone": "555-0100"}])
    text = " ".join(report_of(stored).body.text(separator=" ").split())
    assert "0 complete, 1 partial, 0 unknown" in text
    assert "Rare books" in text[text.index("Databases") : text.index("Sample records")]
    assert "Partial. At least 6 are missing. Book Dune Sites" in text
    assert text.index("Appendix") < text.index("NBSVM")


def test_crawled_text_stays_text_and_nothing_is_loaded(tmp_path):
    stored = StoredCrawl(tmp_path, [MARKUP])
    site = stored.site("a.example", title=MARKUP, url="javascript:alert(1)")
    form = stored.form(site, page=f"https://a.example/{MARKUP}", fields=[MARKUP])
    stored.records(form, [{MARKUP: MARKUP}])
    page = report_of(stored)
    assert page.body.text().count(MARKUP) >= 6
    assert not page.css("script, img, link, iframe, [src]")
    assert all(link.attributes["href"].startswith("https://") for link in page.css("a"))
    assert not re.search(r"url\(|@import", page.css_first("style").text())


@pytest.mark.parametrize("keywords", [[], ["books"]])
def test_a_crawl_that_found_nothing_has_a_report_that_says_so(tmp_path, keywords):
    assert "No search form was found" in report_of(StoredCrawl(tmp_path, keywords)).body.text()


def test_total_counts_each_finding_distinct_each_site_and_similar_the_relevant(tmp_path):
    stored = StoredCrawl(tmp_path, ["books", "rare maps"])
    library = with_home_page(stored, "library.example", {"book": 9, "map": 1}, 0.1)
    stored.add("site_links", *({"to_site_id": library["id"], "from_site_id": n} for n in range(3)))
    with_home_page(stored, "hotel.example", {"book": 1, "room": 50}, 0.002)
    with_home_page(stored, "overruled.example", {"book": 9}, 0.1, False, by_user=True)
    with stored.snapshot() as snapshot:
        counts = keyword_counts(snapshot)
    assert (counts.total, counts.distinct) == ({"books": 5}, {"books": 3})
    assert counts.similar == {"nb": {"books": 1}, "nbsvm": {"books": 1}}
    assert not counts.has_model


def test_with_examples_the_trained_models_overrule_a_stray_keyword(tmp_path):
    stored = StoredCrawl(tmp_path, ["books"])
    for n in range(15):
        with_home_page(stored, f"l{n}.example", {"book": 5, "novel": 3, f"a{n}": 1}, 0.1, True)
        with_home_page(stored, f"h{n}.example", {"room": 5, "suit": 3, f"b{n}": 1}, 0.0, False)
    with_home_page(stored, "hotel.example", {"book": 2, "room": 5, "suit": 3}, 0.012)
    with stored.snapshot() as snapshot:
        counts = keyword_counts(snapshot)
    assert counts.has_model
    assert counts.distinct["books"] == 16
    assert counts.similar == {"nb": {"books": 15}, "nbsvm": {"books": 15}}


@given(st.lists(st.integers(0, 10**7)).map(sorted), st.integers(0, 10**7))
def test_the_line_stays_inside_its_chart(rises, end):
    chart = step_chart(rises, end)
    assert all(0 <= float(x) <= WIDTH for x in re.findall(r"H([-\d.]+)", chart.path))
    assert all(0 <= float(y) <= HEIGHT for y in re.findall(r"V([-\d.]+)", chart.path))
    assert 2 <= len(chart.x_ticks) <= 6
