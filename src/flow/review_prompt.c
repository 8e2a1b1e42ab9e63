/* What a reviewer is told. It gets nothing of the session that wrote the code. */
#include "base/file.h"
#include "base/kit.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "flow/review_inside.h"

#define GUIDE "AGENTS.md"
#define MAX_GUIDE (16 * KB)
#define MAX_GUIDES 8
#define MAX_LIST (32 * KB)
#define MAX_LINE 400

static const char *one_line(struct arena *arena, const char *text)
{
	return text_line(arena, str_of(text), MAX_LINE);
}

static void add_list(struct buf *prompt, const char *title, struct buf *list)
{
	if (list->len)
		ask_add_section(prompt, title, buf_str(list), MAX_LIST);
}

/* Those of the base, so that a diff does not write the rules that it is held to. */
static void add_guides(const struct review *review, struct buf *prompt, const struct strings *paths)
{
	struct arena *arena = review->arena;
	struct strings all = { 0 }, guides = { 0 };
	git_names(arena, review->root, WORDS("ls-tree", "-r", "-z", "--name-only", review->base), &all, NULL);
	vec_each(guide, &all) {
		if (!same(path_name(*guide), GUIDE))
			continue;
		const char *dir = path_parent(arena, *guide);
		vec_each(path, paths)
			if (same(dir, ".") || path_inside(dir, *path))
				strings_add_new(arena, &guides, *guide);
	}
	struct buf others = { .arena = arena };
	for (size_t i = 0; i < guides.len; i++) {
		const char *name = one_line(arena, guides.items[i]);
		struct str text;
		if (i < MAX_GUIDES && review_read(review, review->base, guides.items[i], &text))
			ask_add_section(prompt, str_format(arena, "The project's instructions: %s", name),
					text, MAX_GUIDE);
		else
			buf_printf(&others, "%s\n", name);
	}
	add_list(prompt, "More instructions, for you to open", &others);
}

static void add_intent(const struct review *review, struct buf *prompt)
{
	struct arena *arena = review->arena;
	vec_each(document, &review->documents)
		ask_add_section(prompt, str_format(arena, "Agreed: %s", one_line(arena, document->path)),
				document->text, document->text.len);
	if (review->documents.len)
		return;
	struct buf said = { .arena = arena };
	struct str log;
	if (review->description)
		buf_printf(&said, "%s\n\n", review->description);
	if (review->commit &&
	    git_run(arena, review->root,
		    WORDS("log", "--no-show-signature", "--no-merges", "--reverse", "--format=%B",
			  str_format(arena, "%s..%s", review->base, review->commit), "--"),
		    &log, NULL))
		buf_add(&said, log);
	add_list(prompt, "The author's description", &said);
}

static void add_earlier(const struct review *review, struct buf *prompt)
{
	struct arena *arena = review->arena;
	struct buf standing = { .arena = arena }, deferred = { .arena = arena };
	vec_each(remark, &review->run->remarks) {
		if (remark->state == REMARK_FIXED || remark->state == REMARK_DISCARDED)
			continue;
		struct buf *list = remark->state == REMARK_DEFERRED ? &deferred : &standing;
		buf_printf(list, "- %s:%lld, %s, by %s: %s\n  quote: %s\n", one_line(arena, remark->file),
			   (long long)remark->line, severity_names[remark->severity],
			   one_line(arena, remark->reviewer), one_line(arena, remark->message),
			   one_line(arena, remark->quote));
		if (remark->reason)
			buf_printf(list, "  reason: %s\n", one_line(arena, remark->reason));
	}
	add_list(prompt,
		 "Found in earlier rounds. Report again each that still stands, or it will count as fixed",
		 &standing);
	add_list(prompt, "Put off to another change. Report one again only if it is blocking", &deferred);
}

static void add_diff(const struct review *review, struct buf *prompt, size_t index)
{
	struct arena *arena = review->arena;
	struct buf files = { .arena = arena };
	vec_each(file, &review->files)
		buf_printf(&files, "%c %s%s%s\n", file->status, one_line(arena, file->path),
			   file->left_out ? ", not shown: " : "", file->left_out ? file->left_out : "");
	add_list(prompt, "All changed files", &files);

	const char *title = "The diff";
	if (review->parts.len > 1)
		title = str_format(arena, "The diff, part %zu of %zu. Others read the rest", index + 1,
				   review->parts.len);
	struct str text = buf_str(&review->parts.items[index].text);
	ask_add_section(prompt, title, text, text.len);
	if (review->copies)
		buf_printf(
			prompt,
			"\nThe folder that you are in has the code without this change. Each changed file, as "
			"it is with it, is at %s/PATH" REVIEW_COPY_SUFFIX ". Run none of it.\n",
			review->copies);
}

const char *review_context(const struct review *review, size_t part)
{
	struct buf context = { .arena = review->arena };
	add_guides(review, &context, &review->parts.items[part].paths);
	add_intent(review, &context);
	if (review->run)
		add_earlier(review, &context);
	add_diff(review, &context, part);
	return buf_cstr(&context);
}

static void add_rules(const struct config *config, struct buf *prompt)
{
	buf_add(prompt, kit_file("review/rules.md"));
	buf_puts(prompt, "\n## The project's rules\n\n");
	vec_each(rule, &config->rules) {
		if (rule->kind != RULE_REVIEW)
			continue;
		buf_printf(prompt, "- id: %s\n", rule->id);
		vec_each(question, &rule->patterns)
			buf_printf(prompt, "  question: %s\n", *question);
		if (rule->why)
			buf_printf(prompt, "  why: %s\n", rule->why);
		if (rule->fix)
			buf_printf(prompt, "  fix: %s\n", rule->fix);
	}
}

const char *review_prompt(const struct review *review, const char *role, const char *context)
{
	struct buf prompt = { .arena = review->arena };
	if (same(role, REVIEW_RULES_ROLE))
		add_rules(review->asker->config, &prompt);
	else
		buf_puts(&prompt, ask_instructions(review->arena, role));
	buf_printf(&prompt, "\n%s\n", context);
	buf_add(&prompt, kit_file("review/answer.md"));
	return buf_cstr(&prompt);
}
