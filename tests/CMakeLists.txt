find_package(Catch2 REQUIRED)

file(GLOB support CONFIGURE_DEPENDS unit/support/*.cpp)
add_library(test_support STATIC ${support})
# The runner has to be the first to include Catch2.
set_source_files_properties(unit/support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_support PUBLIC unit)
target_link_libraries(test_support PUBLIC Catch2::Catch2 okstra_util)
target_compile_definitions(test_support PRIVATE
  OKSTRA_EXAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/examples")
# Catch2's templates take several times longer to compile when optimised, and gain nothing.
target_compile_options(test_support PUBLIC -O0)

# unit/<folder> tests src/<folder>, and links nothing that comes after it.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/*)
list(REMOVE_ITEM folders support)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "unit/${folder}/*.cpp")
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE okstra_${folder} test_support)
  add_test(NAME unit/${folder} COMMAND test_${folder})
endforeach()

# These drive git or wait on processes, which no unit test does.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS integration/*.cpp)
add_executable(test_integration ${sources})
target_include_directories(test_integration PRIVATE integration)
target_link_libraries(test_integration PRIVATE okstra_agents test_support)
add_test(NAME integration COMMAND test_integration)

add_subdirectory(fuzz)

# A fixture installs pinned programs in the folder that OKSTRA_TEST_<NAME> names, or else in the
# build. Where it cannot, the scenarios that need them skip themselves.
foreach(fixture agents tools)
  string(TOUPPER "OKSTRA_TEST_${fixture}" variable)
  set(folder "$ENV{${variable}}")
  if(NOT folder)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${fixture}")
  endif()
  list(APPEND scenario_environment "${variable}=${folder}")
  add_test(NAME ${fixture}/install
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${fixture}/install.sh" "${folder}")
  set_tests_properties(${fixture}/install PROPERTIES FIXTURES_SETUP ${fixture} SKIP_RETURN_CODE 77)
endforeach()

# These would take CI past its 30 minutes, so they run only with OKSTRA_TEST_ALL=1.
set(long_scenarios bench import_jobs layouts_current limits team_race workflows)

# okstra_scenario(NAME SCRIPT [VARIABLE=VALUE...])
function(okstra_scenario name script)
  if(name IN_LIST long_scenarios AND NOT "$ENV{OKSTRA_TEST_ALL}")
    return()
  endif()
  add_test(NAME scenario/${name} COMMAND bash "${script}")
  set(environment "OKSTRA_BINARY=$<TARGET_FILE:git-okstra>" ${scenario_environment} ${ARGN})
  set_tests_properties(scenario/${name} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 900)
  file(READ "${script}" text)
  if(text MATCHES "agents/offline\\.sh")
    set_property(TEST scenario/${name} APPEND PROPERTY FIXTURES_REQUIRED agents)
  endif()
  if(text MATCHES "lib/tools\\.sh")
    set_property(TEST scenario/${name} APPEND PROPERTY FIXTURES_REQUIRED tools)
  endif()
endfunction()

file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*.sh)
foreach(script IN LISTS scenarios)
  get_filename_component(name "${script}" NAME_WE)
  okstra_scenario(${name} "${script}")
endforeach()

# By default, the layouts run with the system's git and through libgit2.
set(layouts "${CMAKE_CURRENT_SOURCE_DIR}/scenarios/layouts.sh")
okstra_scenario(layouts_git_only "${layouts}" LAYOUTS_BACKEND=git)
okstra_scenario(layouts_current "${layouts}" LAYOUTS_GIT=current)

# The crash scenario finds this beside the binary, and skips itself without it.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(kill_at MODULE tools/kill_at.cpp)
  target_link_libraries(kill_at PRIVATE ${CMAKE_DL_LIBS})
  # It is loaded before a sanitizer has started.
  target_compile_options(kill_at PRIVATE -Wno-ignored-attributes -fno-sanitize=all)
  set_target_properties(kill_at PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()
