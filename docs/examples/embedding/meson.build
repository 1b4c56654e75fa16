project('host', 'cpp', default_options: ['cpp_std=gnu++20', 'buildtype=release', 'b_ndebug=if-release'])

# An installed pycore if pkg-config finds one, or else the checkout in subprojects/pycore.
pycore = dependency('pycore', default_options: ['tests=false'])
test('host', executable('host', 'host.cpp', dependencies: pycore))
