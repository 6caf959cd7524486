"""The wrapper for a region that has no headers to go by."""

from collections.abc import Sequence

from smartcrawler_extractors.discovery.alignment import propose
from smartcrawler_extractors.discovery.assembly import assemble
from smartcrawler_extractors.discovery.columns import Column, useful_columns
from smartcrawler_extractors.discovery.fields import Kind
from smartcrawler_extractors.discovery.nodes import Block, spread
from smartcrawler_extractors.discovery.ranking import SAMPLE, Verdict
from smartcrawler_extractors.wrapper import Wrapper


def list_wrapper(verdict: Verdict) -> Wrapper | None:
    region = verdict.region
    sample = spread(region.records, SAMPLE)
    records = [record for record in sample if verdict.fits(record)]
    columns = useful_columns(propose(records, region.path), records)
    if not any(column.field.kind is Kind.TEXT for column in columns):
        return None
    misfits = [record for record in sample if record not in records]
    return assemble(region.cuts, columns, required=_required(columns, len(records), misfits))


def _required(columns: Sequence[Column], records: int, misfits: list[Block]) -> list[Column]:
    """One field that a pager or a message would lack, and any more that misfits of the sample do.

    Requiring no more than that keeps the records that lack a part which the sample always had.
    """
    full = [one for one in columns if len(one.values) == records and one.field.kind is Kind.TEXT]
    linked = {one.field.owner for one in columns if one.field.kind is Kind.LINK}
    full.sort(key=lambda one: (one.constant, one.field not in linked, not one.field.role))
    required: list[Column] = []
    for column in full:
        having = [
            record
            for record in misfits
            if any(Column.read(field, [record]).values for field in column.fields)
        ]
        if not required or (len(having) < len(misfits) and column.field.label):
            required.append(column)
            misfits = having
    return required
