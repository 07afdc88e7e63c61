compiler_includes = include_directories('.', 'include', '../runtime/include')
compiler_sources = []

subdir('support')
subdir('syntax')
subdir('typing')
subdir('service')
subdir('ir')
subdir('lower')
subdir('passes')
subdir('backend')
subdir('driver')
subdir('jit')
