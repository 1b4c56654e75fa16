# What several modules share. Each compiles its own copy.
format_fields_sources = files('fields.cpp')
ring_sources = files('ring.cpp')
