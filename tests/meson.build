python = find_program('python3', required: false, disabler: true)

lint = find_program('../scripts/lint')
foreach linter : ['format', 'tidy', 'flake8', 'mypy', 'shellcheck']
  test(linter, lint, args: [linter, meson.project_build_root()], suite: 'lint', timeout: 0)
endforeach

# The runner has its own time limits, and keeps two cores busy.
test('programs', python, protocol: 'tap', suite: 'programs', timeout: 0, is_parallel: false,
  args: [files('run_programs.py'),
         '--compiler', meson.project_build_root() / 'compiler/driver/oxopt'])

test('generator', python, protocol: 'tap', suite: 'generator', timeout: 0, is_parallel: false,
  args: [files('generator/differential.py'),
         '--compiler', meson.project_build_root() / 'compiler/driver/oxopt'])

subdir('checker')
subdir('lab')
subdir('runtime')
subdir('signatures')
subdir('optimiser')
subdir('jit')
subdir('service')
