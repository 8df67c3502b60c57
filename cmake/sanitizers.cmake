# One build can serve both tests/long/sanitize.sh and tests/long/fuzz.sh.
option(OKSTRA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(OKSTRA_FUZZ "Build the libFuzzer targets, with the sanitizers (needs Clang)" OFF)

if(OKSTRA_SANITIZE OR OKSTRA_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

if(OKSTRA_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang" OR NOT OKSTRA_TESTS)
    message(FATAL_ERROR "OKSTRA_FUZZ needs -DCMAKE_CXX_COMPILER=clang++ and -DOKSTRA_TESTS=ON")
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
