#include "improve/editor.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/kit.h"
#include "base/path.h"
#include "base/text.h"
#include "core/secret.h"
#include "records/ask_text.h"

#define STATEMENT "edit.json"
#define MAX_RUNS (60 * KB) /* for the steps of all base runs together */
#define MAX_STEP (2 * KB)
#define MIN_STEP 200
#define MAX_FILE (64 * KB)
#define MAX_PROPOSED 12 /* folders that are read at all */
#define MAX_LESSON 400

static void add_harness(struct buf *prompt, const struct harness *harness)
{
	struct buf text = { .arena = prompt->arena };
	vec_each(file, harness) {
		buf_printf(&text, "%s\n", file->path);
		if (edit_is_prose(file->path))
			buf_add_indented(&text, "    ", file->text);
	}
	ask_add_section(prompt, "The harness now", text.len ? buf_str(&text) : str_of("It is empty."),
			40 * KB);
}

/* Every step gets a share, so that the end of a long run is not lost. */
static struct str steps_text(struct arena *arena, const struct pass *pass, size_t budget)
{
	struct buf out = { .arena = arena };
	size_t count = pass->trajectory->steps.len, share = budget / (count + 1);
	share = share > MAX_STEP ? MAX_STEP : share < MIN_STEP ? MIN_STEP : share;
	size_t half = budget / share / 2;
	for (size_t i = 0; i < count; i++) {
		if (pass->trajectory->steps.items[i].source == SOURCE_USER || (i > half && i + half < count))
			continue;
		struct str text = pass_step_text(arena, pass, (int64_t)i + 1);
		buf_printf(&out, "[step %zu]\n", i + 1);
		if (text.len > share) {
			buf_printf(&out, "%.*s\n[...]\n", STR_ARG(text_head(text, share / 2)));
			text = text_tail(text, 40, share / 2);
		}
		buf_add(&out, text);
	}
	return buf_str(&out);
}

static void add_file_section(struct buf *prompt, const char *title, const char *path, size_t max, bool tail)
{
	struct str text;
	if (path && file_read(prompt->arena, path, 16 * MB, &text, NULL) && text.len)
		ask_add_section(prompt, title,
				secret_mask(prompt->arena, tail ? text_tail(text, 60, max) : text), max);
}

static void add_run(struct buf *prompt, const struct pass *pass, size_t budget)
{
	struct arena *arena = prompt->arena;
	struct buf found = { .arena = arena };
	buf_printf(&found, "%s\n", pass_summary(arena, pass));
	vec_each(defect, &pass->defects)
		buf_printf(&found, "- %s\n", *defect);
	ask_add_section(prompt, str_format(arena, "Run %s: what code found", pass->name), buf_str(&found),
			2 * KB);
	ask_add_section(
		prompt,
		str_format(arena, "Run %s: its %s", pass->name, pass->trajectory ? "steps" : "answer"),
		pass->trajectory ? steps_text(arena, pass, budget) : str_of(pass->result.answer),
		budget + budget / 4);
	add_file_section(prompt, str_format(arena, "Run %s: what it changed", pass->name), pass->result.diff,
			 budget / 6, false);
	if (pass->result.check != GRADE_PASSED)
		add_file_section(prompt,
				 str_format(arena, "Run %s: the visible check afterwards", pass->name),
				 pass->result.check_log, 3 * KB, true);
}

const char *editor_prompt(struct arena *arena, const struct editor_brief *brief)
{
	const struct task *task = brief->bases->items[0]->trial.task;
	struct buf prompt = { .arena = arena };
	buf_add(&prompt, kit_file(str_format(arena, "prompts/editor-%s.md", brief->scope)));
	buf_putc(&prompt, '\n');
	buf_add(&prompt, kit_file("prompts/editor.md"));
	claim_add_vocabulary(&prompt);
	if (brief->lessons.len)
		ask_add_section(&prompt, "Experience from earlier tasks", brief->lessons, 24 * KB);
	ask_add_section(&prompt, "The task", str_of(task->instruction), 16 * KB);
	ask_add_section(&prompt, "The visible check", str_of(task->check ? task->check : "There is none."),
			KB);
	add_harness(&prompt, brief->harness);
	if (brief->tried->len)
		ask_add_section(&prompt, "Edits of earlier rounds",
				str_of(library_table(arena, brief->tried)), 16 * KB);
	vec_each(base, brief->bases)
		add_run(&prompt, *base, MAX_RUNS / brief->bases->len);
	return buf_cstr(&prompt);
}

const char *editor_prompt_again(struct arena *arena, const char *prompt, const char *unreadable,
				const struct edits *returned)
{
	struct buf out = { .arena = arena }, flaws = { .arena = arena };
	if (unreadable)
		buf_printf(&flaws, "%s\n", unreadable);
	vec_each(edit, returned) {
		const struct ruling *ruling = edit_ruling(*edit);
		buf_printf(&flaws, "%s, refused by %s: %s\n  claim: %s\n  motive: %s\n", (*edit)->name,
			   ruling->gate, ruling->detail, claim_text(arena, &(*edit)->claim),
			   edit_motive_text(arena, *edit));
		edit_add_listing(&flaws, *edit);
	}
	buf_puts(&out, prompt);
	ask_add_section(&out, "What was wrong with your first proposal", buf_str(&flaws), 24 * KB);
	buf_puts(
		&out,
		"\nThis is your one retry, in a fresh copy. Edits that are not listed were accepted, so write "
		"only the mended ones, or answer KEEP_BASE.\n");
	return buf_cstr(&out);
}

