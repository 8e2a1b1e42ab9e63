# re2c turns each NAME.re in or below src/imports into C.
find_program(RE2C re2c)
if(NOT RE2C)
  message(FATAL_ERROR "re2c is needed to build the lexers")
endif()

file(GLOB_RECURSE LEXERS CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/imports/*.re)
foreach(lexer ${LEXERS})
  string(REPLACE "/" "_" output ${lexer}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${RE2C} -W -Wno-match-empty-string --no-generation-date -o ${output} ${PROJECT_SOURCE_DIR}/src/${lexer}
    DEPENDS src/${lexer}
    COMMENT "Generating the lexer ${lexer}")
  list(APPEND LEXER_SOURCES ${output})
endforeach()
