# Each test runs plainly and under each sanitizer, which needs its own build of the runtime.
# A raise cuts the stack, which ASan's checks of local variables do not allow for.
sanitizers = {
  '-tsan': ['-fsanitize=thread'],
  '-asan': ['-fsanitize=address,undefined', '-fno-sanitize-recover=all', '--param=asan-stack=0'],
}
runtime_builds = {'': oxrt}
foreach suffix, sanitizer : sanitizers
  if cc.links('int main(void) { return 0; }', args: sanitizer, name: sanitizer[0])
    runtime_builds += {suffix: static_library('oxrt' + suffix,
      suffix == '-tsan' ? runtime_core_sources + files('../../runtime/main.c') : runtime_sources,
      c_args: runtime_c_args + sanitizer,
      include_directories: runtime_include,
      pic: false)}
  else
    warning('The runtime is not checked with ' + sanitizer[0] + ', which is missing')
  endif
endforeach

runtime_environments = {
  'one-thread': ['OXRT_THREADS=1'],
  'four-threads': ['OXRT_THREADS=4'],
  'stress': ['OXRT_THREADS=3', 'OXRT_STRESS=1'],
}

# The leak checker does not scan the OCaml heap, and so misses what that points to.
asan_options = ['ASAN_OPTIONS=detect_leaks=0']

foreach suffix, runtime_build : runtime_builds
  sanitizer = sanitizers.get(suffix, [])
  foreach part : ['collector', 'scheduler']
    program = executable(part + suffix, part + '_test.c', 'support.c',
      c_args: runtime_c_args + sanitizer,
      link_args: runtime_link_args + sanitizer,
      include_directories: runtime_include,
      link_with: runtime_build,
      dependencies: [math, threads])
    foreach name, variables : runtime_environments
      test(part + suffix + '-' + name, program, env: variables + asan_options, suite: 'runtime',
        timeout: 300)
    endforeach
  endforeach
endforeach

if '-asan' in runtime_builds
  test('sanitized-library', python, suite: 'runtime', timeout: 600, env: asan_options,
    args: [files('sanitized_library_test.py'), oxopt, runtime_builds['-asan']])
endif

# scripts/fuzz-marshal builds it with libFuzzer. Here it is only kept compiling.
static_library('fuzz-marshal', 'marshal_fuzz.c', include_directories: runtime_include)

test('variables', python, suite: 'runtime', timeout: 600,
  args: [files('variables_test.py'), meson.project_build_root() / 'compiler/driver/oxopt'])
