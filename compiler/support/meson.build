compiler_sources += files('arena.c', 'diag.c', 'map.c', 'source.c', 'stopwatch.c',
  'symbol.c', 'text.c', 'workers.c')
