cmake_minimum_required(VERSION 3.16)
project(rein VERSION 0.1.0 LANGUAGES C)

option(REIN_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(REIN_TESTS "Build the unit tests" OFF)
option(REIN_FUZZ "Build the libFuzzer targets; needs clang and REIN_SANITIZE" OFF)
option(REIN_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2") # assertions stay on
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_GNU_SOURCE REIN_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -Wwrite-strings -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
if(REIN_WERROR)
  add_compile_options(-Werror)
endif()
if(REIN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED json-c yaml-0.1 libpcre2-8 expat libsodium libcmark sqlite3)

include(cmake/rulebook.cmake)
include(cmake/lexers.cmake)

file(GLOB_RECURSE KIT_FILES CONFIGURE_DEPENDS kit/*)
list(REMOVE_ITEM KIT_FILES ${RULE_FILES})
add_custom_command(
  OUTPUT kit_files.c
  COMMAND ${CMAKE_COMMAND} -DKIT=${PROJECT_SOURCE_DIR}/kit -DOUT=kit_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${KIT_FILES} cmake/embed.cmake
  COMMENT "Embedding kit/")

file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS src/*.c)
file(GLOB CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM LIBRARY_SOURCES ${CLI_SOURCES})

add_library(librein STATIC ${LIBRARY_SOURCES} ${LEXER_SOURCES} kit_files.c rulebook_tables.c)
set_target_properties(librein PROPERTIES OUTPUT_NAME rein)
target_include_directories(librein PUBLIC src)
target_link_libraries(librein Threads::Threads m)
target_include_directories(librein SYSTEM PUBLIC ${DEPS_INCLUDE_DIRS})

add_executable(rein ${CLI_SOURCES})
include(cmake/link.cmake)
install(TARGETS rein)

# For scripts/bench.
add_executable(bench-race EXCLUDE_FROM_ALL bench/race.c)
add_executable(bench-fill EXCLUDE_FROM_ALL bench/fill.c)
target_link_libraries(bench-fill librein ${DEPS_LDFLAGS})

if(REIN_TESTS)
  pkg_check_modules(CMOCKA REQUIRED cmocka)
  file(GLOB UNIT_TESTS CONFIGURE_DEPENDS tests/unit/*.c)
  foreach(source ${UNIT_TESTS})
    get_filename_component(name ${source} NAME_WE)
    add_executable(unit-${name} ${source})
    set_target_properties(unit-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit OUTPUT_NAME ${name})
    target_include_directories(unit-${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIRS})
    target_link_libraries(unit-${name} librein ${DEPS_LDFLAGS} ${CMOCKA_LDFLAGS})
  endforeach()
endif()

if(REIN_FUZZ)
  target_compile_options(librein PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_definitions(librein PRIVATE __SANITIZE_ADDRESS__) # clang does not say so, and arenas ask
  file(GLOB FUZZ_TARGETS CONFIGURE_DEPENDS tests/fuzz/*.c)
  foreach(source ${FUZZ_TARGETS})
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} librein ${DEPS_LDFLAGS})
  endforeach()
endif()
