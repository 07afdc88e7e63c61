test('statistics', executable('statistics_test', 'statistics_test.c', dependencies: lab_dependency),
  protocol: 'tap', suite: 'lab')

foreach topic : ['manifests', 'failures', 'reports', 'regressions', 'sweeps', 'reuse',
                 'allocation', 'browser', 'dune', 'durability', 'shards', 'slurm', 'manual']
  test(topic, python, args: files('test_' + topic + '.py'), protocol: 'tap', suite: 'lab',
    env: {'OXLAB_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'},
    depends: oxlab, timeout: 1800)
endforeach

# After a change that is meant to move these counts: scripts/run gate benchmarks/counts.json --accept
test('gate', oxlab, args: ['gate', files('../../benchmarks/counts.json')], suite: 'gate',
  timeout: 1800)

# fuzz.sh builds its own copy. This one holds the target to the project's warnings.
static_library('fuzz_readers', 'fuzz_readers.c', dependencies: lab_dependency)
