/* Which components a request concerns. */
#ifndef REIN_CHECK_SELECT_H
#define REIN_CHECK_SELECT_H

#include "check/check.h"

/* One flag for each component of the config. `changed` stands in for the edited files at the edit stage. */
bool *select_components(struct arena *arena, const struct config *config, const struct check_request *request,
			const struct strings *changed);

/* Prose or a picture: outside every component, a change to it selects none. */
bool select_is_prose(const char *file);

/* Any other file outside every component, which selects them all. */
bool select_is_unowned_source(const struct config *config, const char *file);

#endif
