project('oxlab', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized',
    'pkgconfig.relocatable=true'])

add_project_arguments('-D_GNU_SOURCE', '-DOXLAB_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')

cc = meson.get_compiler('c')
math = cc.find_library('m')
threads = dependency('threads')

subdir('runtime')
subdir('compiler')
subdir('reports')
subdir('harness')
subdir('benchmarks')
subdir('tests')
