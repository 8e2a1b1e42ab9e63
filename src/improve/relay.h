/*
 * The only ways out of a sandbox: Unix sockets, behind which socat leads to an endpoint on loopback, or to
 * a proxy that admits the other endpoints and nothing else.
 */
#ifndef REIN_IMPROVE_RELAY_H
#define REIN_IMPROVE_RELAY_H

#include "base/buf.h"
#include "base/error.h"
#include "base/list.h"
#include "base/proc.h"

#define RELAY_FOLDER "/rein/net" /* of the sockets, in the sandbox */

struct relay {
	const char *dir;
	struct buf prelude; /* shell lines that open the inner ends */
	struct strings env;
	VEC(struct proc *) procs;
	const char *proxy_log; /* NULL if there is no proxy */
};

/* Whether these URLs can be relayed, and the programs for that are installed. */
bool relay_check(struct arena *arena, const struct strings *endpoints, struct error *err);

/* `dir` is made for it; its folder "sockets" belongs at RELAY_FOLDER. Stop it even after a failure. */
bool relay_start(struct arena *arena, const struct strings *endpoints, const char *dir, struct relay *relay,
		 struct error *err);

/* Returns how many requests the proxy refused; -1 without one. */
int64_t relay_stop(struct arena *arena, struct relay *relay);

#endif
