# Nothing is built: pycore needs only the pure-Python library.
project('cpython27', version: '2.7.18', license: 'PSF-2.0')

lib_dir = meson.current_source_dir() / 'Lib'
