# Debian 12's meson predates LLVM 19, and does not look for this name by itself.
llvm_config = find_program('llvm-config-19', 'llvm-config')
llvm_components = ['x86codegen', 'x86asmparser', 'passes', 'bitwriter']

llvm_headers = ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()]
llvm_shared = declare_dependency(compile_args: llvm_headers,
  link_args: run_command(llvm_config, '--link-shared', '--ldflags', '--libs',
    check: true).stdout().split())

# Loading the shared library would take a sixth of a small program's build time.
llvm = declare_dependency(
  compile_args: llvm_headers,
  link_args: run_command(llvm_config, '--link-static', '--ldflags', '--libs', llvm_components,
    check: true).stdout().split() + ['-lstdc++', '-lz', '-lzstd'])

compiler_sources += files(
  'backend.c', 'convention.c', 'effort.c', 'emit_alloc.c', 'emit_arithmetic.c', 'emit_call.c', 'emit_data.c',
  'emit_func.c', 'emit_memory.c', 'line_tables.c', 'llvm_module.c', 'llvm_util.c',
  'outline.c', 'partition.c')
