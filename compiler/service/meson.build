compiler_sources += files('load_path.c', 'loader.c', 'project.c')
