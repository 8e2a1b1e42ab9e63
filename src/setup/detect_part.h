/* What the stacks in stacks/ work with: a folder with a manifest, and the commands proposed for it. */
#ifndef REIN_SETUP_DETECT_PART_H
#define REIN_SETUP_DETECT_PART_H

#include "base/regex.h"
#include "base/table.h"
#include "core/config.h"

/* One look at one repository. */
struct survey {
	struct arena *arena;
	const struct repo *repo;
	struct strings files; /* sorted, from the root */
	VEC(struct part *) parts; /* a folder's come before those of the folders in it */
	struct table patterns; /* compiled, by their source */
	struct strings asked; /* the names that git was asked about, for every part */
	struct table ignored; /* the paths among them that it ignores */
	struct strings notes;
};

/* A script of package.json or composer.json, a target of make, a recipe of just. */
struct task {
	const char *name;
	const char *body; /* shell */
	struct strings also; /* the tasks that run with it */
	struct buf lines; /* what holds `body`, if that is made line by line */
};

struct proposal {
	struct command command;
	struct strings steps; /* the simple commands that it comes down to */
	bool from_task;
	const char *fix; /* of `format`: the line that mends what it finds; may be NULL */
};

/* One stack in one folder: a component, if it turns out to have something to check. */
struct part {
	struct arena *arena;
	struct survey *survey;
	const struct stack *stack;
	const char *path; /* from the root */
	struct strings names; /* of the files in the folder itself */
	struct part *outer; /* the nearest of the same stack above it */

	/* Set by the stack's `read`. */
	struct part *workspace; /* the part that installs its dependencies, if that is another */
	struct strings members; /* patterns for the folders of its own workspace */
	const char *sweeps; /* a regular expression for a step that takes in the members' files by itself */
	struct strings labels; /* language, package manager, tools */
	struct buf evidence; /* its file names, one a line, and the text of its manifests */
	const char *package; /* what others call it */
	struct strings depends; /* packages, and folders from the root */
	VEC(struct task) tasks;
	const char *run_task; /* what goes before a task's name */
	const char *run_test; /* the usual short form for the task `test`; may be NULL */
	const char *exec; /* what {exec} stands for in a recipe */
	const char *activate; /* what puts its tools in the PATH of a command; may be NULL */

	VEC(struct proposal) proposals;
	const char *one_test; /* how to run a single test, for the map */
	VEC(struct part *) needs;
	bool kept; /* as a component */
	const char *name; /* of that component */
};

struct stack {
	const char *name;
	const char *manifests; /* a glob for the file names that mark its folder */
	const char *
		root_files; /* a glob for paths that mark the root if no folder has a manifest; may be NULL */
	bool (*read)(struct part *part); /* false: the folder is no project of its own */
	void (*propose)(struct part *part); /* called once every part is read */

	/* Regular expressions for a step of a task; each may be NULL. */
	const char *tools; /* it runs one of this stack's tools */
	const char *calls; /* it calls tasks of this stack, which group 1 names */
	const char *fans_out; /* it calls tasks in the members of the workspace */

	bool only_runs_tasks; /* its tasks go to the other parts in the folder */
	bool has_test_projects; /* a manifest under tests/ is no fixture */
};

extern const struct stack stack_cmake, stack_dotnet, stack_go, stack_gradle, stack_just, stack_make,
	stack_maven, stack_node, stack_php, stack_python, stack_ruby, stack_rust;

/* A command for a tool that the project uses. The conditions that are given must all hold. */
struct recipe {
	const char *name; /* "test-one" is no command: it sets `one_test` */
	const char *run; /* may hold {exec} */
	const char *when, *and_when; /* regular expressions for the evidence */
	const char *program; /* must be installed */
	const char *files, *junit;
	const char *fix; /* as in a proposal; may hold {exec} */
};

/* Compiled once for each survey. */
struct regex *part_regex(const struct part *part, const char *pattern);
bool part_matches(const struct part *part, const char *pattern, const char *text); /* false for NULL */
struct strings part_captures(const struct part *part, const char *pattern,
			     struct str text); /* each group 1 */

/* File names are from the part's folder, and only files that git lists are seen. */
bool part_has(const struct part *part, const char *name);
struct strings part_find(const struct part *part, const char *glob);
struct str part_read(const struct part *part, const char *name); /* empty if it cannot be read */
struct str part_read_manifest(const struct part *part, const char *name); /* the same, but with a note */
json_object *part_read_json(struct part *part, const char *name); /* NULL after a note */
bool part_grep(const struct part *part, const char *glob, const char *pattern);
bool part_ignores(const struct part *part, const char *name); /* not before every part is read */

/* `name` from the root, and as an absolute path. */
const char *part_file(const struct part *part, const char *name);
const char *part_disk_path(const struct part *part, const char *name);

/* How to start the wrapper script `name`, or `program` if there is none. */
const char *part_wrapper(const struct part *part, const char *name, const char *program);

/* The way up from a member to its workspace, such as "../../"; "" for any other part. */
const char *part_way_up(const struct part *part);

/* Whether `inner` lies in a folder below that of `part`. */
bool part_holds(const struct part *part, const struct part *inner);

/* The part of `stack` in the same folder, among those read so far; NULL if there is none. */
const struct part *part_beside(const struct part *part, const struct stack *stack);

void part_add_evidence(struct part *part, const char *glob);
bool part_shows(const struct part *part, const char *pattern); /* in its evidence or its workspace's */

void part_label(struct part *part, const char *label);
void part_note(const struct part *part, const char *format, ...) PRINTF(2, 3);

/* Notes a folder that the part's tools fill, if git would list it. */
void part_expect_ignored(const struct part *part, const char *folder);

/* Whether a test command makes sense: there are tests, or this is the whole project and will get some. */
bool part_wants_test(const struct part *part, bool has_tests);

/* The first proposal for a name stands: for a later one these do nothing, and part_propose returns NULL. */
struct proposal *part_propose(struct part *part, const char *name, const char *run);
void part_propose_recipes(struct part *part, const struct recipe *recipes); /* ends with a NULL name */

struct proposal *part_proposal(const struct part *part, const char *name);
void part_withdraw(struct part *part, const char *name);

#endif
