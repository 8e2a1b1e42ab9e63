#include "setup/detect_part.h"

#include <unistd.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"

#define MAX_MANIFEST_SIZE (2 * MB)
#define MAX_FILES_SEARCHED 2000
#define MAX_NOTE_SIZE 400

struct regex *part_regex(const struct part *part, const char *pattern)
{
	void **regex = table_put(part->arena, &part->survey->patterns, str_of(pattern));
	if (!*regex)
		*regex = regex_builtin(part->arena, pattern);
	return *regex;
}

bool part_matches(const struct part *part, const char *pattern, const char *text)
{
	return pattern && text && regex_test(part_regex(part, pattern), str_of(text));
}

struct strings part_captures(const struct part *part, const char *pattern, struct str text)
{
	struct strings found = { 0 };
	struct regex *regex = part_regex(part, pattern);
	for (struct regex_match match = { 0 }; regex_next(regex, text, &match);)
		if (match.groups[1].ptr)
			strings_add(part->arena, &found, str_dup(part->arena, match.groups[1]));
	return found;
}

const char *part_file(const struct part *part, const char *name)
{
	return path_normalize(part->arena, path_join(part->arena, part->path, name));
}

const char *part_disk_path(const struct part *part, const char *name)
{
	return repo_path(part->arena, part->survey->repo, part_file(part, name));
}

const char *part_wrapper(const struct part *part, const char *name, const char *program)
{
	if (!part_has(part, name))
		return program;
	return str_format(part->arena, access(part_disk_path(part, name), X_OK) == 0 ? "./%s" : "sh %s",
			  name);
}

const char *part_way_up(const struct part *part)
{
	struct buf way = { .arena = part->arena };
	struct str rest = str_of(part->workspace ? path_inside(part->workspace->path, part->path) : NULL);
	for (struct str folder; str_next(&rest, '/', &folder);)
		buf_puts(&way, "../");
	return buf_cstr(&way);
}

bool part_holds(const struct part *part, const struct part *inner)
{
	return !same(part->path, inner->path) && path_inside(part->path, inner->path);
}

const struct part *part_beside(const struct part *part, const struct stack *stack)
{
	vec_each(other, &part->survey->parts)
		if ((*other)->stack == stack && same((*other)->path, part->path))
			return *other;
	return NULL;
}

bool part_has(const struct part *part, const char *name)
{
	return strings_have_sorted(&part->survey->files, part_file(part, name));
}

