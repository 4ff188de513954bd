"""Turn the kernels into object code that needs neither numba nor Python."""

import llvmlite.binding as llvm

from prosum.transforms.prosody.kernels import candidates, levels, path

_EXPORTED = (
    levels.squares_and_peaks,
    levels.smoothed_power,
    levels.frame_levels,
    candidates.find_candidates,
    path.best_paths,
)


def object_code(machine: llvm.TargetMachine) -> bytes:
    context = llvm.create_context()
    module = llvm.parse_assembly("", context)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for kernel in _EXPORTED:
        part = llvm.parse_assembly(kernel.inspect_llvm(), context)
        part.triple, part.data_layout = module.triple, module.data_layout
        for symbol in (*part.functions, *part.global_variables):
            if symbol.name == kernel.native_name:
                symbol.name = kernel.__name__
            elif not symbol.is_declaration:
                symbol.linkage = "internal"
        module.link_in(part)

    # With the whole program in view, LLVM sees that nothing raises, and drops numba's handlers.
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    outside = [f.name for f in module.functions if f.is_declaration and "llvm." not in f.name]
    if outside:
        raise RuntimeError(f"A kernel raises or allocates: it calls {', '.join(outside)}")
    return machine.emit_object(module)
