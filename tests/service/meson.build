# These look for the compiler's files in ../lib/oxlab, as oxopt does.
run_command('ln', '-sfn', home / '..', meson.current_build_dir() / '..' / 'lib', check: true)

side_by_side = {
  'include_directories': compiler_includes,
  'implicit_include_directories': false,
  'dependencies': [llvm_shared, math, threads],
}
counts_mappings = ['-Wl,--wrap=mmap64', '-Wl,--wrap=munmap']
compiler_files = [oxopt, oxrt]

# AddressSanitizer finds leaks without instrumented code.
test('leaks',
  executable('leaks', 'side_by_side.c', library_source, kwargs: side_by_side,
    link_with: [driver, liboxopt],
    link_args: counts_mappings + (get_option('b_sanitize') == 'none' ? ['-fsanitize=address'] : [])),
  args: ['1000', '50'], depends: compiler_files, suite: 'service', timeout: 600)

# This one compiles the whole compiler again, so it is built only when its test runs.
races = executable('races', 'side_by_side.c', library_source, driver_sources, compiler_sources,
  kwargs: side_by_side,
  c_args: driver_args + ['-fsanitize=thread', '-g1'],
  link_args: counts_mappings + ['-fsanitize=thread'],
  override_options: ['optimization=g', 'debug=false', 'b_sanitize=none'],
  build_by_default: false)
test('races', find_program('sh'), suite: 'service', timeout: 0, is_parallel: false,
  args: ['-c', 'ninja -C "$0" tests/service/races && "$1" 200 50',
    meson.project_build_root(), races.full_path()],
  depends: compiler_files)

foreach topic : ['command', 'installation', 'parallel', 'watch']
  test(topic, python, args: files('test_' + topic + '.py'), protocol: 'tap', suite: 'service',
    env: {'OXLAB_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1',
      'PYTHONPATH': meson.current_source_dir() / '..' / 'lab'},
    depends: compiler_files + embedded_runtime, timeout: 600)
endforeach
