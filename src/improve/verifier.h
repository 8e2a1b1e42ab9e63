/* Hidden tests in Harbor's manner: test.sh, and the reward that it leaves. */
#ifndef REIN_IMPROVE_VERIFIER_H
#define REIN_IMPROVE_VERIFIER_H

#include "base/error.h"

/* Copies the tests, with a test.sh that can start, and tells whether they name a reward file. */
bool verifier_prepare(const char *tests, const char *to, bool *promises_reward, struct error *err);

#endif
