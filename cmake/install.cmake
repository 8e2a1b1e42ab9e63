# What `cmake --install` puts in place: the component "program", and the component "manual" with all else.
include(GNUInstallDirs)

file(GLOB MANUAL_SOURCES CONFIGURE_DEPENDS tools/manual/*.c)
add_executable(rein-manual ${MANUAL_SOURCES})
target_link_libraries(rein-manual commands librein ${DEPS_LDFLAGS})
string(TIMESTAMP today "%Y-%m-%d" UTC)
set_property(SOURCE tools/manual/man.c PROPERTY COMPILE_DEFINITIONS REIN_DATE="${today}")

set(share ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${share})
function(install_manual form name folder)
  add_custom_command(
    OUTPUT ${share}/${name}
    COMMAND rein-manual ${form} > ${share}/${name}
    DEPENDS rein-manual
    VERBATIM)
  add_custom_target(manual-${form} ALL DEPENDS ${share}/${name})
  install(FILES ${share}/${name} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT manual)
endfunction()

install(TARGETS rein COMPONENT program)
install_manual(man rein.1 man/man1)
install_manual(bash rein bash-completion/completions)
install_manual(zsh _rein zsh/site-functions)
install_manual(fish rein.fish fish/vendor_completions.d)
install(FILES README.md LICENSE TYPE DOC COMPONENT manual)
install(DIRECTORY docs TYPE DOC COMPONENT manual)

# A static binary carries its libraries, so it carries their licences too. This is where Debian keeps them.
if(REIN_LINKS_STATICALLY)
  foreach(library libc6 libjson-c libyaml libpcre2 libexpat1 libsodium libcmark libsqlite3)
    get_filename_component(notice /usr/share/doc/${library}-dev/copyright REALPATH)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/libraries RENAME ${library} COMPONENT manual OPTIONAL)
  endforeach()
endif()

add_custom_target(
  docs
  COMMAND rein-manual markdown > ${PROJECT_SOURCE_DIR}/docs/commands.md
  COMMAND rein schema > ${PROJECT_SOURCE_DIR}/docs/config.schema.json
  COMMENT "Writing docs/commands.md and docs/config.schema.json"
  VERBATIM)
