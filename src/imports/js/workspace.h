/* Which package names lead into the project. Nothing needs to be installed. */
#ifndef REIN_IMPORTS_JS_WORKSPACE_H
#define REIN_IMPORTS_JS_WORKSPACE_H

#include "imports/js/package.h"

/*
 * The package that `specifier` names for code in `dir`: its own, one linked by path, or a member of a
 * workspace around it. NULL if it comes from elsewhere. `*subpath` is the rest, as "." or "./button".
 */
const struct js_package *js_workspace_find(struct resolver *resolver, const char *dir, const char *specifier,
					   const char **subpath);

#endif
