# The compiler reads the library's sources at every build, so they are installed as they are.
install_subdir('.', install_dir: 'lib/oxlab/stdlib', strip_directory: true,
  exclude_files: ['meson.build'])
