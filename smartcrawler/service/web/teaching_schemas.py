"""The API's answers about archived pages and lessons."""

from pydantic import BaseModel, Field

from smartcrawler.records.teaching.lessons import Layout
from smartcrawler.service.web.schemas import Page, Record, Values


class RecordOnPage(Record):
    own_page: str | None = Field(description="The id of its own page, if that is archived.")
    texts: list[str] = Field(description="What its row in the list of results says.")


class PageWithRecords(Page):
    layout: Layout
    records: list[RecordOnPage]


class Extraction(BaseModel):
    fields: list[str]
    taught: list[str]
    records: list[Values]
    warnings: list[str]


class FieldEffect(BaseModel):
    field: str
    gained: int
    changed: int
    lost: int
    blank: int = Field(description="The records that are left without it.")
    blank_on: str | None = Field(description="The id of a page of one of those.")
    samples: list[tuple[list[str], list[str]]] = Field(description="Changed values, old and new.")


class Effect(BaseModel):
    records: int
    records_gained: int
    records_lost: int
    fields: list[FieldEffect]


class Applied(Effect):
    site: str


class Lesson(BaseModel):
    number: int
    at: float
    fields: list[str]
    replaces: bool = Field(description="It says how to read the whole list.")
