# What compiled programs link. Programs are not position-independent, so neither is this.
runtime_include = include_directories('include', '.')
runtime_c_args = ['-fno-pie', '-ftls-model=local-exec', '-ffunction-sections', '-fdata-sections',
  '-fno-strict-aliasing', '-fno-stack-protector', '-fcf-protection=none']
runtime_link_args = ['-no-pie', '-Wl,--gc-sections']

runtime_sources = files('main.c')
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
