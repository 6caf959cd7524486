"""A field together with the values that it has in the sample records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from smartcrawler_extractors.discovery.fields import Cut, Field
from smartcrawler_extractors.discovery.nodes import Block
from smartcrawler_extractors.tape import Span
from smartcrawler_extractors.transducer import Delimiters


@dataclass(eq=False)
class Column:
    """A field, in one or more layouts, and its slots by the number of the sample record."""

    fields: list[Field]
    spans: dict[int, list[Span]]
    values: dict[int, list[str]]
    name: str = ""

    @classmethod
    def read(cls, field: Field, records: Sequence[Block]) -> "Column":
        column = cls([field], {}, {})
        for number, record in enumerate(records):
            for span in field.spans(record):
                if text := record.parent.tape.text(span):
                    column.spans.setdefault(number, []).append(span)
                    column.values.setdefault(number, []).append(text)
        return column

    @property
    def field(self) -> Field:
        return self.fields[0]

    @property
    def texts(self) -> list[str]:
        return [text for texts in self.values.values() for text in texts]

    @property
    def labelled(self) -> bool:
        return bool((self.field.owner or self.field).label)

    @property
    def constant(self) -> bool:
        return len(self.values) > 1 and len(set(self.texts)) == 1

    def narrowed(
        self, delimiters: Delimiters, records: Sequence[Block], *, copy: bool = False
    ) -> "Column":
        """Without `copy` the fields themselves change, and so stay the owners of their links."""
        fields = [replace(field) for field in self.fields] if copy else self.fields
        narrowed = Column(fields, {}, {})
        for field in fields:
            field.cuts += (Cut(delimiters),)
            part = Column.read(field, records)
            narrowed.spans |= part.spans
            narrowed.values |= part.values
        return narrowed
