/* A Gradle build that succeeds prints no count, but it names its tasks, and each test task keeps reports. */
#ifndef REIN_CHECK_GRADLE_H
#define REIN_CHECK_GRADLE_H

#include "check/count.h"

/* `output` is that of a build in the absolute folder `dir`. Unknown unless it succeeded and has reports. */
struct test_count gradle_count(struct arena *arena, const char *dir, struct str output);

#endif
