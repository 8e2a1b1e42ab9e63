# Run by cpack on the staged files: puts those of the .deb where Debian wants them.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(CREATE_LINK ${share}/doc/rein/LICENSE ${share}/doc/rein/copyright COPY_ON_ERROR)
execute_process(COMMAND gzip -9n ${share}/man/man1/rein.1 COMMAND_ERROR_IS_FATAL ANY)
