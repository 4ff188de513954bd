"""The steps from a meeting's files to its measured utterances."""

from dataclasses import dataclass, replace

import numpy as np

from prosum.transforms.core.errors import InputError, NotATranscript
from prosum.transforms.core.records import Floats, Meeting, Source, Utterance
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import Out, Spread, Step
from prosum.transforms.speech.alignment.script import Sentence, sentences_in
from prosum.transforms.speech.speakers.attribution import attributed
from prosum.transforms.speech.speakers.microphones import reunited
from prosum.transforms.speech.speakers.models import may_find_speakers
from prosum.transforms.speech.speakers.turns import find_turns, numbered
from prosum.transforms.transcripts import TABLE_SUFFIXES, read_transcript
from prosum.transforms.transcripts.decoding import read_document
from prosum.transforms.utterances import fitting
from prosum.transforms.utterances.assemble import assemble, with_prosody
from prosum.transforms.utterances.measure import Pass, pass_over
from prosum.transforms.utterances.spans import Span, plan_spans
from prosum.transforms.utterances.untimed import read_words

_WORTH_SAYING, _WORTH_FILLING = 0.1, 0.25  # shares of the sound that a transcript skips


@dataclass(frozen=True, eq=False)
class Reading:
    """What is known of a meeting before its utterances are."""

    source: Source
    meeting: Meeting | None = None  # once they are
    gaps: Floats | None = None  # in that meeting, where speech is yet to be found
    transcript: Meeting | None = None  # yet to be compared with the sound
    is_aligned: bool = False  # so that it needs no shifting
    script: tuple[Sentence, ...] | None = None  # yet to be aligned
    script_speech: Meeting | None = None
    notes: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()

    def without_text(self, error: InputError) -> "Reading":
        return Reading(self.source, notes=(f"summarized from the recording alone: {error}",))


@dataclass
class Read(Step[Source, Reading]):
    settings: Settings

    def process(self, source: Source) -> Reading:
        if not source.tracks:
            return Reading(source, read_words(source))
        alone, may_align = Reading(source), self.settings.uses_speech_model
        if source.transcript and not (source.script == source.transcript and may_align):
            try:
                return Reading(source, transcript=read_transcript(source))
            except NotATranscript as error:
                if not source.script:
                    return alone.without_text(error)
        if not source.script:
            return alone
        if not may_align:
            unused = (
                f"{source.script.name} has no times and was not used. If it is the transcript, "
                "--transcribe all aligns it with the recording"
            )
            return Reading(source, notes=(unused,))
        try:
            return Reading(source, script=tuple(sentences_in(read_document(source.script).text)))
        except InputError as error:
            return alone.without_text(error)


class AsTranscribed(Step[Reading, Meeting]):
    def process(self, reading: Reading) -> Meeting:
        assert reading.meeting is not None
        return reading.meeting


@dataclass
class OverSpans(Spread[Reading, Out]):
    """A step whose pieces of work are passes over spans of the sound."""

    settings: Settings

    def work(self, span: Span) -> Pass:
        return pass_over(span, self.settings)


class FitTranscript(OverSpans[Reading]):
    """The same pass finds its speakers or, if it names them, measures its lines as they stand."""

    def split(self, reading: Reading) -> list[Span]:
        source, transcript = reading.source, reading.transcript
        if transcript is None:
            return []
        if transcript.has_speakers or not may_find_speakers(source, self.settings):
            return plan_spans(source, transcript)
        return plan_spans(source, None, "voices")

    def join(self, reading: Reading, parts: list[Pass]) -> Reading:
        source, transcript = reading.source, reading.transcript
        if transcript is None:
            return reading
        turns = _turns(source, parts, self.settings)
        sound = fitting.activity(np.concatenate([part.power for part in parts]))
        fitted = transcript if reading.is_aligned else fitting.fitted(transcript, sound)
        # A table's rows are the utterances, one for one: its owner may have deleted the rest.
        is_table = source.transcript and source.transcript.name.lower().endswith(TABLE_SUFFIXES)
        keeps_rows = bool(is_table or transcript.labels)
        lines = fitted or transcript
        meeting = assemble(
            source, attributed(lines, turns, not keeps_rows) if turns else lines, parts
        )
        by_voice = (
            assemble(source, Meeting(source, turns, speakers_found=True), parts) if turns else None
        )
        if not fitted:
            caveats = (fitting.MISMATCH,)
            return Reading(source, by_voice and replace(by_voice, caveats=caveats), caveats=caveats)
        if fitted is transcript and parts[0].values is not None:
            meeting = with_prosody(meeting, parts)
        gaps, share = fitting.left_out(meeting, sound)
        may_fill = fitted is transcript and not (keeps_rows or reading.is_aligned)
        if share > _WORTH_FILLING and may_fill:
            if not by_voice:
                return Reading(source, meeting, gaps)
            meeting = fitting.completed(meeting, gaps, by_voice)
        elif share > _WORTH_SAYING:
            caveat = (
                f"The transcript skips about {share:.0%} of the sound, which was not summarized."
            )
            meeting = replace(meeting, caveats=(*meeting.caveats, caveat))
        if turns:  # the transcript may skip the first speaker
            meeting = replace(meeting, utterances=numbered(meeting.utterances))
        return Reading(source, meeting)


class Listen(OverSpans[Meeting]):
    """Utterances that neither speakers nor sentences will change are measured in the same pass."""

    def split(self, reading: Reading) -> list[Span]:
        source = reading.source
        if reading.meeting:
            return [] if reading.gaps is None else plan_spans(source, None)
        if may_find_speakers(source, self.settings):
            return plan_spans(source, None, "voices")
        will_be_cut = self.settings.transcribe == "all" and not source.transcript
        return plan_spans(source, None, "speech" if will_be_cut else "prosody")

    def join(self, reading: Reading, parts: list[Pass]) -> Meeting:
        source, partial = reading.source, reading.meeting
        if partial and not any(len(part.bounds) for part in parts):
            return partial
        turns = _turns(source, parts, self.settings)
        found = assemble(
            source, Meeting(source, turns, speakers_found=True) if turns else None, parts
        )
        if parts[0].values is not None:
            found = with_prosody(found, parts)
        if partial and reading.gaps is not None:
            return fitting.completed(partial, reading.gaps, found)
        return replace(found, notes=(*reading.notes, *found.notes), caveats=reading.caveats)


@dataclass
class Measure(Spread[Meeting, Meeting]):
    engine: str

    def split(self, meeting: Meeting) -> list[Span]:
        if not meeting.unmeasured:
            return []
        return plan_spans(meeting.source, meeting.take(np.array(meeting.unmeasured)))

    def work(self, span: Span) -> Pass:
        return pass_over(span, Settings(engine=self.engine))

    def join(self, meeting: Meeting, parts: list[Pass]) -> Meeting:
        return with_prosody(meeting, parts) if parts else meeting


def _turns(source: Source, parts: list[Pass], settings: Settings) -> tuple[Utterance, ...]:
    count = settings.speakers if isinstance(settings.speakers, int) else None
    turns = find_turns([section for part in parts for section in part.voices], count)
    return turns if count else reunited(turns, source.tracks)
