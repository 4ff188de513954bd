"""What a run has to do, decided from listings alone."""

from dataclasses import dataclass, field, replace

from prosum.discovery import Discovery, PassedOver
from prosum.matching import matched
from prosum.transforms.archive import fingerprints
from prosum.transforms.archive.catalog import Catalog
from prosum.transforms.archive.layout import Document
from prosum.transforms.archive.metrics import Run
from prosum.transforms.archive.ownership import check_owner
from prosum.transforms.archive.utterance_table import record_in, stored_table
from prosum.transforms.audio import RECORDING_SUFFIXES
from prosum.transforms.core.errors import Conflict
from prosum.transforms.core.records import Failure, Source
from prosum.transforms.core.steps import as_failure
from prosum.transforms.core.tally import Tally, tally_failure, tally_passed_over, total
from prosum.transforms.storage.links import is_out_of_reach

_OUT_OF_REACH = "its files cannot be reached, so its summary was kept"


@dataclass
class Plan:
    due: list[Source] = field(default_factory=list)
    up_to_date: list[Source] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)  # known without trying
    kept: dict[str, str] = field(default_factory=dict)  # id -> why its summary stays as it is
    passed_over: list[PassedOver] = field(default_factory=list)
    to_prune: list[str] = field(default_factory=list)
    to_relocate: list[Source] = field(default_factory=list)
    to_record: list[Failure] = field(default_factory=list)
    to_forget: list[str] = field(default_factory=list)  # failures that no longer apply
    to_inherit: dict[str, list[str]] = field(default_factory=dict)  # id -> whose edits it gets
    # What a stopped command, or an earlier release, left undone.
    to_finish_editing: list[str] = field(default_factory=list)
    to_finish_removing: list[str] = field(default_factory=list)

    def tally(self, found: Discovery) -> Tally:
        counts: dict[str, float] = {
            "found": len(found.sources) + len(found.failures),
            "up_to_date": len(self.up_to_date),
            "kept": len(self.kept),
            "pruned": len(self.to_prune),
        }
        strays = tally_passed_over([reason for _, reason in self.passed_over])
        return total(
            [Tally(counts, pruned=list(self.to_prune)), strays, *map(tally_failure, self.failures)]
        )


def make_plan(found: Discovery, run: Run, catalog: Catalog) -> Plan:
    matches = matched(found, run.archive, catalog)
    sources, moved = matches.sources, matches.moved
    plan = Plan(passed_over=list(found.passed_over), to_relocate=moved)
    plan.to_finish_removing = [
        id for id, row in catalog.removed.items() if id in catalog.files or row["digests"] is None
    ]
    plan.to_finish_editing = catalog.lacking_edits()
    records = catalog.summaries | catalog.removed
    records |= {
        source.id: {"origin": source.origin, "source_files": source.paths} for source in moved
    }
    present = {source.id for source in sources} | {failure.id for failure in found.failures}
    _plan_for_the_absent(plan, replace(found, sources=tuple(sources)), run, catalog, records)

    failures = list(found.failures)
    for source in sources:
        try:
            if source.id not in plan.to_prune:
                check_owner(run.archive, source, records.get(source.id, {}))
            originals = matches.originals.get(source.id, [])
            if _holds_removed(originals, catalog) or source.id in catalog.removed:
                plan.passed_over.append(PassedOver(source.paths[0], "taken out by `prosum remove`"))
                continue
            if edited := [id for id in originals if id in catalog.edits]:
                plan.to_inherit[source.id] = edited
            _plan_for(source, plan, run, catalog, found)
        except Conflict as error:
            failures.append(as_failure(source.id, source.paths, error))
    recorded = {failure.id: failure for failure in failures}  # an id has room for one
    for failure in failures:
        earlier = catalog.failures.get(failure.id, {}).get("cause")
        is_new = failure.kind == "transient" or earlier != recorded[failure.id].cause
        plan.failures.append(replace(failure, is_new=is_new))
        plan.to_record += [failure] if is_new and failure is recorded[failure.id] else []
    plan.to_forget = [
        *(s.id for s in plan.up_to_date if s.id in catalog.failures and s.id not in recorded),
        *(
            meeting_id
            for meeting_id, row in catalog.failures.items()
            if meeting_id not in present and any(root.includes(row["file"]) for root in found.roots)
        ),
    ]
    return plan


