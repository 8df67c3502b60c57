cmake_minimum_required(VERSION 3.20)
project(git-okstra VERSION 0.1.0 LANGUAGES CXX)

option(OKSTRA_TESTS "Build the tests" OFF)
option(OKSTRA_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Designated initialisers leave out the members whose defaults are wanted.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers)
if(OKSTRA_WERROR)
  add_compile_options(-Werror)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
add_subdirectory(src)

install(TARGETS git-okstra)

if(OKSTRA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
