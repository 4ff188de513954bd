"""Calling the kernels' machine code, which is compiled once for each kind of CPU.

numba's own cache would cost every process over a second, in imports. This one needs only llvmlite.
"""

import ctypes
import hashlib
import os
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from prosum.transforms import storage
from prosum.transforms.core.errors import StorageError
from prosum.transforms.core.reporting import log

_KERNELS = Path(__file__).absolute().with_name("kernels")
_loading = threading.Lock()


def call(kernel: str, *arguments: np.ndarray | int | float) -> None:
    """Run a kernel without the GIL. Arrays pass as pointers, and floats in single precision."""
    with _loading:
        address = _library().get_function_address(kernel)
    values = list(map(_c_value, arguments))
    ctypes.CFUNCTYPE(None, *map(type, values))(address)(*values)


def _c_value(argument: np.ndarray | int | float) -> object:
    if isinstance(argument, np.ndarray):
        return ctypes.c_void_p(argument.ctypes.data)
    return ctypes.c_float(argument) if isinstance(argument, float) else ctypes.c_int64(argument)


@cache
def _library() -> llvm.ExecutionEngine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu = llvm.get_process_triple(), llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_triple(triple).create_target_machine(cpu, features, 3, jit=True)
    code = _machine_code(machine, f"{llvmlite.__version__} {triple} {cpu} {features}")
    library = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    library.add_object_file(llvm.ObjectFileRef.from_data(code))
    library.finalize_object()
    return library


def _machine_code(machine: llvm.TargetMachine, target: str) -> bytes:
    """From the first cache that has it, or else compiled and kept in the first that is writable."""
    sources = (path.read_bytes() for path in sorted(_KERNELS.glob("*.py")))
    name = f"kernels-{hashlib.sha256(b''.join([target.encode(), *sources])).hexdigest()[:16]}.bin"
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folders = (
        os.environ.get("NUMBA_CACHE_DIR", ""),
        _KERNELS / "__pycache__",
        f"{user_cache}/prosum",
    )
    # Code is never loaded from the working folder.
    paths = [os.path.join(folder, name) for folder in folders if os.path.isabs(folder)]
    for path in paths:
        with suppress(StorageError):
            content = storage.read_bytes(path)
            if content[:32] == hashlib.sha256(content[32:]).digest():  # damage would crash us
                return content[32:]

    from prosum.transforms.prosody.kernels.build import object_code

    code = object_code(machine)
    for path in paths:
        with suppress(StorageError):
            storage.write_bytes(path, hashlib.sha256(code).digest() + code)
            return code
    log.warning("Every run compiles the pitch tracker: set NUMBA_CACHE_DIR to a writable folder.")
    return code
