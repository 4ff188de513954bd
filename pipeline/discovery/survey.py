"""Everything that the inputs hold, before any of it is paired."""

from collections.abc import Sequence

from prosum.discovery import inputs
from prosum.discovery.ids import safe_id
from prosum.discovery.inputs import RealFolders, Root, folder_of
from prosum.discovery.manifest import Entry, read_manifest
from prosum.discovery.naming import Member, classify, split_suffix
from prosum.discovery.pairing import Group
from prosum.discovery.results import Found, PassedOver
from prosum.discovery.strays import Strays, unread
from prosum.discovery.unpacking import groups_in
from prosum.transforms import storage
from prosum.transforms.core.errors import InputError, StorageError
from prosum.transforms.core.steps import as_failure
from prosum.transforms.storage import File


class Survey:
    def __init__(self, given: Sequence[str], output: str | None) -> None:
        self.roots: list[Root] = []
        self.folders: list[str] = []  # of the roots and the manifests
        self.entries: list[Entry] = []
        self.unreadable: list[Found] = []
        self.passed_over: list[PassedOver] = []
        self.named: set[str] = set()  # the paths picked out by name or by glob
        self.paths: set[str] = set()
        # By path. Also the neighbours of what the inputs include, which may be their partners.
        self.members: dict[str, Member] = {}
        self.packed: list[Group] = []  # the transcripts in zips
        self.real = RealFolders()
        self._output = output
        self._zips: set[File] = set()
        self._manifests: set[str] = set()
        self._outermost: dict[str, Root] = {}  # by path, for the files that an input includes

        files = {each: inputs.named_file(each) for each in given}
        plain = [
            file for file in dict.fromkeys(files.values()) if file and not self._take_manifest(file)
        ]
        for root, listed in inputs.list_named(plain):
            self._add(root, listed)
        for each in (each for each, file in files.items() if file is None):
            self._add(*inputs.list_folder_or_glob(each))
        self._open_zips()

    def root_of(self, group: Group) -> Root | None:
        """The outermost input that includes the meeting, so the inputs' order does not matter."""
        roots = (self._outermost.get(path) for path in group.paths)
        return min(filter(None, roots), key=lambda root: len(root.folder), default=None)

    def path_below_root(self, group: Group) -> str:
        root = self.root_of(group)
        if root and storage.is_beneath(group.folder, root.folder):
            return group.origin[len(root.folder) + 1 :]
        return group.stem

    def _take_manifest(self, file: File) -> bool:
        try:
            entries = read_manifest(file)
        except InputError as error:
            stem, _ = split_suffix(file.name)
            origin = f"{folder_of(file.path)}/{stem}"
            self.unreadable.append(Found(origin, as_failure(safe_id(stem), [file.path], error)))
            return True
        if entries is not None:
            self.entries += entries
            self.folders.append(folder_of(file.path))
            self._manifests.add(file.path)
        return entries is not None

    def _open_zips(self) -> None:
        """A second download of one zip has the longer name."""
        seen = {(m.file.name, m.file.size) for p, m in self.members.items() if p in self._outermost}
        for file in sorted(self._zips, key=lambda file: (len(file.path), file.path)):
            try:
                self.packed += groups_in(file, seen)
            except (InputError, StorageError) as error:
                reason = str(error).removeprefix(f"{file.path}: ")
                self.passed_over.append(PassedOver(file.path, reason))

    def _add(self, root: Root, files: list[File]) -> None:
        self.roots.append(root)
        self.folders.append(root.folder)
        self.paths.update(file.path for file in files)
        strays = Strays(root, files, self._output, self.real)
        for file in files:
            if file.path in self._manifests:
                continue
            stray = strays.find(file)
            member = None if stray else classify(file)
            if member:
                self.members[file.path] = member
            if not root.includes(file.path):
                continue
            if not stray and split_suffix(file.name)[1] == ".zip":
                self._zips.add(file)
            elif not member:
                self.passed_over.append(stray or unread(file))
                continue
            if root.names(file.path):
                self.named.add(file.path)
            if len(root.folder) <= len(self._outermost.get(file.path, root).folder):
                self._outermost[file.path] = root
