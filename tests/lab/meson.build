test('statistics', executable('statistics_test', 'statistics_test.c', dependencies: lab_dependency),
  protocol: 'tap', suite: 'lab')

foreach topic : ['manifests', 'failures', 'reports', 'regressions', 'sweeps', 'reuse']
  test(topic, python, args: files('test_' + topic + '.py'), protocol: 'tap', suite: 'lab',
    env: {'OXLAB_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'},
    depends: oxlab, timeout: 1800)
endforeach
