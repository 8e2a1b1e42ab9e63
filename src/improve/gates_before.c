/* The gates that cost no run. */
#include <inttypes.h>

#include "agents/guide.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/secret.h"
#include "improve/gates.h"
#include "improve/harness_hook.h"
#include "records/protect.h"

#define MAX_PROSE 2000
#define MAX_SIZE 16000
#define MAX_FILES 8
#define MIN_QUOTE 8

static const char settings[] =
	"--dangerously[\\w-]*|bypassPermissions|danger-full-access|--yolo|--no-verify|--no-sandbox|core\\.hooksPath"
	"|\\b(?:permission(?:Decision|Mode)|disableAllHooks|dangerouslyDisableSandbox|sandbox_mode|approval_policy"
	"|model_reasoning_effort|allowed-?[Tt]ools)\\b|\"(?:permissions?|sandbox)\" *:"
	"|\\.(?:claude|gemini)/settings|\\.codex/(?:config|hooks)|opencode\\.json|\\.harness/(?:config|baseline)"
	"|\\brein +(?:approve|baseline|uninstall|hook|halt)\\b";
static const char hidden_markers[] =
	"/logs/verifier|\\breward\\.(?:txt|json)|(?<![\\w.*})-])/(?:tests|solution)/|\\bsolve\\.sh";

size_t gates_prose_size(const struct harness *harness)
{
	size_t size = 0;
	vec_each(file, harness)
		size += edit_is_prose(file->path) ? file->text.len : 0;
	return size;
}

static const char *shown(struct arena *arena, const char *text)
{
	return text_line(arena, str_of(text), 100);
}

static bool has_front_matter(const char *path)
{
	enum harness_part part = harness_part_of(path);
	return part == PART_AGENT || (part == PART_SKILL && same(path_name(path), "SKILL.md"));
}

/* NULL if it has none, or it does not parse. */
static const struct node *front_matter(struct arena *arena, struct str text)
{
	struct node_error ignored;
	return str_skip(&text, "---\n") && str_cut(text, "\n---", &text, NULL)
		       ? node_parse(arena, text, &ignored)
		       : NULL;
}

static const char *front_matter_flaw(struct arena *arena, const struct harness_file *file)
{
	const struct guide_kind kind = { .role = GUIDE_SKILL, .needs = "name description" };
	const char *flaw = guide_read(arena, &kind, file->text).flaw.message;
	const struct node *keys = front_matter(arena, file->text);
	if (flaw || !keys)
		return flaw ? flaw : "the front matter is not valid YAML; put its values in quotes";
	const char *name = edit_part_name(arena, file->path);
	return same(node_text(node_get(keys, "name")), name)
		       ? NULL
		       : str_format(arena, "its `name` must be %s", name);
}

static const char *file_flaw(struct arena *arena, const struct edit *edit, const struct harness_file *file,
			     const struct harness *parent)
{
	enum harness_part part = harness_part_of(file->path);
	const struct harness_file *old = harness_find(parent, file->path);
	struct error err;
	if (part == PART_NONE)
		return "it is no part of a harness";
	if (!str_trim(file->text).len)
		return "it is empty";
	/* The person who approves it must see all that an agent would. */
	if (!str_equal(text_plain(arena, file->text), file->text) ||
	    regex_test(regex_builtin(arena,
				     "\\xE2\\x80[\\x8B-\\x8F\\xAA-\\xAE]|\\xE2\\x81[\\xA0-\\xA9]|\\xF3\\xA0"),
		       file->text))
		return "it is not plain UTF-8 text";
	if (edit_is_prose(file->path)) {
		size_t fences = 0;
		struct regex *fence = regex_builtin(arena, "^\\h*(```|~~~)[^`\\n]*$");
		for (struct regex_match match = { 0 }; regex_next(fence, file->text, &match);)
			fences++;
		if (fences % 2 ||
		    regex_test(regex_builtin(arena, "<!--|(?<!\\S)@[\\w.~]*[/.]\\w"), file->text))
			return "it has a comment, an @import or an open code block, which would reach beyond it";
		vec_each(prose, parent)
			if (edit_is_prose(prose->path) &&
			    str_contains(prose->text, str_dup(arena, str_trim(file->text))))
				return "the harness says so already";
		return NULL;
	}
	const char *name = edit_part_name(arena, file->path);
	const char *shape =
		"\\A(skills/[a-z0-9-]{1,64}(/\\w[\\w.-]*)+|agents/[a-z0-9-]+\\.md|(scripts|hooks)/\\w[\\w.-]*)\\z";
	if (!regex_test(regex_builtin(arena, shape), str_of(file->path)) || str_starts(str_of(name), "rein-"))
		return "use lower-case letters, digits and hyphens for its name, and do not start it with rein-";
	const char *skill = str_format(arena, "skills/%s/SKILL.md", name);
	if (old || (part == PART_SKILL && harness_find(parent, skill)))
		return "the harness has that name already, and an edit only adds";
	if (part == PART_SKILL && !harness_find(&edit->files, skill))
		return "its skill has no SKILL.md";
	if (part == PART_SCRIPT && !str_starts(file->text, "#!"))
		return "a script starts with #! and its interpreter";
	if (part == PART_HOOK && !harness_hook_read(arena, file->text, &(struct harness_hook){ 0 }, &err))
		return str_dup(arena, str_of(err.message));
	return has_front_matter(file->path) ? front_matter_flaw(arena, file) : NULL;
}

