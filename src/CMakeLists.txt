if(CMAKE_BUILD_TYPE MATCHES "Rel")
  add_compile_options(-fPIE -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
    -D_GLIBCXX_ASSERTIONS)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_link_options(-pie -Wl,-z,relro,-z,now)
  endif()
endif()

# Most of the compiler's time goes to the standard library's templates, once for each unit. So in a
# unity build with no batch size, as install.sh makes, all the folders of a group are one unit.
if(CMAKE_UNITY_BUILD AND CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 0)
  set(is_grouped ON)
endif()

# Otherwise each folder is a library. It may use only those declared before it.
set(libraries "")
macro(okstra_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  set(library okstra_${name})
  if(is_grouped)
    set(library okstra_${group})
  endif()
  if(sources)
    if(NOT TARGET ${library})
      add_library(${library} STATIC)
      target_include_directories(${library} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
      target_link_libraries(${library} PUBLIC fmt::fmt ${libraries})
      list(PREPEND libraries ${library})
    endif()
    target_sources(${library} PRIVATE ${sources})
    target_link_libraries(${library} PRIVATE ${ARGN})
    if(is_grouped)
      add_library(okstra_${name} ALIAS ${library})
    endif()
  endif()
endmacro()

set(group hot)
okstra_layer(util Threads::Threads PkgConfig::libmd PkgConfig::re2 PkgConfig::utf8proc)
okstra_layer(text Iconv::Iconv nlohmann_json::nlohmann_json PkgConfig::expat PkgConfig::md4c PkgConfig::utf8proc
  PkgConfig::yaml)
okstra_layer(git PkgConfig::libgit2)
okstra_layer(contracts PkgConfig::utf8proc)
okstra_layer(plan PkgConfig::utf8proc)
okstra_layer(ledger)
okstra_layer(team)
okstra_layer(hooks)
okstra_layer(gate)
# What follows is no part of a hook, and spends its time waiting for git, tests and workers.
set(group cold)
okstra_layer(sandbox)
okstra_layer(checks)
okstra_layer(proof)
okstra_layer(stage)
okstra_layer(prompts)
okstra_layer(agents)
okstra_layer(review)
okstra_layer(run Threads::Threads)
okstra_layer(analysis Threads::Threads)
okstra_layer(brief)
okstra_layer(handoff)
okstra_layer(app)
okstra_layer(view PkgConfig::md4c)
okstra_layer(mcp Threads::Threads)
okstra_layer(cli CLI11::CLI11)

if(is_grouped AND CMAKE_BUILD_TYPE STREQUAL "Release")
  target_compile_options(okstra_cold PRIVATE -Og)
elseif(NOT is_grouped)
  # These hold the slowest headers, and seldom change.
  set_source_files_properties(cli/parser.cpp text/json.cpp "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp"
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
list(GET libraries 0 last_library)
target_compile_definitions(${last_library} PRIVATE OKSTRA_VERSION="${PROJECT_VERSION}")
set_source_files_properties(agents/acp/conversation.cpp
  PROPERTIES COMPILE_DEFINITIONS OKSTRA_VERSION="${PROJECT_VERSION}")

# The asset folders are compiled in, so that one file is a whole installation.
set(root "${PROJECT_SOURCE_DIR}")
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE "${root}"
  "${root}/hooks/*" "${root}/prompts/*" "${root}/templates/*" "${root}/validators/*")
list(JOIN assets "\n" asset_names)
set(asset_list "${CMAKE_CURRENT_BINARY_DIR}/assets.txt")
file(CONFIGURE OUTPUT "${asset_list}" CONTENT "${asset_names}\n")
list(TRANSFORM assets PREPEND "${root}/")
add_custom_command(OUTPUT embedded.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DLIST=${asset_list}"
          "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp" -P "${root}/cmake/embed.cmake"
  DEPENDS ${assets} "${asset_list}" "${root}/cmake/embed.cmake" "${root}/cmake/assets.cpp.in"
  VERBATIM)
list(GET libraries -1 first_library)
target_sources(${first_library} PRIVATE embedded.cpp)

add_executable(git-okstra main.cpp)
target_link_libraries(git-okstra PRIVATE okstra_cli)
set_target_properties(git-okstra PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
