"""The daemon as it is deployed: behind a real TLS proxy, and beside a real search service."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest
from aiohttp.web import json_response

from tests.service.browser import chromium, expect, tab
from tests.service.daemon import serving
from tests.support.chromium import needs_chromium
from tests.support.command import in_background
from tests.support.register import Register, permits
from tests.support.search_services import free_port, needs_searx, running, searx
from tests.support.server import serve

TOKEN = "a-token-for-these-tests"
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off; client_body_temp_path temp; proxy_temp_path temp;
    fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate site; ssl_certificate_key site.key;
        location / {{
            proxy_pass {daemon};
            proxy_set_header Host $http_host;
            proxy_buffering off;
        }}
    }}
}}
"""


@contextmanager
def tls_proxy(folder, daemon):
    """Its `location` is the one in the manual."""
    issue = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=site -keyout site.key -out site"
    subprocess.run(issue.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(NGINX.format(port=(port := free_port()), daemon=daemon.url))
    with running(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, folder):
        yield f"https://127.0.0.1:{port}/"


@needs_chromium
@pytest.mark.skipif(not all(map(shutil.which, ["nginx", "openssl"])), reason="needs nginx, openssl")
def test_signing_in_behind_a_tls_proxy(tmp_path):
    with (
        in_background(serve(Register(permits(12)).routes)) as site,
        serving(
            tmp_path / "run", [site.url()], environment={"SMARTCRAWLER_TOKEN": TOKEN}
        ) as daemon,
        tls_proxy(tmp_path, daemon) as url,
        chromium() as browser,
        tab(browser, ignore_https_errors=True) as page,
    ):
        page.goto(url)
        page.get_by_label("Token").fill("not the token")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not the server's token")
        assert page.request.get(f"{url}api/crawls").status == 401
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Start your first crawl").click()
        page.get_by_role("textbox", name="Sites to start from").fill(site.url())
        page.get_by_role("button", name="Start crawl").click()
        expect(page.locator("[data-total=records]")).to_have_text("12")

        [cookie] = page.context.cookies()
        assert cookie["secure"] and cookie["httpOnly"] and TOKEN not in cookie["value"]
        foreign = {"origin": "https://elsewhere.example"}
        assert page.request.get(f"{url}api/crawls", headers=foreign).status == 403
        assert all(asked.startswith(url) for asked in page.asked) and page.faults == []


@needs_searx
def test_a_topic_alone_leads_to_records_through_a_search_service(tmp_path):
    register = Register(permits(25))

    def engine(request):
        found = [{"link": site.url(), "name": "Permits", "text": "Search permits"}]
        return json_response({"found": found * ("permits" in request.query["q"])})

    with (
        in_background(serve(register.routes)) as site,
        in_background(serve({"/": engine})) as upstream,
        searx(tmp_path, upstream.url()) as url,
        serving(
            tmp_path / "run", [site.url()], environment={"SMARTCRAWLER_SEARXNG_URL": url}
        ) as daemon,
    ):
        name = daemon.start(topic="permits, licences")
        assert daemon.finished(name)["totals"]["records"] == 25
        [found] = daemon.all(f"{name}/sites")
        assert (found["url"], found["found_by"]) == (site.url(), "topic search")
