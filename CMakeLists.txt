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
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # When it optimises, GCC 12 sees impossible sizes inside std::string's own code.
  add_compile_options(-Wno-restrict -Wno-stringop-overflow)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Clang reports a deprecated call inside libstdc++ 12's own std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(OKSTRA_WERROR)
  add_compile_options(-Werror)
endif()

include(GNUInstallDirs)
include(cmake/sanitizers.cmake)
include(cmake/dependencies.cmake)
include(cmake/quick_start.cmake)
add_subdirectory(src)
include(cmake/packaging.cmake)

if(OKSTRA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
