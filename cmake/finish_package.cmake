# CPack runs this on the files of each package, before it packs them.
cmake_minimum_required(VERSION 3.20)
set(prefix "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
file(GLOB_RECURSE copyright "${prefix}/copyright")

# A package passes on the libraries inside the binary, so it has to pass on their licences.
set(owners "")
foreach(path IN LISTS CPACK_OKSTRA_EMBEDDED)
  file(REAL_PATH "${path}" path)
  execute_process(COMMAND dpkg-query --search "${path}" OUTPUT_VARIABLE found ERROR_QUIET)
  string(REGEX MATCH "^[^:, ]+" owner "${found}")
  if(NOT EXISTS "/usr/share/doc/${owner}/copyright")
    message(WARNING "The package lacks the licence of '${path}'. Add it before you pass it on.")
  elseif(NOT owner IN_LIST owners)
    list(APPEND owners "${owner}")
    file(READ "/usr/share/doc/${owner}/copyright" terms)
    file(APPEND "${copyright}" "\n==== The program holds code of ${owner}, under these terms:\n\n${terms}")
  endif()
endforeach()

if(CPACK_GENERATOR STREQUAL "DEB")
  file(GLOB_RECURSE manuals "${prefix}/*.1")
  execute_process(COMMAND gzip -9n ${manuals} COMMAND_ERROR_IS_FATAL ANY)
  # Under /usr, Debian's zsh looks nowhere else.
  file(GLOB_RECURSE completion "${prefix}/_git-okstra")
  cmake_path(GET completion PARENT_PATH folder)
  file(RENAME "${folder}" "${folder}/../vendor-completions")
  # dpkg keeps its own list.
  file(REMOVE_RECURSE "${prefix}/share/git-okstra")
endif()

# The umask of whoever packs must not reach those who install.
execute_process(COMMAND chmod -R u=rwX,go=rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
