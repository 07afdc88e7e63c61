compiler_sources += files('ast.c')
