"""A synthetic meeting in which every word tells which line, and which person, it is from."""

import random
import re
from itertools import pairwise

import numpy as np
import pyarrow.parquet as pq
import soundfile

from prosum.transforms.core.records import SAMPLE_RATE

PEOPLE = 3


def talk(seed=0, count=60):
    """(start, end, person, words) rows."""
    chance, lines, time = random.Random(seed), [], 1.0
    for number in range(count):
        size, person = chance.randint(5, 9), chance.randrange(PEOPLE)
        words = [f"q{seed}p{person}l{number}w{place}" for place in range(size)]
        pace = chance.uniform(0.06, 0.25)
        lines.append((round(time, 2), round(time + size * pace, 2), person, words))
        time += size * pace + chance.uniform(0.3, 1.5)
    return lines


def write_vtt(path, lines, labels=(1, 2, 3), offset=0.0, halved=False):
    def stamp(time):
        return f"{int((time + offset) // 60):02}:{(time + offset) % 60:06.3f}"

    cues = ["WEBVTT"]
    for start, end, person, words in lines:
        edges = [0, len(words) // 2, len(words)] if halved else [0, len(words)]
        for first, last in pairwise(edges):
            begins, ends = (start + (end - start) * at / len(words) for at in (first, last))
            said = " ".join(words[first:last]).capitalize()
            cues.append(f"{stamp(begins)} --> {stamp(ends)}\n<v Speaker {labels[person]}>{said}.")
    path.write_text("\n\n".join(cues) + "\n")


def write_sound(path, lines, offset=0.0):
    """A hum wherever someone talks."""
    time = np.arange(round((lines[-1][1] + offset + 2) * SAMPLE_RATE)) / SAMPLE_RATE
    is_said = np.zeros(len(time))
    for start, end, *_ in lines:
        is_said[(time >= start + offset) & (time < end + offset)] = 1
    soundfile.write(path, 0.3 * is_said * np.sin(2 * np.pi * 150 * time), SAMPLE_RATE)


def lines_in(text):
    return {int(number) for number in re.findall(r"q\d+p\dl(\d+)w", text, re.I)}


def people_in(text):
    return {int(person) for person in re.findall(r"q\d+p(\d)l", text, re.I)}


def published_lines(folder):
    """The numbers of the lines that any file holds a word of."""
    found = set()
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        found |= lines_in(path.read_bytes().decode("latin-1"))
        if path.name == "utterances.parquet":
            found |= lines_in(str(pq.read_table(path).to_pydict()))
    return found
