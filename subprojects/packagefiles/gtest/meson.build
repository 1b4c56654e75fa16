project('gtest', 'cpp', version: '1.15.2', license: 'BSD-3-Clause', default_options: ['cpp_std=c++20', 'werror=false'])

headers = include_directories('googletest/include', is_system: true)
threads = dependency('threads')

gtest_dep = declare_dependency(
  include_directories: headers,
  dependencies: threads,
  link_with: static_library(
    'gtest',
    'googletest/src/gtest-all.cc',
    include_directories: [headers, 'googletest'],
    dependencies: threads,
  ),
)
gtest_main_dep = declare_dependency(
  dependencies: gtest_dep,
  link_with: static_library('gtest_main', 'googletest/src/gtest_main.cc', dependencies: gtest_dep),
)
