compiler_sources += files('arena.c', 'diag.c', 'map.c', 'source.c', 'symbol.c', 'text.c')
