#include "check/output.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "check/output_table.h"
#include "check/streams.h"

#define MAX_EDGE (512 * KB) /* read at each end of a long output */
#define MAX_LINE 2000
#define MAX_TRIES 2000 /* places looked at, for each form */
#define MAX_MESSAGE 300
#define REACH (16 * KB) /* how far from a place its heading may be */

static const char *const foreign_folders[] = { ".git",		"node_modules",	 "vendor", ".venv", "venv",
					       "site-packages", "dist-packages", "_deps",  NULL };
static const char *const jvm_folders[] = { "src/test/java", "src/main/java", "src/test/kotlin",
					   "src/main/kotlin", NULL };

/* What a form's patterns took from the text; see struct place_form. */
struct mention {
	struct str file, line, title, message, package;
	struct str after; /* the rest of the stream */
};

struct place {
	struct finding finding;
	bool warning;
	size_t stream;
	const char *at, *cause; /* in the stream's text: the place, and its message */
};

struct locator {
	struct arena *arena;
	const struct output_origin *origin;
	const char *real_root; /* which is what most tools print */
	struct strings dirs; /* where a relative name may start, the likeliest first */
	size_t stream;
	VEC(struct place) places;
};

/* Both ends of `output`, without the lines that are data rather than messages. */
static struct str excerpt(struct arena *arena, struct str output)
{
	struct buf text = { .arena = arena };
	struct str rest = output;
	for (struct str line; str_next_line(&rest, &line);) {
		if ((size_t)(line.ptr - output.ptr) > MAX_EDGE && rest.len > MAX_EDGE)
			continue;
		buf_add(&text, text_head(line, MAX_LINE));
		buf_putc(&text, '\n');
	}
	return buf_str(&text);
}

static bool is_foreign(const char *file)
{
	struct str rest = str_of(file);
	for (struct str folder; str_next(&rest, '/', &folder) && rest.len;)
		for (const char *const *name = foreign_folders; *name; name++)
			if (str_is(folder, *name))
				return true;
	return false;
}

/* `name` from the repository's root if it is one of the project's own files, else NULL. */
static const char *own_file(struct locator *locator, const char *name)
{
	vec_each(dir, &locator->dirs) {
		const char *path = path_normalize(locator->arena, path_join(locator->arena, *dir, name));
		const char *file = path_inside(locator->origin->root, path);
		if (!file)
			file = path_inside(locator->real_root, path);
		if (file && file_is_regular(path))
			return is_foreign(file) ? NULL : file;
	}
	return NULL;
}

/* A Go test gives a bare name. Its folder is some ending of the import path that closes the package. */
static const char *go_file(struct locator *locator, const struct mention *mention)
{
	struct str package;
	str_cut(mention->after, "\nFAIL\t", NULL, &package);
	str_cut(package, "\t", &package, NULL);
	const char *file = NULL;
	for (struct str segment; !file && str_next(&package, '/', &segment);)
		file = own_file(locator, str_format(locator->arena, "./%.*s/%.*s", STR_ARG(package),
						    STR_ARG(mention->file)));
	return file;
}

static const char *jvm_file(struct locator *locator, const struct mention *mention)
{
	char *folder = str_dup(locator->arena, mention->package);
	for (char *dot = folder; (dot = strchr(dot, '.'));)
		*dot = '/';
	const char *file = NULL;
	for (const char *const *base = jvm_folders; !file && *base; base++)
		file = own_file(locator, str_format(locator->arena, "%s/%s%.*s", *base, folder,
						    STR_ARG(mention->file)));
	return file;
}

static const char *find_file(struct locator *locator, enum place_naming naming, const struct mention *mention)
{
	if (naming == NAMED_IN_GO_PACKAGE)
		return go_file(locator, mention);
	if (naming == NAMED_IN_JVM_PACKAGE)
		return jvm_file(locator, mention);
	return own_file(locator, str_dup(locator->arena, mention->file));
}

static void take_groups(struct mention *mention, const struct regex *regex, const struct regex_match *match)
{
	const struct {
		const char *name;
		struct str *field;
	} groups[] = {
		{ "file", &mention->file },	  { "line", &mention->line },
		{ "title", &mention->title },	  { "message", &mention->message },
		{ "package", &mention->package },
	};
	for (size_t i = 0; i < COUNT_OF(groups); i++)
		if (!groups[i].field->len)
			*groups[i].field = regex_named(regex, match, groups[i].name);
}

