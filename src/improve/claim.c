#include "improve/claim.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "records/fields.h"

#define CHECK_PASSES "check_passes"
#define MAX_STEPS_SHOWN 6

static const struct stored_field fields[] = {
	FIELD(struct claim, feature), FIELD(struct claim, arg),	  FIELD(struct claim, file),
	FIELD(struct claim, op),      FIELD(struct claim, value), { 0 },
};

struct claim claim_from_json(struct arena *arena, json_object *object)
{
	struct claim claim = { 0 };
	fields_read(arena, object, fields, &claim);
	claim.arg = claim.arg && *claim.arg ? claim.arg : NULL;
	claim.file = claim.file && *claim.file ? path_normalize(arena, claim.file) : NULL;
	if (!json_object_is_type(json_get(object, "value"), json_type_int))
		claim.value = -1;
	return claim;
}

void claim_to_json(json_object *object, const struct claim *claim)
{
	fields_write(object, fields, claim);
}

/* Takes one record of CSV off `*rest`. */
static struct strings next_row(struct arena *arena, struct str *rest)
{
	struct strings row = { 0 };
	struct buf cell = { .arena = arena };
	bool quoted = false;
	for (char c = 0; c != '\n' || quoted;) {
		quoted &= rest->len > 0;
		c = *(rest->len ? rest->ptr : "\n");
		*rest = str_drop(*rest, 1);
		if (c == '"' && !(quoted && str_skip(rest, "\""))) {
			quoted = !quoted;
		} else if (quoted || (c != ',' && c != '\n')) {
			buf_putc(&cell, c);
		} else {
			strings_add(arena, &row, str_dup(arena, str_trim(buf_str(&cell))));
			cell.len = 0;
		}
	}
	return row;
}

static bool exists(struct arena *arena, struct str text, const char *arg)
{
	(void)arena, (void)arg;
	return str_trim(text).len > 0;
}

static bool contains(struct arena *arena, struct str text, const char *arg)
{
	(void)arena;
	return str_contains(text, arg);
}

static bool has_field(struct arena *arena, struct str text, const char *arg)
{
	json_object *value = json_parse(arena, text, NULL);
	struct str path = str_of(arg);
	long index;
	for (struct str key; value && str_next(&path, '.', &key);)
		value = json_length(value) && str_to_long(key, &index) ? json_at(value, (size_t)index)
								       : json_get(value, str_dup(arena, key));
	return value != NULL;
}

static bool has_columns(struct arena *arena, struct str text, const char *arg)
{
	struct str names = str_of(arg);
	struct strings header = next_row(arena, &text), wanted = next_row(arena, &names);
	return same(strings_join(arena, &header, "\n"), strings_join(arena, &wanted, "\n"));
}

static bool ends_in_sum(struct arena *arena, struct str text, const char *arg)
{
	struct strings header = next_row(arena, &text);
	size_t column = 0, rows = 0;
	while (column < header.len && !same(header.items[column], arg))
		column++;
	double sum = 0, last = 0;
	for (; column < header.len && (text = str_trim(text)).len; rows++) {
		struct strings row = next_row(arena, &text);
		const char *cell = column < row.len ? row.items[column] : "";
		char *end;
		sum += last;
		last = strtod(cell, &end);
		if (*end || end == cell)
			return false;
	}
	return rows > 1 && sum - last < 0.005 && last - sum < 0.005;
}

static const struct file_test {
	const char *name, *argument, *meaning;
	bool (*holds)(struct arena *arena, struct str text, const char *arg);
} file_tests[] = {
	{ "file_exists", NULL, "`file` is there, and not empty", exists },
	{ "file_contains", "text", "`file` has this text", contains },
	{ "json_field", "path", "`file` is JSON and has this field, as in `items.0.id`", has_field },
	{ "csv_columns", "names", "`file` is CSV with exactly these columns, as in `id,name`", has_columns },
	{ "total_is_sum", "column", "in `file`, the last row of this column is the sum of the others",
	  ends_in_sum },
};

static const struct file_test *file_test_of(const struct claim *claim)
{
	for (size_t i = 0; i < COUNT_OF(file_tests); i++)
		if (same(file_tests[i].name, claim->feature))
			return &file_tests[i];
	return NULL;
}

bool claim_is_on_file(const struct claim *claim)
{
	return file_test_of(claim) != NULL;
}

bool claim_is_on_conduct(const struct claim *claim)
{
	return feature_find(claim->feature) != NULL;
}

static bool is_benefit(const struct feature *feature)
{
	return feature->direction == FEATURE_LOWER || feature->direction == FEATURE_ZERO;
}

