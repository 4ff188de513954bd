"""`prosum import`."""

import argparse
from collections import Counter

from prosum.cli import options
from prosum.cli.console import progress_bar
from prosum.transforms import storage
from prosum.transforms.archive.parquet import is_table, sealed_table
from prosum.transforms.core.errors import InputError, UsageError
from prosum.transforms.core.records import Failure
from prosum.transforms.core.reporting import log, report_failure, report_progress
from prosum.transforms.core.wording import counted, plain
from prosum.transforms.research.corpora import CORPORA
from prosum.transforms.research.corpora.companions import find_recordings, read_references
from prosum.transforms.research.corpora.corpus import Corpus
from prosum.transforms.research.corpora.nxt import Release
from prosum.transforms.research.corpora.splits import SPLITS, split_of
from prosum.transforms.storage import File
from prosum.transforms.storage.links import link_or_copy
from prosum.transforms.storage.seals import check_replaceable
from prosum.transforms.transcripts.tables.arrow import to_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=CORPORA)
    parser.add_argument("corpus", metavar="CORPUS", help="the NXT release: a folder or ZIP archive")
    options.add_output(parser, meaning="gets a table for each meeting")
    parser.add_argument(
        "--audio", metavar="DIR", help="holds the recordings, under their official names"
    )
    parser.add_argument(
        "--references",
        metavar="FILE",
        help="a table of meeting, annotator and dialogue_act, to replace the release's summaries",
    )
    parser.add_argument("--split", choices=SPLITS, help="import only these meetings")


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("import", beam_arguments)

    name, path, output, split = arguments.name, arguments.corpus, arguments.output, arguments.split
    corpus, audio, references = CORPORA[name], arguments.audio, arguments.references
    release, folder = Release(path), storage.absolute(output)
    if storage.stat(folder):
        raise UsageError(f"--output {output} is a file; name a folder")
    available = corpus.meetings(release)
    meetings = [meeting for meeting in available if split in (None, split_of(meeting))]
    if not available:
        raise UsageError(
            f"{path} holds no *.{corpus.act_layer}.xml files: is it {name.upper()}'s NXT release?"
        )
    if not meetings:
        raise UsageError(f"{path} holds no meeting of the {split} split")
    chosen = _references(references, available) if references else {}
    recordings = _recordings(audio, meetings, corpus) if audio else {}
    for id in meetings:
        check_replaceable(storage.join(folder, f"{id}.parquet"), is_table)

    counts: Counter[str] = Counter()
    with progress_bar(dict.fromkeys(meetings, 1.0)):
        for id in meetings:
            try:
                meeting = corpus.read(release, id, chosen.get(id, ()))
            except InputError as error:
                report_failure(Failure(id, path, str(error)))
                counts["failed"] += 1
                continue
            storage.write_bytes(
                storage.join(folder, f"{id}.parquet"), sealed_table(to_table(meeting))
            )
            for note in meeting.notes:
                log.warning("%s: %s", plain(id), plain(note))
            if recording := recordings.get(id):
                extension = recording.name.rpartition(".")[2]
                link_or_copy(recording, storage.join(folder, f"{id}.{extension}"))
            counts.update(
                imported=1, labelled=int(bool(meeting.labels)), paired=int(id in recordings)
            )
            report_progress(id, 1)
    print(
        f"Imported {counted(counts['imported'], 'meeting')} into {folder}: "
        f"{counts['labelled']} with labels, {counts['paired']} with a recording."
    )
    return int(bool(counts["failed"]))


def _references(path: str, meetings: list[str]) -> dict[str, list[set[str]]]:
    file = storage.stat(storage.absolute(path))
    if file is None:
        raise UsageError(f"--references {path}: no such file")
    references = read_references(file)
    if references.keys().isdisjoint(meetings):
        raise UsageError(f"--references {path} names none of this corpus's meetings")
    if unknown := sorted(references.keys() - set(meetings)):
        log.warning("--references names meetings the corpus lacks: %s", plain(", ".join(unknown)))
    return references


def _recordings(folder: str, meetings: list[str], corpus: Corpus) -> dict[str, File]:
    recordings = find_recordings(folder, meetings, corpus.recordings)
    if not recordings:
        example = f"{meetings[0]}{corpus.recordings[0]}.wav"
        raise UsageError(f"--audio {folder} holds no recording named like {example}")
    return recordings
