import pytest

from tests.support.small_web import SmallWeb


@pytest.fixture
async def web(tmp_path):
    async with SmallWeb(tmp_path / "run") as small_web:
        yield small_web
