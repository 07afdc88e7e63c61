liboxopt = static_library('oxopt', compiler_sources,
  include_directories: compiler_includes,
  implicit_include_directories: false,
  dependencies: [llvm, math])

# Programs are linked by the compiler that built their runtime, whatever the PATH holds later.
c_compiler = find_program(cc.cmd_array()[-1]).full_path()

oxopt = executable('oxopt', 'link.c', 'main.c', 'options.c',
  include_directories: compiler_includes,
  implicit_include_directories: false,
  c_args: '-DOXOPT_C_COMPILER="@0@"'.format(c_compiler),
  link_with: liboxopt,
  link_args: ['-no-pie', '-fuse-ld=gold', '-Wl,--gc-sections'],
  dependencies: [llvm, threads],
  install: true)

# oxopt finds its files in ../lib/oxlab, so the build folder gets that layout too.
home = meson.current_build_dir() / '..' / 'lib' / 'oxlab'
run_command('mkdir', '-p', home, check: true)
run_command('ln', '-sf', meson.project_source_root() / 'runtime' / 'stdlib',
  meson.project_source_root() / 'runtime' / 'include',
  meson.project_build_root() / 'runtime' / 'liboxrt.a', home, check: true)