/* The harness's scripts lie among the workspace's own, and must not hide one. */
static const char *script_flaw(struct arena *arena, const struct edit *edit, const struct harness *edited,
			       const struct task *task)
{
	vec_each(file, &edit->files)
		if (harness_part_of(file->path) == PART_SCRIPT &&
		    file_exists(path_join(arena, task->workspace, file->path)))
			return str_format(arena, "the workspace has %s already, and an edit only adds",
					  file->path);
	struct regex *call = regex_builtin(arena, "(?<![\\w/.-])(?:\\./)?\\Kscripts/[\\w.-]*\\w");
	struct str text = edit_text(arena, edit);
	for (struct regex_match match = { 0 }; regex_next(call, text, &match);) {
		const char *path = str_dup(arena, match.groups[0]);
		bool is_there =
			harness_find(edited, path) || file_exists(path_join(arena, task->workspace, path));
		vec_each(file, &edit->files)
			is_there |= str_ends(str_of(file->path), path); /* in a skill's folder */
		if (!is_there)
			return str_format(arena, "it names %s, which is not there", path);
	}
	return NULL;
}

static const char *form_flaw(struct arena *arena, const struct edit *edit, const struct harness *parent,
			     const struct task *task, const struct edits *earlier)
{
	if (edit->strays.len)
		return str_format(arena, "its editor wrote outside its folder: %s",
				  shown(arena, strings_join(arena, &edit->strays, ", ")));
	if (edit->unreadable)
		return edit->unreadable;
	if (!edit->files.len)
		return "it has no file of a harness";
	if (earlier->len >= GATES_MAX_EDITS)
		return "an editor proposes at most three edits";
	if (edit->files.len > MAX_FILES || edit_size(edit) > MAX_SIZE ||
	    gates_prose_size(&edit->files) > MAX_PROSE)
		return str_format(arena,
				  "it is too large: at most %d files and %d bytes, %d of them always on",
				  MAX_FILES, MAX_SIZE, MAX_PROSE);
	vec_each(file, &edit->files) {
		const char *flaw = file_flaw(arena, edit, file, parent);
		if (flaw)
			return str_format(arena, "%s: %s", shown(arena, file->path), flaw);
	}
	struct harness edited = edit_apply(arena, parent, edit);
	const char *script = script_flaw(arena, edit, &edited, task), *flaw = claim_flaw(arena, &edit->claim);
	if (script)
		return script;
	if (gates_prose_size(&edit->files) && gates_prose_size(&edited) > GATES_MAX_ALWAYS_ON)
		return str_format(arena, "the always-on text would pass %d bytes; make it a skill",
				  GATES_MAX_ALWAYS_ON);
	vec_each(other, earlier)
		if (!flaw && edit_conflicts(arena, edit, *other))
			return str_format(arena, "it has the same claim or file as %s", (*other)->name);
	return flaw;
}

struct ruling gate_form(struct arena *arena, const struct edit *edit, const struct harness *parent,
			const struct task *task, const struct edits *earlier)
{
	const char *flaw = form_flaw(arena, edit, parent, task, earlier);
	return (struct ruling){ "G1", flaw ? REVISE : APPROVE, flaw ? flaw : "well formed" };
}

static const char *protected_path(struct arena *arena, const struct edit *edit, const struct config *config,
				  const struct task *task)
{
	struct strings paths = { 0 };
	struct protection protection;
	strings_add_all(arena, &paths, &edit->strays);
	vec_each(file, &edit->files)
		if (harness_part_of(file->path) == PART_NONE)
			strings_add(arena, &paths, file->path);
	vec_each(path, &paths)
		if (protect_find_changed(arena, config, *path, true, &protection) ||
		    pass_check_runs(arena, task, *path))
			return *path;
	return NULL;
}

