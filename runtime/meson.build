# What compiled programs link. Programs are not position-independent, so neither is this.
runtime_include = include_directories('include', '.')
runtime_c_args = ['-fno-pie', '-ftls-model=local-exec', '-ffunction-sections', '-fdata-sections',
  '-mpopcnt', '-fno-strict-aliasing', '-fno-stack-protector', '-fcf-protection=none']

# Merging two neighbouring loads stalls when their words have just been stored one at a time.
runtime_c_args += '-fno-tree-slp-vectorize'
runtime_link_args = ['-no-pie', '-Wl,--gc-sections', '-lbacktrace']

# The core is apart from the primitives so that its tests can build it with sanitizers.
runtime_core_sources = files(
  'alloc.c', 'apply.c', 'call_stack.c', 'callback.c', 'entry.S', 'fail.c', 'frames.c', 'startup.c',
  'base/base.c', 'base/os.c', 'base/settings.c',
  'gc/allocate.c', 'gc/barrier.c', 'gc/collect.c', 'gc/control.c', 'gc/ephemeron.c',
  'gc/finalise.c', 'gc/heap.c', 'gc/major.c', 'gc/minor.c', 'gc/nursery.c', 'gc/old_space.c',
  'gc/pages.c', 'gc/roots.c', 'gc/stats.c', 'gc/team.c', 'gc/verify.c',
  'sched/domain.c', 'sched/effect.c', 'sched/effect_code.S', 'sched/fiber.c', 'sched/fork_join.c',
  'sched/guest.c', 'sched/lock.c', 'sched/spawn.c', 'sched/thread.c', 'sched/world.c')

runtime_sources = runtime_core_sources + files('main.c')
subdir('prims')

oxrt = static_library('oxrt', runtime_sources,
  c_args: runtime_c_args,
  include_directories: runtime_include,
  override_options: ['optimization=2'],
  pic: false,
  install: true,
  install_dir: 'lib/oxlab')

install_subdir('include', install_dir: 'lib/oxlab')
subdir('stdlib')
