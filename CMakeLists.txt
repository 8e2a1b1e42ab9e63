cmake_minimum_required(VERSION 3.19)
project(rein VERSION 0.1.0 DESCRIPTION "The harness around a coding agent" LANGUAGES C)

option(REIN_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(REIN_TESTS "Build the unit tests" OFF)
option(REIN_FUZZ "Build the libFuzzer targets; needs clang and REIN_SANITIZE" OFF)
option(REIN_WERROR "Treat warnings as errors" OFF)
set(REIN_SOURCE "" CACHE STRING "Where the CI jobs of 'rein init' get rein: the https URL of a git repository or a tarball")
set(REIN_REF "" CACHE STRING "The tag or commit that they build from that repository")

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
# GCC's data for UBSan's messages is 10 MB that ASan registers at each start and searches at each exit. A trap ends
# the program at the same checks, and the tests have ASan print its stack.
if(REIN_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_compile_options(-fsanitize-undefined-trap-on-error)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED json-c yaml-0.1 libpcre2-8 expat libsodium libcmark sqlite3)

include(cmake/rulebook.cmake)
include(cmake/lexers.cmake)
include(cmake/kit.cmake)

file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS src/*.c)
file(GLOB CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM LIBRARY_SOURCES ${CLI_SOURCES})

add_library(librein STATIC ${LIBRARY_SOURCES} ${LEXER_SOURCES} kit_files.c rulebook_tables.c)
set_target_properties(librein PROPERTIES OUTPUT_NAME rein)
target_include_directories(librein PUBLIC src)
target_link_libraries(librein Threads::Threads m)
target_include_directories(librein SYSTEM PUBLIC ${DEPS_INCLUDE_DIRS})

list(FILTER CLI_SOURCES EXCLUDE REGEX "/main\\.c$")
add_library(commands OBJECT ${CLI_SOURCES})
target_link_libraries(commands librein)

add_executable(rein src/cli/main.c $<TARGET_OBJECTS:commands>)
include(cmake/link.cmake)
include(cmake/install.cmake)
include(cmake/package.cmake)

# For scripts/bench.
add_executable(bench-race EXCLUDE_FROM_ALL bench/race.c)
add_executable(bench-fill EXCLUDE_FROM_ALL bench/fill.c)
target_link_libraries(bench-fill librein ${DEPS_LDFLAGS})

include(cmake/tests.cmake)
