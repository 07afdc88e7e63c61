compiler_sources += files(
  'builder.c', 'cfg.c', 'clone.c', 'faults.c', 'fold.c', 'form_layout.c',
  'generic.c', 'ir.c', 'print.c', 'value.c', 'verify.c')
