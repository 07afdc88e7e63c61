lab_data = 'share/oxlab'

# The lab shares the compiler's containers, and nothing else of it.
lab_support = files(
  '../compiler/support/arena.c', '../compiler/support/map.c', '../compiler/support/text.c')
lab_common = files(
  'common/files.c', 'common/process.c', 'common/results.c', 'common/results_load.c',
  'common/results_save.c', 'common/statistics.c', 'common/strings.c')
lab_sources = files(
  'assembly.c', 'bisect.c', 'cache.c', 'cachegrind.c', 'changes.c', 'checkpoint.c', 'compare.c',
  'comparison.c', 'comparison_text.c', 'counters.c', 'doctor.c', 'dune.c', 'dune_stanza.c',
  'gate.c', 'gauge.c', 'sexp.c',
  'history.c', 'init.c', 'installation.c', 'lab.c', 'machine.c', 'manifest.c', 'memory.c',
  'merge.c', 'modules.c', 'options.c', 'output.c', 'recipe.c', 'revision.c', 'self_report.c',
  'sites.c', 'slurm.c', 'store.c', 'study.c', 'subject.c', 'sweep.c', 'timing.c',
  'toolchain.c', 'tools.c', 'trial.c', 'verdict.c', 'workload.c')

lab_includes = include_directories('.', '..', '../compiler')
lab_libraries = [math, dependency('jansson'), dependency('yaml-0.1'), dependency('sqlite3'),
  cc.find_library('pfm')]
benchmark = dependency('benchmark')
benchmark_library = benchmark.get_variable(pkgconfig: 'libdir') / 'libbenchmark.so'
lab_dependency = declare_dependency(
  link_with: static_library('lab', lab_support, lab_common, lab_sources, report_sources,
    c_args: '-DBENCHMARK_LIBRARY="@0@"'.format(benchmark_library),
    include_directories: lab_includes, dependencies: lab_libraries),
  include_directories: lab_includes, dependencies: lab_libraries)

oxlab = executable('oxlab', 'main.c', dependencies: lab_dependency, install: true)

custom_target(output: 'oxlab.1', capture: true,
  command: [find_program('help2man'), '--no-info', '--source=oxlab ' + meson.project_version(),
    '--help-option=--help-all', '--name=performance lab for OCaml and OxCaml', oxlab],
  install: true, install_dir: get_option('mandir') / 'man1')

# Kernel programs are linked by other compilers, so this takes none of the build's instrumentation.
static_library('oxlab_shim', 'shim/c_kernel.c', 'shim/ocaml_kernel.c', 'shim/shim.cpp',
  dependencies: benchmark, pic: true, install: true, install_dir: lab_data,
  override_options: ['b_sanitize=none', 'b_lto=false', 'b_coverage=false'])

install_subdir('ocaml', install_dir: lab_data / 'harness')
install_subdir('../reports/assets', install_dir: lab_data / 'reports')

# In a build folder, oxlab finds its data through this link.
run_command('ln', '-sfn', meson.project_source_root(), meson.current_build_dir() / 'source-tree',
  check: true)
