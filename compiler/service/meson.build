compiler_sources += files('check_file.c', 'load_path.c', 'project.c', 'round.c', 'workspace.c')