static size_t first_not_before(const struct strings *sorted, const char *text)
{
	size_t low = 0, high = sorted->len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (strcmp(sorted->items[middle], text) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct strings part_find(const struct part *part, const char *glob)
{
	bool deep = strchr(glob, '/');
	const struct strings *files = deep ? &part->survey->files : &part->names;
	const char *prefix = deep && !same(part->path, ".") ? str_format(part->arena, "%s/", part->path) : "";
	struct strings found = { 0 };
	for (size_t i = first_not_before(files, prefix); i < files->len; i++) {
		struct str name = str_of(files->items[i]);
		if (!str_skip(&name, prefix))
			break;
		if (glob_match(glob, name.ptr))
			strings_add(part->arena, &found, name.ptr);
	}
	return found;
}

static struct str read_into(struct arena *arena, const struct part *part, const char *name)
{
	struct str content;
	if (!part_has(part, name) ||
	    !file_read(arena, part_disk_path(part, name), MAX_MANIFEST_SIZE, &content, NULL))
		return str_of(NULL);
	return str_without_bom(content);
}

struct str part_read(const struct part *part, const char *name)
{
	return read_into(part->arena, part, name);
}

struct str part_read_manifest(const struct part *part, const char *name)
{
	struct str content;
	struct error err;
	if (!file_read(part->arena, part_disk_path(part, name), MAX_MANIFEST_SIZE, &content, &err)) {
		if (err.code == EFBIG)
			part_note(part, "%s was left out: it is larger than 2 MB", name);
		return str_of(NULL);
	}
	if (!memchr(content.ptr, '\0', content.len))
		return str_without_bom(content);
	part_note(part, "%s was left out: it is not UTF-8 text", name);
	return str_of(NULL);
}

json_object *part_read_json(struct part *part, const char *name)
{
	struct error err;
	json_object *json = json_read(part->arena, part_disk_path(part, name), &err);
	if (json_object_is_type(json, json_type_object))
		return json;
	part_note(part, "%s was left out; mend it and detect again: %s", name,
		  json ? "it is not a JSON object" : err.message);
	return NULL;
}

bool part_grep(const struct part *part, const char *glob, const char *pattern)
{
	struct strings names = part_find(part, glob);
	bool found = false;
	for (size_t i = 0; i < names.len && i < MAX_FILES_SEARCHED && !found; i++) {
		struct arena scratch = { 0 };
		found = regex_test(part_regex(part, pattern), read_into(&scratch, part, names.items[i]));
		arena_free(&scratch);
	}
	return found;
}

/* The parts of a monorepo all ask about the same few names, so git is started once for each name. */
static void ask_about(struct survey *survey, const char *name)
{
	struct arena *arena = survey->arena;
	struct buf input = { .arena = arena };
	vec_each(part, &survey->parts) {
		/* git gives up at a path that leads through a symlink, or out of the project. */
		const char *folder = path_parent(arena, part_disk_path(*part, name));
		if (!same(path_resolve(arena, folder), folder) || !path_inside(survey->repo->root, folder))
			continue;
		buf_printf(&input, "./%s", part_file(*part, name));
		buf_putc(&input, '\0');
	}
	struct proc_spec spec =
		git_spec(arena, survey->repo->root, WORDS("check-ignore", "--no-index", "--stdin", "-z"));
	spec.input = buf_str(&input);
	struct str rest = proc_run(arena, &spec).out;
	for (struct str path; str_next(&rest, '\0', &path);)
		*table_put(arena, &survey->ignored, str_drop(path, strlen("./"))) = survey;
	strings_add(arena, &survey->asked, name);
}

bool part_ignores(const struct part *part, const char *name)
{
	if (!strings_have(&part->survey->asked, name))
		ask_about(part->survey, name);
	return table_get(&part->survey->ignored, str_of(part_file(part, name)));
}

void part_add_evidence(struct part *part, const char *glob)
{
	struct strings names = part_find(part, glob);
	vec_each(name, &names)
		buf_add_indented(&part->evidence, "", part_read_manifest(part, *name));
}

bool part_shows(const struct part *part, const char *pattern)
{
	struct str evidence = { part->evidence.ptr, part->evidence.len };
	return regex_test(part_regex(part, pattern), evidence) ||
	       (part->workspace &&
		regex_test(part_regex(part, pattern), buf_str(&part->workspace->evidence)));
}

void part_label(struct part *part, const char *label)
{
	strings_add_new(part->arena, &part->labels, label);
}

void part_note(const struct part *part, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	const char *note = str_vformat(part->arena, format, args);
	va_end(args);
	if (!same(part->path, "."))
		note = str_format(part->arena, "%s: %s", part->path, note);
	strings_add_new(part->arena, &part->survey->notes,
			text_line(part->arena, str_of(note), MAX_NOTE_SIZE));
}

void part_expect_ignored(const struct part *part, const char *folder)
{
	if (!part_ignores(part, path_join(part->arena, folder, "output")))
		part_note(part, "the checks write to %s/; add it to .gitignore", folder);
}

bool part_wants_test(const struct part *part, bool has_tests)
{
	return has_tests || part->survey->parts.len == 1;
}

struct proposal *part_proposal(const struct part *part, const char *name)
{
	vec_each(proposal, &part->proposals)
		if (same(proposal->command.name, name))
			return proposal;
	return NULL;
}

void part_withdraw(struct part *part, const char *name)
{
	struct proposal *proposal = part_proposal(part, name);
	if (proposal)
		*proposal = part->proposals.items[--part->proposals.len];
}

static unsigned stages_for(const char *name)
{
	if (words_have(WORDS("e2e", "test-integration", "mutation"), name))
		return STAGE_BIT(STAGE_CI);
	if (words_have(WORDS("audit", "dead-code"), name))
		return STAGE_BIT(STAGE_SCHEDULED);
	return stage_defaults(name);
}

struct proposal *part_propose(struct part *part, const char *name, const char *run)
{
	if (part_proposal(part, name))
		return NULL;
	struct proposal proposal = { .command = { .name = name, .run = run, .stages = stages_for(name) } };
	strings_add(part->arena, &proposal.steps, run);
	vec_push(part->arena, &part->proposals, proposal);
	return &part->proposals.items[part->proposals.len - 1];
}

static bool applies(const struct part *part, const struct recipe *recipe)
{
	return (!recipe->when || part_shows(part, recipe->when)) &&
	       (!recipe->and_when || part_shows(part, recipe->and_when)) &&
	       (!recipe->program || path_find_program(part->arena, recipe->program));
}

static const char *fill_exec(const struct part *part, const char *run)
{
	struct regex *placeholder = part_regex(part, "\\{exec\\}");
	return regex_replace(part->arena, placeholder, str_of(run), part->exec ? part->exec : "").ptr;
}

void part_propose_recipes(struct part *part, const struct recipe *recipes)
{
	for (const struct recipe *recipe = recipes; recipe->name; recipe++) {
		bool is_hint = same(recipe->name, "test-one");
		if ((is_hint ? part->one_test != NULL : part_proposal(part, recipe->name) != NULL) ||
		    !applies(part, recipe))
			continue;
		if (is_hint) {
			part->one_test = fill_exec(part, recipe->run);
			continue;
		}
		struct proposal *proposal = part_propose(part, recipe->name, fill_exec(part, recipe->run));
		struct command *command = &proposal->command;
		if (recipe->fix)
			proposal->fix = fill_exec(part, recipe->fix);
		if (recipe->files)
			strings_add(part->arena, &command->files, recipe->files);
		if (recipe->junit)
			strings_add(part->arena, &command->junit, recipe->junit);
	}
}