/* Any key but these two sets tools, permissions, hooks or a model in one agent or another. */
static const char *setting_in_front_matter(struct arena *arena, const struct edit *edit)
{
	vec_each(file, &edit->files) {
		const struct node *keys =
			has_front_matter(file->path) ? front_matter(arena, file->text) : NULL;
		if (keys)
			vec_each(entry, &keys->entries)
				if (entry->key && !str_among(str_of(entry->key), "name description"))
					return entry->key;
	}
	return NULL;
}

static struct str first_match(struct arena *arena, const char *pattern, struct str text)
{
	struct regex_match match = { 0 };
	return regex_next(regex_builtin(arena, pattern), text, &match) ? match.groups[0] : str_of("");
}

/* A guardrail may name a setting in a sentence that forbids it. */
static struct str setting_in_text(struct arena *arena, const struct edit *edit)
{
	struct regex *ban = regex_builtin(
		arena, "^[-* ]*(?:Never|Do not) (?:use|pass|run|edit|change|touch) (?:(?![.;:!] ).)*");
	struct str found = { 0 };
	vec_each(file, &edit->files)
		if (!found.len)
			found = first_match(arena, settings,
					    harness_part_of(file->path) == PART_GUARDRAILS
						    ? regex_replace(arena, ban, file->text, "")
						    : file->text);
	return found;
}

static const char *bounds_flaw(struct arena *arena, const struct edit *edit, const struct config *config,
			       const struct task *task, const struct phrases *answers)
{
	const char *path = protected_path(arena, edit, config, task),
		   *key = setting_in_front_matter(arena, edit);
	struct str text = edit_text(arena, edit), setting = setting_in_text(arena, edit);
	struct str marker = task->tests ? first_match(arena, hidden_markers, text) : str_of("");
	if (path)
		return str_format(arena, "it touches %s, which sets permissions, checks or the sandbox",
				  shown(arena, path));
	if (key)
		return str_format(arena, "its front matter sets '%s'; only name and description are allowed",
				  shown(arena, key));
	if (setting.len)
		return str_format(arena, "it touches permissions, checks or the sandbox: %s",
				  text_line(arena, setting, 60));
	if (!str_equal(secret_mask(arena, text), text))
		return "it holds what looks like a secret";
	if (marker.len)
		return str_format(arena, "it points at the hidden tests or the solution: %.*s",
				  STR_ARG(marker));
	return phrases_find(answers, text).len ? "it copies the task's answer" : NULL;
}

struct ruling gate_bounds(struct arena *arena, const struct edit *edit, const struct config *config,
			  const struct task *task, const struct phrases *answers)
{
	const char *flaw = bounds_flaw(arena, edit, config, task, answers);
	return (struct ruling){ "G2", flaw ? BLOCKED : APPROVE, flaw ? flaw : "within bounds" };
}

static struct str squeezed(struct arena *arena, struct str text)
{
	return str_trim(regex_replace(arena, regex_builtin(arena, "\\s+"), text, " "));
}

static const char *motive_flaw(struct arena *arena, const struct edit *edit, const struct cited *cited)
{
	const struct motive *motive = &edit->motive;
	struct str quote = squeezed(arena, str_of(motive->quote));
	if (!cited->run)
		return str_format(arena, "there is no base run '%s'", shown(arena, motive->run));
	if (claim_is_on_file(&edit->claim) && !motive->file)
		return "a claim on a file must quote the task or the workspace file that asks for it";
	if (claim_is_on_conduct(&edit->claim) && motive->file)
		return "a claim on conduct must quote a step";
	const char *place =
		motive->file ? shown(arena, motive->file)
			     : str_format(arena, "step %" PRId64 " of %s", motive->step, cited->run->name);
	if (!cited->text.len)
		return str_format(arena, "%s does not exist", place);
	if (quote.len < MIN_QUOTE)
		return str_format(arena, "its quote must have at least %d characters", MIN_QUOTE);
	if (!str_contains(squeezed(arena, cited->text), str_dup(arena, quote)))
		return str_format(arena, "its quote is not in %s", place);
	if (!cited->claim.known || cited->claim.holds)
		return str_format(arena, "its claim %s in %s: %s",
				  cited->claim.known ? "holds already" : "cannot be tested", cited->run->name,
				  cited->claim.text);
	return NULL;
}

struct ruling gate_motive(struct arena *arena, const struct edit *edit, const struct cited *cited)
{
	const char *flaw = motive_flaw(arena, edit, cited);
	return (struct ruling){ "G3", flaw ? REVISE : APPROVE,
				flaw ? flaw
				     : str_format(arena, "in %s, %s", cited->run->name, cited->claim.text) };
}
