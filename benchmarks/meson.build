bundled = lab_data / 'benchmarks'
install_data('limit.h', install_dir: bundled)
foreach workload : ['pi', 'pi-inlined', 'forkjoin', 'trees']
  install_subdir(workload, install_dir: bundled)
endforeach
