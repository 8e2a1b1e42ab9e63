# Embeds kit/ as kit_files.c.
if(NOT REIN_SOURCE MATCHES "^(https://[A-Za-z0-9._~+/:-]+)?$" OR NOT REIN_REF MATCHES "^[A-Za-z0-9._/-]*$")
  message(FATAL_ERROR "REIN_SOURCE must be a plain https URL with no credentials, and REIN_REF a tag or a commit")
endif()

file(GLOB_RECURSE KIT_FILES CONFIGURE_DEPENDS kit/*)
list(REMOVE_ITEM KIT_FILES ${RULE_FILES})
file(CONFIGURE OUTPUT kit_origin.txt CONTENT "${REIN_SOURCE} ${REIN_REF}\n") # rewritten only when they change
add_custom_command(
  OUTPUT kit_files.c
  COMMAND ${CMAKE_COMMAND} -DKIT=${PROJECT_SOURCE_DIR}/kit -DOUT=kit_files.c -DREIN_SOURCE=${REIN_SOURCE}
          -DREIN_REF=${REIN_REF} -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${KIT_FILES} cmake/embed.cmake ${PROJECT_BINARY_DIR}/kit_origin.txt
  COMMENT "Embedding kit/")
