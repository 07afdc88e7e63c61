test('signatures', find_program('sh'), suite: 'programs',
  args: ['-c', '"$0" -i "$1" | diff "$2" -', oxopt, files('items.ml', 'items.expected')])
