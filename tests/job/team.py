"""Two meetings of the demo's three synthetic voices. Their transcripts name nobody."""

import shutil

import soundfile

import prosum
from prosum.transforms.core.records import SAMPLE_RATE
from prosum.transforms.transcripts import read_transcript
from tests.builders import source_of
from tests.job.conftest import SAMPLE, Workspace

STRETCHES = {"june": (0, 112), "november": (112, 215)}


def said(meeting):
    start, end = STRETCHES[meeting]
    lines = read_transcript(source_of(transcript=SAMPLE / "sample.vtt")).utterances
    inside = (u for u in lines if start <= u.start and u.end <= end)
    return [u._replace(start=u.start - start, end=u.end - start) for u in inside]


class Team(Workspace):
    def __init__(self, root, speech):
        super().__init__(root, speech)
        self.root, self.archive = root, prosum.Archive(self.output)
        for meeting in STRETCHES:
            self.add(meeting)
        assert self.summarize() == 0
        shutil.copytree(root, root.with_suffix(".kept"))

    def reset(self):
        shutil.rmtree(self.root)
        shutil.copytree(self.root.with_suffix(".kept"), self.root)
        return self

    def summarize(self, *options):
        return super().summarize("--formats", "md,html", *options)

    def add(self, meeting, named=False):
        start, end = (SAMPLE_RATE * time for time in STRETCHES[meeting])
        soundfile.write(self.path(f"{meeting}.wav"), self.speech[start:end], SAMPLE_RATE)
        rows = [
            f'{u.start:.3f},{u.end:.3f},"{u.text}",{u.speaker * named}\n' for u in said(meeting)
        ]
        self.path(f"{meeting}.csv").write_text("start,end,text,speaker\n" + "".join(rows))

    def called(self, meeting, person):
        """What the meeting now calls one of the demo's people."""
        longest = max((u for u in said(meeting) if u.speaker == person), key=lambda u: u[1] - u[0])
        return next(u.speaker for u in self.archive.lines(meeting) if u.text == longest.text)

    def remember(self, person, name):
        renaming = f"{self.called('june', person)}={name}"
        assert self.run("edit", "june", "--rename", renaming, "--remember", name) == 0
