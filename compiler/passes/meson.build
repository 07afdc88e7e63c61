compiler_sources += files(
  'call_graph.c', 'closure_entries.c', 'copy_loop.c', 'count_alloc.c',
  'derive_comparisons.c', 'escape.c',
  'expand.c', 'explain_alloc.c', 'families.c', 'family_facts.c', 'faults.c', 'flatten.c',
  'flow.c', 'hoist_checks.c', 'idle_handlers.c', 'idle_regions.c', 'infer_regions.c',
  'inline_policy.c', 'keep_alive.c', 'pack_arguments.c', 'pipeline.c', 'promote_cells.c', 'prune.c',
  'result_blocks.c', 'return_exceptions.c', 'safepoints.c', 'simplify.c', 'simplify_call.c',
  'sink_allocations.c', 'specialise.c', 'tail_groups.c', 'tail_modulo_cons.c', 'tidy.c',
  'unbox.c', 'unbox_plan.c', 'unroll_recursion.c', 'wants.c', 'zero_alloc.c')
