"""A wrapper: the transducers that turn the pages of one template into records."""

import json
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ada_url import join_url

from smartcrawler_extractors.errors import WrapperFileError
from smartcrawler_extractors.runtime import Slot, run
from smartcrawler_extractors.tape import Span, Tape
from smartcrawler_extractors.transducer import Transducer
from smartcrawler_extractors.wrapper_file import members, read_transducer, write_transducer

FORMAT = "smartcrawler-wrapper"
VERSION = 1

Record = dict[str, list[str]]


@dataclass(frozen=True)
class Wrapper:
    """`link_fields` hold addresses. A record that lacks one of `required` is dropped.

    A value found outside any record, such as a heading, belongs to the records that follow it.
    """

    transducers: tuple[Transducer, ...]
    fields: tuple[str, ...]
    link_fields: tuple[str, ...] = ()
    required: tuple[str, ...] = ()

    def extract(self, html: str | Tape, url: str | None = None) -> list[Record]:
        """A page's records, missing fields left out. Given its `url`, links are made absolute."""
        tape = html if isinstance(html, Tape) else Tape(html)
        base = _absolute(url, tape.base) if url and tape.base else url
        records = []
        for values in _slots_by_record(self.transducers, tape):
            record: Record = {}
            for state, span in values:
                if text := tape.text(span):
                    if base and state.label in self.link_fields:
                        text = _absolute(base, text)
                    record.setdefault(state.label, []).append(text)
            if record and all(name in record for name in self.required):
                records.append({name: record[name] for name in self.fields if name in record})
        return records

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "fields": list(self.fields),
            "link_fields": list(self.link_fields),
            "required": list(self.required),
            "transducers": [write_transducer(transducer) for transducer in self.transducers],
        }

    @classmethod
    def from_json(cls, data: object) -> "Wrapper":
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise WrapperFileError(f'this is not a wrapper: it lacks "format": "{FORMAT}"')
        if data.get("version") != VERSION:
            raise WrapperFileError(
                f"the wrapper has version {data.get('version')}, and this program reads version "
                f"{VERSION}: a newer wrapper needs a newer SmartCrawler"
            )
        return cls(
            tuple(map(read_transducer, members(data, "transducers", dict))),
            members(data, "fields", str),
            members(data, "link_fields", str),
            members(data, "required", str),
        )

    def save(self, path: str | PathLike[str]) -> None:
        text = json.dumps(self.to_json(), ensure_ascii=False, indent=1)
        Path(path).write_text(text + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Wrapper":
        try:
            return cls.from_json(json.loads(Path(path).read_bytes()))
        except OSError as error:
            raise WrapperFileError(f"cannot read {path}: {error.strerror}") from error
        except WrapperFileError as error:
            raise WrapperFileError(f"{path}: {error}") from error
        except (ValueError, RecursionError) as error:
            raise WrapperFileError(f"{path} is not a wrapper: invalid JSON ({error})") from error


def _slots_by_record(transducers: Iterable[Transducer], tape: Tape) -> list[list[Slot]]:
    records: list[Slot] = []
    headings: dict[str, list[Slot]] = {}
    for slot in _slots(transducers, tape, Span(0, len(tape.data)), in_record=False):
        if slot.state.record:
            records.append(slot)
        else:
            headings.setdefault(slot.state.label, []).append(slot)
    found = []
    for state, span in records:
        if values := _slots(state.nested, tape, span, in_record=True):
            for slots in headings.values():
                above = bisect_right(slots, span.start, key=lambda slot: slot.span.start)
                if above and any(tape.text(value.span) for value in values):
                    values.append(slots[above - 1])
            found.append(values)
    return found


def _slots(
    transducers: Iterable[Transducer], tape: Tape, region: Span, *, in_record: bool
) -> list[Slot]:
    """The values and outermost records of a region, in page order."""
    found = []
    for transducer in transducers:
        for slot in run(transducer, tape, region):
            if slot.state.nested and (in_record or not slot.state.record):
                found += _slots(slot.state.nested, tape, slot.span, in_record=in_record)
            else:
                found.append(slot)
    return sorted(found, key=lambda slot: slot.span)


def _absolute(base: str, link: str) -> str:
    with suppress(ValueError):
        return str(join_url(base, link))
    return link
