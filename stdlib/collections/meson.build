plugins += {'kind': 'module', 'name': '_collections', 'sources': files('default_dict.cpp', 'deque.cpp', 'module.cpp', 'ordered_dict.cpp') + ring_sources}
