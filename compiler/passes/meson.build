compiler_sources += files(
  'closure_entries.c', 'expand.c', 'families.c', 'family_facts.c', 'flatten.c', 'flow.c',
  'idle_regions.c', 'inline_policy.c', 'keep_alive.c', 'pipeline.c', 'promote_cells.c',
  'prune.c', 'safepoints.c', 'simplify.c', 'simplify_call.c', 'sink_allocations.c',
  'specialise.c', 'tidy.c', 'unbox.c', 'unbox_plan.c', 'wants.c', 'zero_alloc.c')
