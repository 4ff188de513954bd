"""The steps that give times to a transcript that has none."""

from dataclasses import replace

from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import Mask, Meeting
from prosum.transforms.speech.alignment.align import aligned, check_length
from prosum.transforms.speech.recognition.cache import WordCache
from prosum.transforms.speech.recognition.steps import Recognizing
from prosum.transforms.utterances.assemble import assemble
from prosum.transforms.utterances.measure import Pass
from prosum.transforms.utterances.spans import Span, plan_spans
from prosum.transforms.utterances.steps import OverSpans, Reading


class FindScriptsSpeech(OverSpans[Reading]):
    share = 0.05

    def split(self, reading: Reading) -> list[Span]:
        return [] if reading.script is None else plan_spans(reading.source, None, "speech")

    def join(self, reading: Reading, parts: list[Pass]) -> Reading:
        if reading.script is None:
            return reading
        speech = assemble(reading.source, None, parts)
        try:
            check_length(reading.script, speech)
        except InputError as error:
            return reading.without_text(error)
        return replace(reading, script_speech=speech)


class AlignScript(Recognizing[Reading, Reading]):
    def wanted(self, reading: Reading) -> tuple[Meeting, Mask | bool] | None:
        return (reading.script_speech, True) if reading.script_speech else None

    def join(self, reading: Reading, parts: list[WordCache]) -> Reading:
        if reading.script is None or reading.script_speech is None:
            return reading
        heard = self.with_words(reading.script_speech, True, parts)
        try:
            transcript = aligned(reading.script, heard)
        except InputError as error:
            return reading.without_text(error)
        return Reading(reading.source, transcript=transcript, is_aligned=True)