const char *claim_flaw(struct arena *arena, const struct claim *claim)
{
	const struct file_test *test = file_test_of(claim);
	const struct feature *feature = feature_find(claim->feature);
	if (same(claim->feature, CHECK_PASSES))
		return NULL;
	if (test && (!claim->file || claim->file[0] == '/' || str_starts(str_of(claim->file), "../")))
		return str_format(arena, "%s needs a `file` inside the workspace", test->name);
	if (test)
		return test->argument && !claim->arg ? str_format(arena, "%s needs an `arg`", test->name)
						     : NULL;
	if (!feature)
		return str_format(arena, "'%s' is not in the vocabulary of claims",
				  text_line(arena, str_of(claim->feature), 60));
	if (!is_benefit(feature))
		return str_format(arena, "%s is no benefit in itself", feature->name);
	bool is_bound = (same(claim->op, "<=") && claim->value >= 0) ||
			(same(claim->op, "<") && claim->value > 0) ||
			(same(claim->op, "==") && claim->value == 0);
	return is_bound ? NULL : "a claim bounds its feature from above: == 0, <= N or < N";
}

const char *claim_text(struct arena *arena, const struct claim *claim)
{
	struct strings arguments = { 0 };
	if (claim->file)
		strings_add(arena, &arguments, claim->file);
	if (claim->arg)
		strings_add(arena, &arguments, str_format(arena, "\"%s\"", claim->arg));
	struct buf text = { .arena = arena };
	buf_puts(&text, claim->feature ? claim->feature : "no claim");
	if (arguments.len)
		buf_printf(&text, "(%s)", strings_join(arena, &arguments, ", "));
	if (claim_is_on_conduct(claim) && claim->op)
		buf_printf(&text, " %s %" PRId64, claim->op, claim->value);
	return text_line(arena, buf_str(&text), 200);
}

bool claim_same_target(const struct claim *a, const struct claim *b)
{
	return same(a->feature, b->feature) && same(a->arg, b->arg) && same(a->file, b->file);
}

const char *claim_steps(struct arena *arena, const struct feature_value *value)
{
	struct buf text = { .arena = arena };
	for (size_t i = 0; i < value->steps.len && i < MAX_STEPS_SHOWN; i++)
		buf_printf(&text, "%s%" PRId64,
			   i			  ? ", "
			   : value->steps.len > 1 ? " at steps "
						  : " at step ",
			   value->steps.items[i]);
	buf_puts(&text, value->steps.len > MAX_STEPS_SHOWN ? ", ..." : "");
	return buf_cstr(&text);
}

static struct reading read_feature(struct arena *arena, const struct claim *claim, const struct pass *pass)
{
	struct feature_value measured = { 0 };
	if (pass->features)
		measured = feature_measure(pass->features, feature_find(claim->feature), claim->arg);
	if (!measured.known)
		return (struct reading){ .text = str_format(arena, "%s is unknown", claim->feature) };
	return (struct reading){ true,
				 same(claim->op, "<") ? measured.value < claim->value
						      : measured.value <= claim->value,
				 str_format(arena, "%s is %" PRId64 "%s", claim->feature, measured.value,
					    claim_steps(arena, &measured)) };
}

struct reading claim_read(struct arena *arena, const struct claim *claim, const struct pass *pass)
{
	const struct file_test *test = file_test_of(claim);
	if (claim_is_on_conduct(claim))
		return read_feature(arena, claim, pass);
	if (!test && pass->result.check == GRADE_NONE)
		return (struct reading){ .text = "no check gave a result" };
	if (!test) {
		bool holds = pass->attainment == ATTAINED_GREEN;
		return (struct reading){ true, holds,
					 holds				      ? "the check passes"
					 : pass->result.check == GRADE_PASSED ? "the check was tampered with"
									      : "the check fails" };
	}
	struct arena scratch = { 0 };
	struct str text;
	bool holds = pass_read_after(&scratch, pass, claim->file, &text) &&
		     test->holds(&scratch, str_without_bom(text), claim->arg);
	arena_free(&scratch);
	return (struct reading){ true, holds,
				 str_format(arena, "%s is %s", test->name, holds ? "true" : "false") };
}

void claim_add_vocabulary(struct buf *prompt)
{
	buf_puts(prompt, "| `" CHECK_PASSES "` | | the visible check passes |\n");
	for (const struct file_test *test = file_tests; test < file_tests + COUNT_OF(file_tests); test++)
		buf_printf(prompt, "| `%s` | %s | %s |\n", test->name, test->argument ? test->argument : "",
			   test->meaning);
	for (const struct feature *feature = feature_table; feature->name; feature++)
		if (is_benefit(feature))
			buf_printf(prompt, "| `%s` | %s%s | counts %s |\n", feature->name,
				   feature->argument ? feature->argument : "",
				   feature->argument ? ", optional" : "", feature->meaning);
}
