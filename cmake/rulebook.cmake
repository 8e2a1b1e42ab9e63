# Compiles kit/rules/ into rulebook_tables.c, and lists its examples for tests/cli/rulebook.sh.
file(GLOB RULE_FILES CONFIGURE_DEPENDS kit/rules/*.yaml)
file(GLOB RULEBOOK_SOURCES CONFIGURE_DEPENDS tools/rulebook/*.c)
foreach(module base/arena base/buf base/error base/file base/file_replace base/list base/node base/path
               base/regex base/str base/table base/text base/tree core/tier)
  list(APPEND RULEBOOK_SOURCES src/${module}.c)
endforeach()

add_executable(rulebook-compile ${RULEBOOK_SOURCES})
target_include_directories(rulebook-compile PRIVATE src)
target_include_directories(rulebook-compile SYSTEM PRIVATE ${DEPS_INCLUDE_DIRS})
target_link_libraries(rulebook-compile ${DEPS_LDFLAGS})

add_custom_command(
  OUTPUT rulebook_tables.c rulebook-examples.tsv
  COMMAND rulebook-compile rulebook_tables.c rulebook-examples.tsv ${RULE_FILES}
  DEPENDS rulebook-compile ${RULE_FILES}
  COMMENT "Compiling kit/rules/")
