"""A search's results as a source of a library. Only their records are kept, and not their files."""

import json

from limner.errors import SourceError
from limner.library.catalog import Catalog
from limner.library.entry import digest
from limner.library.filters import NO_FILTERS
from limner.library.indexing import Indexer
from limner.library.online.pool import searcher_for
from limner.library.report import Report
from limner.library.rows import Row
from limner.library.search import check_count
from limner.notices import Notice
from limner.progress import log
from limner.sources.online.deadline import Deadline
from limner.sources.online.options import Online, notices_for

KEPT = 60  # By default: three requests.


def keep_results(
    catalog: Catalog,
    indexer: Indexer,
    service: str,
    phrase: str,
    n: int | None,
    terms: Online | None,
) -> Report:
    """Add or refresh a search. What is not given stays as it was when the search was added."""
    location = f"{service}:{phrase}"
    known = next((each for each in catalog.sources() if each.location == location), None)
    before = json.loads(catalog.setting(location, "null") if known else "null")
    count, noncommercial, unfiltered = before or (KEPT, False, False)
    if terms is not None:
        noncommercial, unfiltered = terms.noncommercial, terms.unfiltered
    check_count(count := count if n is None else n)

    searcher = searcher_for(Online([service], noncommercial, unfiltered), NO_FILTERS, Deadline())
    found = searcher.search(phrase, count)[:count]
    if not found:
        nothing = Notice("no-results", f"{location} finds no picture that may be used.")
        cause = searcher.failures.get(service, nothing)
        raise SourceError(f"{cause.fact} The library was left as it is.", cause.remedy)
    for line in (*searcher.notes, *notices_for([service])):
        log.warning(line)

    source = known or catalog.source(location, "")
    catalog.set(location, json.dumps([count, noncommercial, unfiltered]))
    stamps = catalog.stamps(source)
    rows = [Row(source.id, each.url, f"{digest(repr(each)):x}", each, b"") for each in found]
    changed = [row for row in rows if stamps.get(row.key) != row.stamp]
    # A search that broke off says nothing about the pictures that it did not reach.
    gone = set() if searcher.failures else stamps.keys() - {row.key for row in rows}
    updated = sum(row.key in stamps for row in changed)
    report = Report(location, len(changed) - updated, updated, len(gone), len(rows) - len(changed))
    indexer.add_rows(changed)
    catalog.delete(source, gone)
    indexer.finish(source, False, report)
    return report
