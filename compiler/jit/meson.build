# What a program that calls Jtrt links: the passes, the back end and the runtime's side of them, as
# one object. Only the primitives stay global, so no other name can clash with the user's C.
jit_primitives = ['oxrt_jit_register', 'oxrt_jit_specialise']

jit_runtime = static_library('jit_runtime',
  '../../runtime/jit/code.c', '../../runtime/jit/specialise.c',
  c_args: runtime_c_args,
  include_directories: runtime_include,
  pic: false)

jit_compiler = static_library('jit_compiler', 'fragment.c', 'pool.c', '../backend/orc.c',
  include_directories: compiler_includes,
  implicit_include_directories: false,
  dependencies: llvm.partial_dependency(compile_args: true))

wanted = []
kept = []
foreach name : jit_primitives
  wanted += '-Wl,--undefined=' + name
  kept += '--keep-global-symbol=' + name
endforeach

jit_whole = custom_target('oxjit-whole.o',
  input: [jit_runtime, jit_compiler, liboxopt],
  output: 'oxjit-whole.o',
  command: [cc.cmd_array(), '-r', '-nostdlib', wanted, '@INPUT@', '-o', '@OUTPUT@'])

oxjit = custom_target('oxjit.o',
  input: jit_whole,
  output: 'oxjit.o',
  command: [find_program('objcopy'), '--strip-debug', kept, '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
  install: true,
  install_dir: 'lib/oxlab')

run_command('ln', '-sf', oxjit.full_path(), home, check: true)
