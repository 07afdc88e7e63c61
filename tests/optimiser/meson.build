test('optimiser', python, protocol: 'tap', suite: 'programs', timeout: 0,
  args: [files('run.py'), oxopt], depends: oxrt)
