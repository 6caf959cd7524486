import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smartcrawler.fetch.cookies import MAX_COOKIES, CookieJar

SET_AT = "https://www.a.test/app/login"


@pytest.mark.parametrize(
    ("set_cookie", "url", "sent"),
    [
        ("id=1", "https://a.test/app/find", "id=1"),
        ("id=1", "https://a.test/apple", ""),
        ("id=1; Path=/", "https://a.test:8443/", ""),
        ("id=1; path=/; Domain=a.test", "https://b.a.test/", ""),
        ("id=1; Path=/; Secure", "http://a.test/", ""),
        ('id={"a": [1,2]}; Path=/', "https://a.test/", 'id={"a": [1,2]}'),
        ("id=1; Expires=Thu, 01-Jan-1970 00:00:01 GMT", SET_AT, ""),
        ("id=1; Expires=Thu, 01-Jan-1970 00:00:01 GMT; Max-Age=60", SET_AT, "id=1"),
        ("id=1; Expires=never", SET_AT, "id=1"),
    ],
)
def test_a_cookie_goes_only_where_it_belongs(set_cookie, url, sent):
    jar = CookieJar()
    jar.receive(SET_AT, set_cookie)
    assert jar.header(url) == sent


def test_a_site_can_delete_a_cookie_but_not_fill_our_memory():
    jar = CookieJar()
    for n in range(1000):
        jar.receive(SET_AT, f"c{n}=1")
    jar.receive(SET_AT, "c999=; Max-Age=0")
    assert len(jar.to_json()) == MAX_COOKIES - 1


@given(st.text(), st.sampled_from(["Path", "Expires", "Max-Age"]), st.text())
def test_any_cookie_survives_storage_and_stays_one_header_line(value, attribute, text):
    jar = CookieJar()
    jar.receive(SET_AT, f"id={value}; {attribute}={text}")
    header = CookieJar(json.loads(json.dumps(jar.to_json()))).header(SET_AT)
    assert header == jar.header(SET_AT)
    assert header.isprintable()
