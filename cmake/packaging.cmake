# What `cmake --install` installs, and the packages that `cpack` makes of it.

install(TARGETS git-okstra)
set(installed_files "${CMAKE_INSTALL_BINDIR}/git-okstra")

function(okstra_install source folder name)
  install(FILES "${source}" DESTINATION "${folder}" RENAME "${name}")
  set(installed_files ${installed_files} "${folder}/${name}" PARENT_SCOPE)
endfunction()

set(data "${CMAKE_INSTALL_DATADIR}")
okstra_install(man/git-okstra.1 "${CMAKE_INSTALL_MANDIR}/man1" git-okstra.1)
okstra_install(completions/git-okstra.bash "${data}/bash-completion/completions" git-okstra)
okstra_install(completions/git-okstra.zsh "${data}/zsh/site-functions" _git-okstra)
okstra_install(completions/git-okstra.fish "${data}/fish/vendor_completions.d" git-okstra.fish)
okstra_install(completions/git-okstra-startup.fish "${data}/fish/vendor_conf.d" git-okstra.fish)
okstra_install(LICENSE "${CMAKE_INSTALL_DOCDIR}" copyright)

# `install.sh --uninstall` reads this list, so its place depends on nothing but the prefix.
okstra_install("${PROJECT_BINARY_DIR}/installed-files" share/git-okstra installed-files)
list(JOIN installed_files "\n" lines)
file(CONFIGURE OUTPUT installed-files CONTENT "${lines}\n")

set(CPACK_GENERATOR TGZ)
find_program(dpkg_shlibdeps dpkg-shlibdeps)
if(dpkg_shlibdeps)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "The git okstra authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_FILE_NAME
  "${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "staged, gated and reviewed work for coding agents")
set(CPACK_PACKAGE_DESCRIPTION
  "git okstra gives each stage of a plan its own worktree and list of files.
It runs the tests itself, has the work reviewed, and refuses commits and
pushes that break the plan.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION vcs)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.38)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS bubblewrap)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, gh")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# The libraries whose code is inside the binary: those of headers, and any that are linked as archives.
set(CPACK_OKSTRA_EMBEDDED "${CLI11_DIR}" "${fmt_DIR}" "${nlohmann_json_DIR}")
foreach(package expat libgit2 libmd md4c re2 utf8proc yaml)
  get_target_property(libraries PkgConfig::${package} INTERFACE_LINK_LIBRARIES)
  list(FILTER libraries INCLUDE REGEX "\\.a$")
  list(APPEND CPACK_OKSTRA_EMBEDDED ${libraries})
endforeach()
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/finish_package.cmake")

include(CPack)
