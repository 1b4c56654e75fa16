plugins += {'kind': 'module', 'name': '_datetime',
  'sources': files('date.cpp', 'datetime.cpp', 'delta.cpp', 'fields.cpp', 'plugin.cpp', 'text.cpp', 'time.cpp', 'zones.cpp')}
plugins += {'kind': 'module', 'name': '_zoneinfo', 'sources': files('zone_info.cpp', 'zone_rules.cpp')}
