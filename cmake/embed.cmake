# Writes OUTPUT, a C++ file that defines okstra::all_assets() from the files that LIST names
# relative to ROOT. Run with `cmake -P`.
file(STRINGS "${LIST}" names)
set(entries "")
foreach(name IN LISTS names)
  file(READ "${ROOT}/${name}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      {\"${name}\"sv, \"${escaped}\"sv},\n")
endforeach()
configure_file("${CMAKE_CURRENT_LIST_DIR}/assets.cpp.in" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