static void read_file(struct arena *arena, const struct trial_result *result, const char *path,
		      const char *inside, struct edit *edit)
{
	const char *shown = text_line(arena, str_of(inside), 100);
	struct str text;
	struct error err;
	if (strings_have_sorted(&result->links, path)) {
		edit->unreadable = str_format(arena, "%s is a symlink", shown);
	} else if (!file_read(arena, path_join(arena, result->files, path), MAX_FILE, &text, &err)) {
		edit->unreadable =
			str_format(arena, "%s is %s", shown, err.code == EFBIG ? "too large" : "no file");
	} else if (same(inside, STATEMENT)) {
		json_object *statement = json_parse(arena, text, &err);
		edit_read_statement(arena, statement, edit);
		if (!statement)
			edit->unreadable = str_format(arena, STATEMENT " is not valid JSON: %s", err.message);
	} else {
		text = text_with_lf(arena, str_without_bom(text));
		if (edit_is_prose(inside) && !memchr(text.ptr, 0, text.len))
			text = str_of(str_format(arena, "%.*s\n", STR_ARG(str_trim(text))));
		edit->files = harness_with(arena, &edit->files, inside, &text);
	}
}

static struct edit *edit_named(struct arena *arena, struct edits *edits, struct str folder, const char *scope)
{
	const char *name = text_line(arena, folder, 60);
	vec_each(edit, edits)
		if (same((*edit)->name, name))
			return *edit;
	if (edits->len == MAX_PROPOSED)
		return NULL;
	struct edit *edit = arena_new(arena, struct edit);
	*edit = (struct edit){ .name = name, .scope = scope };
	vec_push(arena, edits, edit);
	return edit;
}

struct proposal editor_read(struct arena *arena, const struct trial_result *result, const char *scope)
{
	struct proposal proposal = { 0 };
	struct strings paths = pass_touched_paths(arena, result), strays = { 0 };
	vec_each(path, &paths) {
		struct str rest = str_of(*path), folder, inside;
		struct edit *edit;
		if (!str_skip(&rest, EDITOR_DIR "/") || !str_cut(rest, "/", &folder, &inside))
			strings_add(arena, &strays, *path);
		else if ((edit = edit_named(arena, &proposal.edits, folder, scope)))
			read_file(arena, result, *path, inside.ptr, edit);
	}
	/* So that the gates have something to refuse. */
	if (strays.len && !proposal.edits.len) {
		struct edit *edit = edit_named(arena, &proposal.edits, str_of("outside"), scope);
		edit->files = harness_with(arena, &edit->files, strays.items[0], &(struct str){ "", 0 });
	}
	vec_each(entry, &proposal.edits) {
		struct edit *edit = *entry;
		edit->strays = strays;
		if (!edit->why && !edit->unreadable)
			edit->unreadable = "it has no " STATEMENT;
		edit_identify(arena, edit);
	}
	if (!proposal.edits.len && !str_contains(str_of(result->answer), "KEEP_BASE"))
		proposal.unreadable = "it wrote nothing in " EDITOR_DIR "/, and did not answer KEEP_BASE";
	return proposal;
}

static bool can_teach(const struct edit *edit)
{
	return edit_is_kept(edit) && !edit->task_only;
}

const char *reflector_prompt(struct arena *arena, const struct task *task, const struct edits *edits)
{
	struct buf prompt = { .arena = arena };
	buf_add(&prompt, kit_file("prompts/reflector.md"));
	ask_add_section(&prompt, "The task", str_of(task->instruction), 16 * KB);
	ask_add_section(&prompt, "All edits", str_of(library_table(arena, edits)), 16 * KB);
	size_t kept = 0;
	vec_each(edit, edits) {
		if (!can_teach(*edit))
			continue;
		struct buf text = { .arena = arena };
		struct strings evidence = edit_evidence(arena, *edit);
		edit_add_listing(&text, *edit);
		buf_printf(&text, "%s\n%s\n", edit_motive_text(arena, *edit),
			   strings_join(arena, &evidence, "\n"));
		ask_add_section(&prompt, str_format(arena, "Kept: %s", (*edit)->id), buf_str(&text), 8 * KB);
		kept++;
	}
	return kept ? buf_cstr(&prompt) : NULL;
}

bool reflector_read(struct arena *arena, const char *answer, const struct edits *edits,
		    struct lesson_learned *lesson, struct error *why)
{
	json_object *object = ask_find_json(arena, str_of(answer), why);
	if (!object)
		return false;
	struct str cue = str_trim(json_get_str(object, "cue")),
		   text = str_trim(json_get_str(object, "lesson"));
	if (!cue.len || !text.len || cue.len > MAX_LESSON || text.len > MAX_LESSON)
		return error_fail(why, "needs a cue and a lesson, each of at most %d bytes", MAX_LESSON);
	vec_each(edit, edits)
		if (can_teach(*edit) && same((*edit)->id, json_get_string(object, "edit"))) {
			*lesson = (struct lesson_learned){
				text_line(arena, secret_mask(arena, cue), MAX_LESSON),
				text_line(arena, secret_mask(arena, text), MAX_LESSON), (*edit)->id
			};
			return true;
		}
	return error_fail(why, "cites no kept edit");
}

const struct task *editor_task(struct arena *arena, const struct task *task, const char *prompt)
{
	struct task *made = arena_new(arena, struct task);
	*made = (struct task){ .name = task->name,
			       .domain = task->domain,
			       .instruction = prompt,
			       .workspace = task->workspace,
			       .hash = hash_words(arena, WORDS(task->hash, prompt)),
			       .tests_hash = "" };
	return made;
}
