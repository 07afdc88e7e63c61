liboxopt = static_library('oxopt', compiler_sources,
  c_args: '-fno-semantic-interposition',
  include_directories: compiler_includes,
  implicit_include_directories: false,
  dependencies: llvm.partial_dependency(compile_args: true))

# Programs are linked by the compiler that built their runtime, whatever the PATH holds later.
c_compiler = find_program(cc.cmd_array()[-1]).full_path()

driver_sources = files('build.c', 'link.c', 'options.c')
driver_args = ['-DOXOPT_C_COMPILER="@0@"'.format(c_compiler)]
driver = static_library('driver', driver_sources,
  c_args: driver_args,
  include_directories: compiler_includes,
  implicit_include_directories: false)

oxopt = executable('oxopt', 'main.c', 'watcher.c',
  include_directories: compiler_includes,
  link_with: [driver, liboxopt],
  link_args: ['-no-pie', '-fuse-ld=gold', '-Wl,--gc-sections'],
  dependencies: [llvm, math, threads],
  install: true)

custom_target(output: 'oxopt.1', capture: true,
  command: [find_program('help2man'), '--no-info', '--source=oxlab ' + meson.project_version(),
    '--name=optimising compiler for OCaml and OxCaml', oxopt],
  install: true, install_dir: get_option('mandir') / 'man1')

# It exports only what oxopt.h declares.
library_source = files('library.c')
oxopt_library = shared_library('oxopt', library_source,
  include_directories: compiler_includes,
  link_with: [driver, liboxopt],
  link_args: '-Wl,--exclude-libs,ALL',
  dependencies: [llvm_shared, math, threads],
  soversion: 0, install: true, install_dir: 'lib')
install_headers('../include/oxopt.h')
import('pkgconfig').generate(name: 'oxopt', description: 'The oxopt compiler as a library',
  libraries: ['-L${prefix}/lib', '-Wl,-rpath,${prefix}/lib', '-loxopt'],
  install_dir: 'lib/pkgconfig')

# What -output-complete-obj includes. The C program that takes it has its own main, and is usually
# position-independent.
embedded_sources = []
foreach source : runtime_sources
  if import('fs').name(source) != 'main.c'
    embedded_sources += source
  endif
endforeach
embedded_args = ['-fno-semantic-interposition', '-g0']
foreach argument : runtime_c_args
  if argument != '-fno-pie'
    embedded_args += argument
  endif
endforeach
embedded_runtime = static_library('oxrt-pie', embedded_sources,
  c_args: embedded_args,
  include_directories: runtime_include,
  implicit_include_directories: false,
  override_options: ['optimization=2'],
  pic: true, install: true, install_dir: 'lib/oxlab')

# oxopt finds its files in ../lib/oxlab, so the build folder gets that layout too.
home = meson.current_build_dir() / '..' / 'lib' / 'oxlab'
run_command('mkdir', '-p', home, check: true)
run_command('ln', '-sf', meson.project_source_root() / 'runtime' / 'stdlib',
  meson.project_source_root() / 'runtime' / 'include',
  meson.project_build_root() / 'runtime' / 'liboxrt.a', embedded_runtime.full_path(), home,
  check: true)
