# Half of the time that a typical file takes to compile goes into the standard headers, and most of
# a test's into Catch2. With OKSTRA_PCH, each set is parsed once for the whole tree.
set(okstra_common_headers
  <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <set>
  <span> <string> <string_view> <unordered_map> <unordered_set> <variant> <vector> <fmt/core.h>)

# Declares the target `name`, which holds the common headers and any others given.
function(okstra_declare_headers name)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE ${okstra_common_headers} ${ARGN})
endfunction()

function(okstra_use_headers target name)
  if(OKSTRA_PCH)
    target_precompile_headers(${target} REUSE_FROM ${name})
    # A library's own flags may rule the compiled form out, and the headers are then just read.
    target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
  endif()
endfunction()