def _holds_removed(originals: list[str], catalog: Catalog) -> bool:
    """Whether one of them was taken out, and no copy of that one was left in."""
    kept = [catalog.summaries[id]["digests"] for id in originals if id in catalog.summaries]
    gone = [catalog.removed[id]["digests"] for id in originals if id in catalog.removed]
    return any(all(a and b and set(a).isdisjoint(b) for b in kept) for a in gone)


def _plan_for(source: Source, plan: Plan, run: Run, catalog: Catalog, found: Discovery) -> None:
    done = None if source.id in plan.to_prune else catalog.summaries.get(source.id)
    failed = catalog.failures.get(source.id)
    current = fingerprints.of_summary(source, run.settings, catalog.edits.get(source.id, ()))
    if done and (why := _why_kept(source, done, found, run.prunes)):
        plan.kept[source.id] = why
    elif run.forces:
        plan.due.append(source)
    elif done and done["fingerprint"] == current and catalog.is_whole(source.id):
        plan.up_to_date.append(source)
    elif failed and failed["fingerprint"] == fingerprints.of_failure(
        source, run.settings, run.prunes
    ):
        cause = f"{failed['cause']} (as in an earlier run; --force tries it again)"
        plan.failures.append(
            Failure(source.id, failed["file"], cause, failed["kind"], is_new=False)
        )
    else:
        plan.due.append(source)


def _why_kept(source: Source, done: Document, found: Discovery, prunes: bool) -> str | None:
    """Sound cannot be made again once its recording has gone, as a retention policy has it go."""
    recordings = [
        path for path in done["source_files"] if path.lower().endswith(RECORDING_SUFFIXES)
    ]
    names = {file.name for file in source.files}
    lost = [
        p for p in done["source_files"] if p.rpartition("/")[2] not in names and not found.exists(p)
    ]
    if any(
        is_out_of_reach(path, done["mount"]) for path in lost if done["origin"] == source.origin
    ):
        return _OUT_OF_REACH
    has_fewer = len({file for track in source.tracks for file in track.files}) < len(recordings)
    if has_fewer and not set(lost).isdisjoint(recordings) and not prunes:
        return "its recording is gone, so its summary and highlights stay as they are until --prune"
    return None


def _plan_for_the_absent(
    plan: Plan, found: Discovery, run: Run, catalog: Catalog, records: dict[str, Document]
) -> None:
    """Meetings from beneath these inputs that were not found there, half-written ones too."""
    ids = {source.id for source in found.sources} | {failure.id for failure in found.failures}
    unfinished = catalog.files.keys() - records.keys() - ids
    rows = {id: record_in(stored_table(run.archive, id)) for id in unfinished}
    rows |= {id: records[id] for id in catalog.summaries}
    # An input that holds only stray files is as good as empty: a disk may not be mounted.
    paths = [path for s in found.sources if s.tracks or s.id in records for path in s.paths]
    trusted = replace(found, roots=tuple(r for r in found.roots if any(map(r.includes, paths))))
    for meeting_id, row in sorted(rows.items()):
        if "origin" not in row:
            continue
        if trusted.is_gone(row["origin"]) and not any(map(found.exists, row["source_files"])):
            if any(is_out_of_reach(path, row["mount"]) for path in row["source_files"]):
                plan.kept[meeting_id] = _OUT_OF_REACH
            elif run.prunes:
                plan.to_prune.append(meeting_id)
        elif meeting_id not in ids and any(root.covers(row["origin"]) for root in trusted.roots):
            plan.kept[meeting_id] = (
                "it is excluded or no longer a meeting, but its summary stays until `prosum remove`"
            )
