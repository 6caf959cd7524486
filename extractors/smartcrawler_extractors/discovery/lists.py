"""The wrapper for a region that has no headers to go by."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from smartcrawler_extractors.discovery.alignment import propose
from smartcrawler_extractors.discovery.assembly import assemble
from smartcrawler_extractors.discovery.columns import Column
from smartcrawler_extractors.discovery.fields import Field, Kind
from smartcrawler_extractors.discovery.markup import is_advert, is_furniture, lasting_features
from smartcrawler_extractors.discovery.nodes import TEXT, Block, Node, spread
from smartcrawler_extractors.discovery.ranking import SAMPLE, Verdict
from smartcrawler_extractors.discovery.regions import Region
from smartcrawler_extractors.discovery.sifting import useful_columns
from smartcrawler_extractors.patterns import ATTRIBUTES, Selector, start_tag
from smartcrawler_extractors.tape import ANCESTORS
from smartcrawler_extractors.tree import Step
from smartcrawler_extractors.wrapper import Wrapper

_MAX_REFUSED = 8


def list_wrapper(verdict: Verdict) -> Wrapper | None:
    region = verdict.region
    sample = spread(region.records, SAMPLE)
    records = [record for record in sample if verdict.fits(record)]
    columns = useful_columns(propose(records, region.path), records)
    if not any(column.field.kind is Kind.TEXT for column in columns):
        return None
    misfits = [record for record in sample if record not in records]
    required = _required(columns, len(records), misfits)
    return assemble(region.cuts, columns, required=required, refusal=_refusal(region))


def _refusal(region: Region) -> str:
    """Adverts and sidebars may have the very markup of the records, but for what is around it."""
    own = {record.parent for record in region.records}
    marks: Counter[Step] = Counter()
    for page in {record.parent.tape: record.parent.page for record in region.records}.values():
        starts = {span.start for span in Field(region.cuts).spans(Block.inside(page))}
        for node in page.walk():
            if node.name != TEXT and node.inner.start in starts:
                marks.update(_furniture_around(node, only_adverts=node in own))
    usual = Counter(step for node in own for step in _furniture_around(node, only_adverts=False))
    steps = sorted(step for step in marks if usual[step] * 2 < len(own))[:_MAX_REFUSED]
    return "|".join(
        f"^{ATTRIBUTES}[^<]*{start_tag(Selector((Step(),), within=step))}" for step in steps
    )


def _furniture_around(node: Node, *, only_adverts: bool) -> set[Step]:
    """The record's first child names these among its ancestors."""
    steps = set()
    for one in islice(node.lineage(), ANCESTORS):
        features = lasting_features(one)
        if adverts := list(filter(is_advert, features)):
            steps.add(Step(one.name, (adverts[0],)))
        elif not only_adverts and is_furniture(one) and one.name != "body":
            steps.add(Step(one.name, tuple(features)))
    return steps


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
