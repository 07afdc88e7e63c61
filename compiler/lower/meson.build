compiler_sources += files('apply.c', 'array.c', 'block.c', 'builtin_bytes.c', 'builtin_control.c',
  'builtin_memory.c', 'builtin_number.c', 'builtin_table.c', 'cases.c', 'data.c', 'exposure.c', 'expr.c',
  'frame.c', 'function.c', 'head.c', 'interrupts.c', 'join.c', 'loop.c', 'lower.c', 'match.c',
  'module.c', 'path.c', 'pattern.c', 'primitive.c', 'recursive.c', 'recursive_module.c',
  'region.c', 'repr.c')
