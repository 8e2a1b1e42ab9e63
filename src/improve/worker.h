/* One job of a plan, wherever it was started. It writes only its own result and record. */
#ifndef REIN_IMPROVE_WORKER_H
#define REIN_IMPROVE_WORKER_H

#include "base/error.h"

/* True if it left a record for the coordinator, whatever that says, or if the round has ended. */
bool worker_run(struct arena *arena, const char *plan_file, long index, struct error *err);

#endif
