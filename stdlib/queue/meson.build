plugins += {'kind': 'module', 'name': '_queue', 'sources': files(
  'module.cpp',
) + ring_sources}
