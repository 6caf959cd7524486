import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, select

from smartcrawler.errors import SmartCrawlerError, StorageError
from smartcrawler.settings import Settings
from smartcrawler.store import schema
from smartcrawler.store.batch import Batch
from smartcrawler.store.directory import open_store


def writing(folder):
    return open_store(Settings(dir=folder), write=True)


async def test_the_migrations_build_todays_schema(tmp_path):
    async with writing(tmp_path):
        pass
    with create_engine(f"sqlite:///{tmp_path}/crawl.sqlite").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


async def test_a_database_of_a_later_format_is_refused_untouched(tmp_path):
    async with writing(tmp_path):
        pass
    with sqlite3.connect(tmp_path / "crawl.sqlite") as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="from a newer SmartCrawler"):
        async with writing(tmp_path):
            pass
    assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("9999",)]


async def test_a_batch_is_stored_whole_or_not_at_all(tmp_path):
    async with writing(tmp_path) as database:
        batch = Batch()
        batch.add(schema.hosts, [{"host": "a.test"}])
        batch.put(schema.robots, [{"origin": "http://a.test", "body": None}])
        with pytest.raises(StorageError, match="NOT NULL"):
            await database.commit(batch)
        assert await database.rows(select(schema.hosts)) == []


async def test_a_second_writer_is_refused(tmp_path):
    async with writing(tmp_path):
        with pytest.raises(SmartCrawlerError, match=tmp_path.name):
            async with writing(tmp_path):
                pass
