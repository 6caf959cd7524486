"""Harvests of real ASP.NET WebForms."""

import pytest

from tests.support.harvesting import harvest
from tests.support.webforms import needs_webforms, serve_webforms

pytestmark = needs_webforms


@pytest.fixture
def site(tmp_path):
    with serve_webforms(tmp_path / "mono", records=700, cap=50) as served:
        yield served


def licences(found):
    return {value for record in found.records for value in map(str, record["fields"].values())}


async def test_a_lookup_by_last_name_is_harvested_through_its_search_button_alone(site, tmp_path):
    found = await harvest(site.url, tmp_path / "run", max_requests_per_site=150)
    known = licences(found)
    assert sum(record[0] in known for record in site.records) == len(found.records) > 450
    assert any("page 2" in request.action for request in site.requests())
    assert not any(request.unsafe or request.status >= 500 for request in site.requests())


async def test_a_menu_that_depends_on_another_is_gone_through_in_an_update_panel(site, tmp_path):
    found = await harvest(site.county_url, tmp_path / "run")
    assert {record[0] for record in site.records} <= licences(found)
    assert len(found.records) == 700
    assert not any(request.unsafe or request.status >= 500 for request in site.requests())
