# Nothing is built: pycore needs only the pure-Python library.
project('cpython', version: '3.13.0', license: 'PSF-2.0')

lib_dir = meson.current_source_dir() / 'Lib'
