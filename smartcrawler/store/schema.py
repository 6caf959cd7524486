"""The tables of today's format. Any change here needs a migration beside it.

Ids are fingerprints of what a row stands for, so a page's whole outcome can be written without
reading anything back, and writing it twice does no harm. Times are Unix seconds.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()

# Listings come in the same order from both databases, whatever the server's language.
_SORTED_BY_BYTES = Text().with_variant(Text(collation="C"), "postgresql")


def _key(name: str = "id") -> Column[Any]:
    return Column(name, BigInteger, primary_key=True, autoincrement=False)


def _reference(name: str) -> Column[Any]:
    return Column(name, BigInteger, nullable=False)


def _count(name: str) -> Column[Any]:
    return Column(name, BigInteger, nullable=False, server_default="0")


def _number(name: str) -> Column[Any]:
    return Column(name, Float, nullable=False, server_default="0")


def _flag(name: str) -> Column[Any]:
    return Column(name, Boolean, nullable=False, server_default=text("false"))


def _text(name: str) -> Column[Any]:
    return Column(name, Text, nullable=False, server_default="")


def _json(name: str) -> Column[Any]:
    return Column(name, JSON(none_as_null=True))


# Politeness belongs to the host, whichever crawl is asking.

hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    _number("next_allowed_at"),
    _number("slowdown"),
    _count("refusals"),
    _count("holder"),  # on PostgreSQL, the epoch of the worker that is asking it
    _number("last_ended_at"),
)

robots = Table(
    "robots",
    metadata,
    Column("origin", Text, primary_key=True),
    _count("status"),
    Column("body", LargeBinary, nullable=False),
    _number("expires_at"),
)

# Locating and exploring

crawls = Table(
    "crawls",
    metadata,
    _key(),
    _text("name"),
    _json("keywords"),
    _json("learnt"),
    _count("requests"),
    _count("round"),  # rises with each refresh
    _number("round_started_at"),
    _text("stop_reason"),
    _number("created_at"),
    _count("earlier_requests"),  # before this round, which alone the limits count
)

sites = Table(
    "sites",
    metadata,
    _key(),
    _reference("crawl_id"),
    Column("name", _SORTED_BY_BYTES, nullable=False, server_default=""),
    _text("domain"),
    _text("url"),  # the entry point
    _flag("seed"),
    _text("found_by"),
    _text("found_on"),
    _text("anchor"),
    _text("context"),
    _count("in_links"),
    _number("similarity"),
    _count("queue"),
    _number("priority"),
    _text("title"),
    Column("relevant", Boolean),  # unknown until the home page is fetched
    _number("relevance"),
    _json("keywords"),  # those of the topic that its home page has
    _flag("deep"),
    _json("state"),
    _json("cookies"),
    _count("requests"),
    _count("pages"),
    _text("stop"),  # a `Stop`; empty while there is work left
    _text("stop_reason"),
    _number("not_before"),
    _text("lease_owner"),  # it counts only while that worker runs
    Index("sites_frontier", "crawl_id", "stop", "queue", "priority"),
    Index("sites_by_domain", "crawl_id", "domain"),
    # Most sites are mere candidates, which totals and listings can pass over.
    Index(
        "sites_of_note",
        *("crawl_id", "deep", "relevant", "seed"),
        sqlite_where=text("deep = 1 OR seed = 1 OR relevant IS NOT NULL"),
        postgresql_where=text("deep OR seed OR relevant IS NOT NULL"),
    ),
)

home_pages = Table(
    "home_pages",
    metadata,
    _key("site_id"),
    _reference("crawl_id"),
    _number("strength"),
    _json("counts"),
    Column("label", Boolean),  # set if the Site Classifier is to learn from it
    _flag("by_user"),
    Index("home_pages_by_label", "crawl_id", "by_user", "label"),
)

site_links = Table(
    "site_links", metadata, _key("to_site_id"), _key("from_site_id"), sqlite_with_rowid=False
)

searches = Table(
    "searches",
    metadata,
    _key("crawl_id"),
    Column("provider", Text, primary_key=True),
    Column("question", Text, primary_key=True),
    _count("pages"),
)

centre_pages = Table(
    "centre_pages", metadata, _key("site_id"), _key("key"), _text("url"), _flag("is_read")
)

links = Table(
    "links",
    metadata,
    _key("site_id"),
    _key("key"),
    _text("url"),
    _count("depth"),
    _text("anchor"),
    _text("context"),
    _number("score"),
    Column("parent_key", BigInteger),
    _text("outcome"),  # an `Outcome`; empty until it is visited
    _count("forms"),
    _flag("is_sitemap"),
    sqlite_with_rowid=False,
)

# Harvesting

forms = Table(
    "forms",
    metadata,
    _key(),
    _reference("site_id"),
    _text("page"),
    _text("action"),
    _text("method"),
    _json("fields"),
    _flag("searchable"),
    _flag("safe"),
    _flag("relevant"),
    _number("score"),
    _json("reasons"),
    _text("kind"),
    _number("likeness"),
    _json("panel"),  # the form as last read, tokens included
    _text("status"),  # a `FormStatus`
    _text("status_reason"),
    _flag("approved"),
    _json("harvest"),  # the machine's `State`
    _json("record_key"),
    _count("requests"),
    _count("records"),
    Column("total", BigInteger),
    _flag("total_is_stated"),
    _number("found_at"),
    _count("found_after"),  # the crawl's requests until then
    _text("completeness"),  # a `Completeness`; empty until it is harvested
    _text("evidence"),
    Column("same_as", BigInteger),  # the form that has given its records
    _json("source"),  # if it is no HTML form, what was found, as a `SourceFile`
    _text("source_file"),  # the user's own, as text
    _json("views"),  # `ColumnViews` from the console, in place of those of that file
    _json("lessons"),  # each a `Lesson`, the oldest first
    Index("forms_by_site", "site_id"),
)

wrappers = Table(
    "wrappers",
    metadata,
    _key("form_id"),
    Column("version", Integer, primary_key=True, autoincrement=False),
    _text("origin"),
    _json("wrapper"),
    _number("created_at"),
)

queries = Table(
    "queries",
    metadata,
    _key(),
    _reference("form_id"),
    _count("number"),
    _count("round"),
    _json("values"),
    _json("plan"),  # why it was asked
    _count("pages"),
    _count("rows"),
    _count("new"),
    Column("total", BigInteger),
    _text("ending"),  # an `Ending`; empty while it runs
    _text("message"),
    Index("queries_by_form", "form_id", "number"),
)

result_pages = Table(
    "result_pages",
    metadata,
    _key(),
    _reference("form_id"),
    _reference("query_id"),
    _text("kind"),  # a `PageKind`
    _count("sequence"),  # among all the pages of its form
    _count("number"),  # within its query
    _count("rows"),
    _text("url"),
    _number("fetched_at"),
    _text("archive"),
    Column("archive_offset", BigInteger, nullable=False),
    Column("archive_end", BigInteger, nullable=False),
    Index("result_pages_by_form", "form_id", "sequence"),
    Index("result_pages_by_archive", "archive", "archive_end"),
)

records = Table(
    "records",
    metadata,
    _key(),
    _reference("site_id"),
    _reference("form_id"),
    _reference("position"),  # the order in which its form gave it
    _text("key"),
    _json("fields"),
    _text("link"),  # its own page, if it has one
    _json("details"),
    _json("files"),
    _reference("page_id"),  # where `fields` were read
    _count("wrapper_version"),
    _number("first_seen"),
    _count("round"),  # the latest in which it was seen
    Column("gone_at", Float),
    _text("list_name"),  # empty for the main list of its pages
    _count("found_round"),  # these four are described with `StoredRecord`
    _count("visit_round"),
    _count("details_round"),
    _json("visit"),
    _json("taught"),  # what its form's lessons find, which is shown over `fields`
    Index("records_by_form", "form_id", "position"),
    Index("records_by_site", "site_id", "gone_at", "form_id"),  # counting reads only this
)

sightings = Table(
    "sightings",
    metadata,
    _key("page_id"),
    _key("record_id"),
    _reference("query_id"),
    _count("place"),  # on its page
    _flag("is_first"),  # of its record in that round
    _number("seen_at"),
    _count("wrapper_version"),
    Index("sightings_by_record", "record_id"),
    sqlite_with_rowid=False,
)

changes = Table(
    "changes",
    metadata,
    _key("record_id"),
    Column("round", Integer, primary_key=True, autoincrement=False),
    _text("kind"),  # new, changed or gone
    _json("before"),
    _number("at"),
    _json("after"),
    _json("differences"),  # each a field, its old values and its new ones
    _json("detail_differences"),  # the same, on the record's own page
    Column("sequence", BigInteger),  # in the feed
    Index("changes_by_sequence", "sequence"),
)

checks = Table(  # see `Check`
    "checks",
    metadata,
    _key("form_id"),
    Column("round", Integer, primary_key=True, autoincrement=False),
    _flag("is_complete"),
    _text("wanted"),
    _text("gap"),
    _flag("is_setback"),
    _count("doubtful"),
    _number("at"),
)

# The service

jobs = Table(
    "jobs",
    metadata,
    _key("crawl_id"),
    _text("state"),  # a `State`
    _text("error"),
    _json("options"),
    _count("round"),  # if it is above the crawl's, a refresh is to begin
    _number("ended_at"),
    _json("timeline"),
    _count("announced"),  # the latest round that the webhook has heard of
)

# Many machines. These stay empty on SQLite.

runs = Table(
    "runs",
    metadata,
    _key("crawl_id"),
    _json("orders"),  # the settings and instructions that every worker follows
    _flag("is_over"),
    _count("edition"),  # of what was learnt
)

workers = Table(
    "workers",
    metadata,
    _key("epoch"),  # new each time a process joins
    _text("name"),
    _count("slots"),  # 0 for a command that must have the database to itself
    _number("lease_until"),
    _flag("is_idle"),
)

domains = Table(
    "domains",
    metadata,
    _key("crawl_id"),
    Column("domain", Text, primary_key=True),
    _count("requests"),
)

archived = Table(
    "archived",
    metadata,
    Column("archive", Text, primary_key=True),
    _key("archive_offset"),
    Column("warc", LargeBinary, nullable=False),
)

# What sites ask their visitors to accept

terms = Table(
    "terms",
    metadata,
    _key(),
    _reference("crawl_id"),
    _text("site"),  # by name, since consent can come before the site does
    _text("page"),
    _text("text"),
    _text("button"),
    _number("found_at"),
    Column("accepted_at", Float),
    _text("problem"),
    Index("terms_by_site", "crawl_id", "site"),
)
