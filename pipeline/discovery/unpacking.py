"""The meetings in a zip. Each lies where unpacking it would put it, and so keeps its id."""

from collections import defaultdict
from collections.abc import Iterator

from prosum.discovery.groups import Group, look_into
from prosum.discovery.inputs import folder_of
from prosum.discovery.naming import SUFFIXES, Member, Role, classify, split_suffix
from prosum.discovery.strays import HIDDEN_PREFIXES
from prosum.transforms.core.errors import InputError
from prosum.transforms.storage import File
from prosum.transforms.transcripts import limits, zips


def groups_in(file: File, seen: set[tuple[str, int]]) -> list[Group]:
    """A group for each transcript whose name and size are not yet `seen`. InputError if none."""
    texts, recorded, sizes = defaultdict(list), set(), 0
    for member in _members(file):
        folder = folder_of(member.file.path)
        if member.role in (Role.RECORDING, Role.PARTICIPANT):
            recorded.add(folder)
        elif member.role is not Role.CHAT:
            texts[folder, member.stem].append(member)
            sizes += member.file.size
    limits.check_count(file.path, sizes, limits.MAX_UNPACKED_BYTES, "bytes of text when unpacked")
    groups, is_known = [], False
    for (folder, stem), members in texts.items():
        members.sort(key=lambda member: (member.detour, SUFFIXES.index(member.suffix)))
        readable = (
            m for m in members if m.is_surely_transcript or not look_into(file, m.part).fault
        )
        if not seen.isdisjoint((m.file.name, m.file.size) for m in members):
            is_known = True
        elif best := next(readable, None):
            seen.add((best.file.name, best.file.size))
            member = Member(file, Role.TRANSCRIPT, stem, ".zip", part=best.part)
            unheard = f"{file.name} also holds a recording, which is heard only once it is unpacked"
            groups.append(Group(folder, stem, [member], notes=[unheard] * (folder in recorded)))
    if groups:
        return groups
    if is_known:
        raise InputError("a zip whose transcripts are among the inputs already")
    raise InputError(f"a zip with {'recordings' if recorded else 'no timed transcript'}: unpack it")


def _members(file: File) -> Iterator[Member]:
    for name, size in zips.sizes_in(file).items():
        # Whatever a name says, it stays below the zip's own folder.
        steps = [step for step in name.replace("\\", "/").split("/") if step.strip(". ")]
        if steps and not any(step.startswith(HIDDEN_PREFIXES) for step in steps):
            path = "/".join([folder_of(file.path), split_suffix(file.name)[0], *steps])
            if member := classify(File(path, size, "")):
                yield member._replace(part=name)
