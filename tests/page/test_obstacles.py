import pytest

from smartcrawler.page.obstacles import has_captcha, obstacle
from smartcrawler.page.parse import parse_html

URL = "http://example.org/"
LOGIN = "<form method=post><input name=user><input type=password name=pw><button>Go</button></form>"
ARTICLE = "<p>The county publishes its inspections every week.</p>" * 12


@pytest.mark.parametrize(
    ("html", "wall"),
    [
        ("<title>Just a moment...</title>", "captcha"),
        ("<p>Please verify you are human.</p>", "captcha"),
        ('<form><div class="h-captcha"></div><button>Continue</button></form>', "captcha"),
        (f"<title>Sign in</title>{LOGIN}{ARTICLE}", "login"),
        (LOGIN, "login"),
        ('<p>You must be logged in to view this page.</p><a href="/in">Log in</a>', "login"),
        (f"<h1>Disclaimer</h1>{ARTICLE}<form><input type=submit value='I Agree'></form>", "terms"),
        (f'<title>Terms of use</title>{ARTICLE}<a href="/search?ok=1">I accept</a>', "terms"),
        (f"<title>County</title>{LOGIN}{ARTICLE}", None),
        (f"{LOGIN}<form><input name=q></form>", None),
        (f"{ARTICLE}<p>You must be logged in to post a comment.</p>", None),
        (f"{ARTICLE} Terms <form>We use cookies <button>Accept</button></form>", None),
        (
            f'{ARTICLE}<form><input name=a><input name=b><div class="g-recaptcha"></div></form>',
            None,
        ),
    ],
)
def test_a_wall_stands_in_place_of_the_content(html, wall):
    assert obstacle(parse_html(html, URL)) == wall


def test_a_captcha_belongs_to_the_form_that_holds_it():
    html = """<form><input name=q></form><form><div class="g-recaptcha"></div></form>
        <form>Type the characters shown in the image <input name=c></form>"""
    assert list(map(has_captcha, parse_html(html, URL).forms)) == [False, True, True]
