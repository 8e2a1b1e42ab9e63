/* What `rein init` puts into a project, `rein update` renews and `rein uninstall` takes out. See
 * docs/reference/setup.md. */
#ifndef REIN_SETUP_INSTALL_H
#define REIN_SETUP_INSTALL_H

#include "core/config.h"
#include "setup/plan.h"

#define INSTALL_CONFIG_FILE ".harness/config.yaml"
#define INSTALL_SCHEMA_FILE ".harness/schema.json"

/* The values of `install_request.ci`; ends with NULL. */
extern const char *const install_ci_names[];

struct install_request {
	const struct config *config;
	bool write_config; /* false if it is the project's own already */
	struct strings agents; /* known names */
	const char *ci; /* may be NULL */
	bool pre_commit;
	bool workflow; /* once installed, it stays without this */
	const char *owner; /* for CODEOWNERS; may be NULL */
};

/*
 * These only read. Their steps are ordered so that, wherever a run is cut short, the next plan finishes its
 * work. They fail only if `.harness/installed.json` cannot be used.
 */
bool install_plan(struct plan *plan, const struct install_request *request, struct error *err);
bool update_plan(struct plan *plan, const struct config *config, struct error *err);
bool uninstall_plan(struct plan *plan, struct error *err);

/* The files, all of which are rein's, of which `update` would bring in another version. */
struct strings update_find_outdated(struct arena *arena, const struct repo *repo,
				    const struct config *config);

/* The agents that were wired before, that the project has files of, or that are on PATH. */
struct strings install_find_agents(struct arena *arena, const struct repo *repo);

/* Whether the config is still as `init` wrote it, so that replacing it loses nothing. */
bool install_owns_config(struct arena *arena, const struct repo *repo);

#endif
