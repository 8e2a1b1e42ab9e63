# Loading shared libraries would nearly double the cost of a hook, so rein is one static executable
# wherever the system has the archives. The sanitizers cannot link statically.
include(CheckCSourceCompiles)
include(CheckCSourceRuns)
list(REMOVE_ITEM DEPS_STATIC_LDFLAGS -lz) # SQLite names zlib, but only its own shell uses it
if(NOT REIN_SANITIZE)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
  set(CMAKE_REQUIRED_FLAGS -fPIE)
  set(CMAKE_REQUIRED_LIBRARIES ${DEPS_STATIC_LDFLAGS})
  check_c_source_compiles("int main(void) { return 0; }" REIN_LINKS_STATICALLY)
endif()
# Every start reads all relocations, and packed they are few pages. An older C library crashes on them.
if(REIN_LINKS_STATICALLY AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CMAKE_REQUIRED_LINK_OPTIONS -Wl,-z,pack-relative-relocs)
  check_c_source_runs("static int x, *volatile p = &x; int main(void) { return p != &x; }" REIN_PACKS_RELOCATIONS)
endif()
if(REIN_PACKS_RELOCATIONS)
  target_link_options(rein PRIVATE -Wl,-z,pack-relative-relocs)
endif()
if(REIN_LINKS_STATICALLY)
  target_link_options(rein PRIVATE -static-pie -Wl,--gc-sections)
  # SQLite can load extensions. rein never lets it, and a static program could not.
  target_link_options(rein PRIVATE -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=abort)
  target_link_libraries(rein librein ${DEPS_STATIC_LDFLAGS})
else()
  target_link_libraries(rein librein ${DEPS_LDFLAGS})
endif()
