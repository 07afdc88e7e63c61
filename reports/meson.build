report_sources = files(
  'csv.c', 'escape.c', 'figures.c', 'finding.c', 'group.c', 'html.c', 'html_code.c',
  'html_source.c', 'marks.c', 'plot.c', 'quantity.c', 'sites.c', 'suite.c', 'table.c', 'tables.c',
  'text.c')
