test('jit', python, protocol: 'tap', suite: 'programs', timeout: 0,
  args: [files('check_code.py'), oxopt], depends: [oxrt, oxjit])

test('generator-jit', python, protocol: 'tap', suite: 'generator', timeout: 0,
  args: [files('../generator/differential.py'), '--compiler', oxopt, '--jit', '--one-build',
         '--jobs', '1', '--seed', '81', '--count', '60'],
  depends: [oxrt, oxjit])
