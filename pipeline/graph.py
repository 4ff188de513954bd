"""The job. Beam runs it over many meetings, and `prosum.summarize` over one.

A step marked * is spread over workers, and then grouped by meeting. A meeting that fails leaves by
a side output, and one that does not need a step passes straight through it.
"""

from prosum.transforms.archive.metrics import Run
from prosum.transforms.archive.steps import ApplyEdits, NameVoices, Publish, RecallOrRead
from prosum.transforms.core.records import Kinds, Meeting, Source
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import Flow, One, result_of
from prosum.transforms.summary.records import Summary
from prosum.transforms.summary.steps import Compose, HearAgain, Rank, RecognizeChosen, Write
from prosum.transforms.utterances.scripts import AlignScript, FindScriptsSpeech
from prosum.transforms.utterances.sentences import RecallWords, Recognize
from prosum.transforms.utterances.steps import (
    AsTranscribed,
    FitTranscript,
    Listen,
    Measure,
    Read,
    Reading,
)


def archived(sources: Flow[Source], run: Run, kinds: Kinds = Kinds()) -> Flow[Summary]:
    settings, cache = run.settings, run.archive.cache()
    readings = sources | RecallOrRead(run)
    meetings = measured(readings, settings, cache, kinds) | ApplyEdits(run)
    if kinds.recordings:
        meetings = meetings | NameVoices(run)  # those whom the owner has asked to have remembered
    return summarized(meetings, settings, cache) | Publish(run)


def unarchived(sources: Flow[Source], settings: Settings) -> Flow[Summary]:
    return summarized(measured(sources | Read(settings), settings), settings)


def measured(
    readings: Flow[Reading], settings: Settings, cache: str | None = None, kinds: Kinds = Kinds()
) -> Flow[Meeting]:
    if not kinds.recordings:
        return readings | AsTranscribed()
    if kinds.scripts and settings.uses_speech_model:  # * times for an untimed transcript
        readings = readings | FindScriptsSpeech(settings) | AlignScript(settings, cache)
    if kinds.transcripts:  # * does it keep time with the sound, and who says each line?
        readings = readings | FitTranscript(settings)
    meetings = readings | Listen(settings)  # * speech and voices, where no transcript gives them
    if settings.transcribe == "all":
        meetings = meetings | Recognize(settings, cache)  # * words, cut into sentences
    elif settings.transcribe is None and cache:
        meetings = meetings | RecallWords(cache)
    return meetings | Measure(settings.engine)  # * prosody, of lines that were not yet final


def summarized(
    meetings: Flow[Meeting], settings: Settings, cache: str | None = None
) -> Flow[Summary]:
    choices = meetings | Rank(settings)  # normalize, score, walk, select
    if settings.transcribe == "highlights":
        choices = choices | RecognizeChosen(settings, cache)  # *
    elif settings.transcribe == "all" and settings.accurate_model:
        choices = choices | HearAgain(settings, cache)  # * the shortlist, with the accurate model
    if settings.writes:
        choices = choices | Write(settings)  # minutes, checked against what they cite
    return choices | Compose(settings, cache)


def measured_here(source: Source, settings: Settings, cache: str | None = None) -> Meeting:
    return result_of(measured(One(source) | Read(settings), settings, cache))
