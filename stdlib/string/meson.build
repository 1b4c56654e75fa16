plugins += {'kind': 'module', 'name': '_string', 'sources': files('string.cpp') + format_fields_sources}
