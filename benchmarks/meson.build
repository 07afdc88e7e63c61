bundled = lab_data / 'benchmarks'
install_data('limit.h', install_dir: bundled)
foreach folder : ['speed', 'ffi', 'jit', 'jit-matcher']
  install_subdir(folder, install_dir: bundled)
endforeach
static_library('ffi-stubs', 'ffi/stubs.c', include_directories: runtime_include)
foreach workload : ['pi', 'pi-inlined', 'forkjoin', 'trees']
  install_subdir(workload, install_dir: bundled)
  # A sweep builds its own copy. This one holds the C version to the project's warnings.
  executable(workload + '-limit', workload / 'limit.c', dependencies: [math, threads])
endforeach