static bool take_heading(struct mention *mention, struct regex *heading, struct str before)
{
	struct regex_match last = { 0 };
	if (before.len > REACH)
		str_cut(str_drop(before, before.len - REACH), "\n", NULL, &before);
	for (struct regex_match m = { 0 }; regex_next(heading, before, &m);)
		last = m;
	take_groups(mention, heading, &last);
	return last.groups[0].ptr != NULL;
}

static const char *compose_message(struct arena *arena, const struct mention *mention)
{
	struct buf text = { .arena = arena };
	buf_add(&text, mention->title);
	buf_puts(&text, mention->title.len && mention->message.len ? ": " : "");
	for (struct str rest = mention->message, word; str_next(&rest, ' ', &word);)
		if (word.len)
			buf_printf(&text, "%.*s ", STR_ARG(word));
	return text_line(arena, buf_str(&text), MAX_MESSAGE);
}

/* The frames of one trace share a cause, and only the one nearest to the fault is kept. */
static void add_place(struct locator *locator, const struct place_form *form, struct place place)
{
	struct place *last = locator->places.len ? &locator->places.items[locator->places.len - 1] : NULL;
	if (!last || last->cause != place.cause)
		vec_push(locator->arena, &locator->places, place);
	else if (form->fault_is_last)
		*last = place;
}

static void apply_form(struct locator *locator, const struct place_form *form, struct str text)
{
	if (!str_contains(text, form->needle))
		return;
	struct arena *arena = locator->arena;
	struct regex *regex = regex_builtin(arena, form->pattern);
	struct regex *heading = form->heading ? regex_builtin(arena, form->heading) : NULL;
	struct regex_match m = { 0 };
	for (int tries = 0; tries < MAX_TRIES && regex_next(regex, text, &m); tries++) {
		struct mention mention = { .after = str_drop(text, m.next) };
		take_groups(&mention, regex, &m);
		if (heading &&
		    !take_heading(&mention, heading, str_take(text, (size_t)(m.groups[0].ptr - text.ptr))))
			continue;
		const char *file = find_file(locator, form->naming, &mention);
		long line;
		if (!file || !str_to_long(mention.line, &line))
			continue;
		add_place(locator, form,
			  (struct place){
				  .finding = { .file = file,
					       .line = (int)line,
					       .message = compose_message(arena, &mention) },
				  .warning = str_starts(mention.message, "warning"),
				  .stream = locator->stream,
				  .at = m.groups[0].ptr,
				  .cause = mention.message.len ? mention.message.ptr : mention.title.ptr,
			  });
	}
}

static void search_stream(struct locator *locator, const struct stream *stream)
{
	struct arena *arena = locator->arena;
	const char *dir = path_join(arena, locator->origin->root, locator->origin->dir);
	struct str folder; /* pnpm's label starts with the package's folder */
	str_cut(stream->label, " ", &folder, NULL);
	locator->dirs = (struct strings){ 0 };
	if (folder.len)
		strings_add(arena, &locator->dirs, path_join(arena, dir, str_dup(arena, folder)));
	else
		locator->dirs = strings_of(arena, WORDS(dir, locator->origin->root));
	for (size_t i = 0; i < place_form_count; i++)
		apply_form(locator, &place_forms[i], stream->text);
	locator->stream++;
}

static int by_urgency(const void *a, const void *b)
{
	const struct place *x = a, *y = b;
	if (x->warning != y->warning)
		return x->warning - y->warning;
	if (x->stream != y->stream)
		return x->stream < y->stream ? -1 : 1;
	return (x->at > y->at) - (x->at < y->at);
}

static bool is_listed(const struct findings *findings, const struct finding *finding)
{
	vec_each(other, findings)
		if (other->line == finding->line && same(other->file, finding->file) &&
		    same(other->message, finding->message))
			return true;
	return false;
}

void output_locate(struct arena *arena, const struct output_origin *origin, struct str output, size_t max,
		   struct findings *findings)
{
	struct arena scratch = { 0 };
	struct locator locator = { &scratch, origin, path_resolve(&scratch, origin->root) };
	struct streams streams = streams_split(&scratch, excerpt(&scratch, output));
	vec_each(stream, &streams)
		search_stream(&locator, stream);
	if (locator.places.len)
		qsort(locator.places.items, locator.places.len, sizeof *locator.places.items, by_urgency);

	for (size_t i = 0, added = 0; i < locator.places.len && added < max; i++) {
		const struct finding *found = &locator.places.items[i].finding;
		if (is_listed(findings, found))
			continue;
		vec_push(arena, findings,
			 (struct finding){ origin->rule, str_dup(arena, str_of(found->file)), found->line,
					   str_dup(arena, str_of(found->message)) });
		added++;
	}
	arena_free(&scratch);
}
