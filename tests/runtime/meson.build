# Each test runs plainly and under ThreadSanitizer, which needs its own build of the runtime.
runtime_builds = {'': oxrt}
if cc.links('int main(void) { return 0; }', args: '-fsanitize=thread', name: 'ThreadSanitizer')
  runtime_builds += {'-tsan': static_library('oxrt-tsan',
    runtime_core_sources, '../../runtime/main.c',
    c_args: runtime_c_args + ['-fsanitize=thread'],
    include_directories: runtime_include,
    pic: false)}
else
  warning('ThreadSanitizer is missing, so the runtime is not checked for races')
endif

runtime_environments = {
  'one-thread': ['OXRT_THREADS=1'],
  'four-threads': ['OXRT_THREADS=4'],
  'stress': ['OXRT_THREADS=3', 'OXRT_STRESS=1'],
}

foreach suffix, runtime_build : runtime_builds
  sanitizer = suffix == '' ? [] : ['-fsanitize=thread']
  foreach part : ['collector', 'scheduler']
    program = executable(part + suffix, part + '_test.c', 'support.c',
      c_args: runtime_c_args + sanitizer,
      link_args: runtime_link_args + sanitizer,
      include_directories: runtime_include,
      link_with: runtime_build,
      dependencies: [math, threads])
    foreach name, variables : runtime_environments
      test(part + suffix + '-' + name, program, env: variables, suite: 'runtime', timeout: 300)
    endforeach
  endforeach
endforeach

test('variables', python, suite: 'runtime', timeout: 600,
  args: [files('variables_test.py'), meson.project_build_root() / 'compiler/driver/oxopt'])
