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

file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*.sh)
foreach(script IN LISTS scenarios)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME scenario/${name} COMMAND bash "${script}")
  set_tests_properties(scenario/${name} PROPERTIES
    ENVIRONMENT "OKSTRA_BINARY=$<TARGET_FILE:git-okstra>" SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()

# The agents_* scenarios run the real agent CLIs, and skip themselves if these were not installed.
set(agents "$ENV{OKSTRA_TEST_AGENTS}")
if(NOT agents)
  set(agents "${CMAKE_CURRENT_BINARY_DIR}/agents")
endif()
add_test(NAME agents/install COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/agents/install.sh" "${agents}")
set_tests_properties(agents/install PROPERTIES FIXTURES_SETUP agents SKIP_RETURN_CODE 77)
file(GLOB agent_scenarios CONFIGURE_DEPENDS scenarios/agents_*.sh)
foreach(script IN LISTS agent_scenarios)
  get_filename_component(name "${script}" NAME_WE)
  set_property(TEST scenario/${name} PROPERTY FIXTURES_REQUIRED agents)
  set_property(TEST scenario/${name} APPEND PROPERTY ENVIRONMENT "OKSTRA_TEST_AGENTS=${agents}")
endforeach()

# The crash scenario finds this beside the binary, and skips itself without it.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(kill_at MODULE tools/kill_at.cpp)
  target_link_libraries(kill_at PRIVATE ${CMAKE_DL_LIBS})
  target_compile_options(kill_at PRIVATE -Wno-ignored-attributes)
  set_target_properties(kill_at PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()
