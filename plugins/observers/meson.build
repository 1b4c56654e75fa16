subdir('profiler')
subdir('tracer')
