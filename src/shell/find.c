/*
 * find, evaluated here so that its deletions can be judged file by file. A test that is not known, such
 * as -mtime, is taken both ways.
 */
#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "shell/machine.h"

enum truth {
	NO,
	MAYBE,
	YES,
};

enum test_kind {
	TEST_AND,
	TEST_OR,
	TEST_NOT,
	TEST_NAME,
	TEST_PATH,
	TEST_REGEX,
	TEST_TYPE,
	TEST_EMPTY,
	TEST_PRUNE,
	TEST_ACTION,
	TEST_TRUE,
	TEST_UNKNOWN
};

struct test {
	enum test_kind kind;
	const char *argument;
	int match_flags;
	struct regex *regex;
	struct strings command; /* of an action: what -exec runs */
	VEC(const struct test *) operands;
};

struct finder {
	struct machine *machine;
	struct place place;
	struct strings starts, rest;
	long min_depth, max_depth;
	int nesting;
	bool remote, prints_other;
	const char *first_name;
	const struct test *expression;
	VEC(const struct test *) actions;
};

static const char *take(struct finder *finder)
{
	const char *word = finder->rest.len ? finder->rest.items[0] : "";
	finder->rest = words_after(finder->rest, 1);
	return word;
}

static bool next_is(const struct finder *finder, const char *names)
{
	return finder->rest.len && str_among(str_of(finder->rest.items[0]), names);
}

static const struct test *parse_alternatives(struct finder *finder);

static void parse_action(struct finder *finder, struct test *test, const char *word)
{
	test->kind = TEST_ACTION;
	test->argument = word;
	if (str_among(str_of(word), "-exec -execdir -ok -okdir")) {
		while (finder->rest.len && !next_is(finder, "; +"))
			strings_add(finder->machine->arena, &test->command, take(finder));
		take(finder);
	}
	vec_push(finder->machine->arena, &finder->actions, test);
}

static const struct test *parse_primary(struct finder *finder)
{
	struct machine *machine = finder->machine;
	struct test *test = arena_new(machine->arena, struct test);
	const char *word = take(finder);
	struct str name = str_of(word);
	test->kind = TEST_UNKNOWN;
	if (++finder->nesting > SHELL_MAX_DEPTH) {
		machine_give_up(machine, "it is nested deeper than 64 levels");
		finder->rest.len = 0;
	} else if (str_among(name, "! -not (")) {
		test->kind = same(word, "(") ? TEST_AND : TEST_NOT;
		vec_push(machine->arena, &test->operands,
			 same(word, "(") ? parse_alternatives(finder) : parse_primary(finder));
		if (same(word, "("))
			take(finder);
	} else if (str_among(name, "-name -iname -path -ipath -wholename -type")) {
		const char *argument = take(finder);
		if (value_is_known(argument))
			test->kind = same(word, "-type")		      ? TEST_TYPE
				     : str_ends(name, "name") && name.len < 7 ? TEST_NAME
									      : TEST_PATH;
		test->argument = value_display(machine, argument);
		test->match_flags = word[1] == 'i' ? FNM_CASEFOLD : 0;
		if (test->kind == TEST_NAME && !finder->first_name)
			finder->first_name = test->argument;
	} else if (same(word, "-regex")) {
		/* Groups and alternatives are spelt differently in each of find's dialects. */
		const char *pattern = take(finder);
		if (value_is_plain(pattern) && !strpbrk(pattern, "(|{"))
			test->regex = regex_compile(
				machine->arena, str_format(machine->arena, "\\A(?:%s)\\z", pattern), NULL);
		test->kind = test->regex ? TEST_REGEX : TEST_UNKNOWN;
	} else if (same(word, "-size")) {
		test->kind = str_among(str_of(take(finder)), "0 0c") ? TEST_EMPTY : TEST_UNKNOWN;
	} else if (str_among(name, "-maxdepth -mindepth")) {
		test->kind = TEST_TRUE;
		str_to_long(str_of(take(finder)),
			    same(word, "-maxdepth") ? &finder->max_depth : &finder->min_depth);
	} else if (str_among(name, "-delete -print -print0 -exec -execdir -ok -okdir")) {
		parse_action(finder, test, word);
	} else if (str_among(name, "-empty -prune -true -depth -xdev -mount")) {
		test->kind = same(word, "-empty")   ? TEST_EMPTY
			     : same(word, "-prune") ? TEST_PRUNE
						    : TEST_TRUE;
	} else if (
		!str_among(
			name,
			"-ls -quit -false -readable -writable -executable -nouser -nogroup -daystart -follow -noleaf")) {
		finder->prints_other |= same(word, "-printf");
		take(finder);
	}
	finder->nesting--;
	return test;
}

static const struct test *parse_alternatives(struct finder *finder)
{
	struct arena *arena = finder->machine->arena;
	struct test *any = arena_new(arena, struct test);
	any->kind = TEST_OR;
	do {
		struct test *all = arena_new(arena, struct test);
		while (finder->rest.len && !next_is(finder, "-o -or , )")) {
			if (next_is(finder, "-a -and"))
				take(finder);
			else
				vec_push(arena, &all->operands, parse_primary(finder));
		}
		vec_push(arena, &any->operands, all);
	} while (next_is(finder, "-o -or ,") && take(finder));
	return any;
}

struct walk {
	const struct finder *finder;
	const struct test *wanted; /* the action whose files are listed; NULL for the implied -print */
	struct strings *lines;
	char shown[PATH_MAX], real[PATH_MAX]; /* the current file, as find prints it and as it is opened */
	size_t shown_len, real_len;
	char type;
	bool reached, pruned;
};

static enum truth truth_of(bool holds)
{
	return holds ? YES : NO;
}

static bool is_empty(const struct walk *walk)
{
	struct stat info;
	return walk->type == 'd' || (lstat(walk->real, &info) == 0 && !info.st_size);
}

/* `sure` says whether find is certain to get as far as this test. */
static enum truth apply(struct walk *walk, const struct test *test, bool sure)
{
	enum truth result = test->kind == TEST_OR ? NO : YES;
	switch (test->kind) {
	case TEST_AND:
	case TEST_OR:
		for (size_t i = 0; i < test->operands.len && result != (test->kind == TEST_OR ? YES : NO);
		     i++) {
			enum truth next = apply(walk, test->operands.items[i], sure && result != MAYBE);
			result = (test->kind == TEST_OR) == (next > result) ? next : result;
		}
		return result;
	case TEST_NOT:
		return YES - apply(walk, test->operands.items[0], sure);
	case TEST_NAME:
	case TEST_PATH:
		return truth_of(fnmatch(test->argument,
					test->kind == TEST_NAME ? path_name(walk->shown) : walk->shown,
					test->match_flags) == 0);
	case TEST_REGEX:
		return truth_of(regex_test(test->regex, str_of(walk->shown)));
	case TEST_TYPE:
		return truth_of(strchr(test->argument, walk->type));
	case TEST_EMPTY:
		return !is_empty(walk)	   ? NO
		       : walk->type == 'd' ? truth_of(!dir_list(walk->finder->machine->arena, walk->real).len)
					   : YES;
	case TEST_PRUNE:
		walk->pruned |= sure;
		return YES;
	case TEST_ACTION:
		walk->reached |= test == walk->wanted;
		return test->command.len ? MAYBE : YES;
	case TEST_TRUE:
		return YES;
	case TEST_UNKNOWN:
		break;
	}
	return MAYBE;
}

static bool descend(char *path, size_t *len, const char *name)
{
	size_t more = strlen(name), slash = path[*len - 1] != '/';
	if (*len + slash + more >= PATH_MAX)
		return false;
	path[*len] = '/';
	memcpy(path + *len + slash, name, more + 1);
	*len += slash + more;
	return true;
}

static char type_of(const char *path, unsigned char hint)
{
	if (hint != DT_UNKNOWN)
		return hint == DT_DIR ? 'd' : hint == DT_LNK ? 'l' : 'f';
	return file_is_real_dir(path) ? 'd' : 'f';
}

static void visit(struct walk *walk, char type, long depth)
{
	const struct finder *finder = walk->finder;
	walk->type = type;
	walk->reached = walk->pruned = false;
	if (depth >= finder->min_depth) {
		bool may_hold = apply(walk, finder->expression, true) != NO;
		if (walk->wanted ? walk->reached : may_hold)
			strings_add(finder->machine->arena, walk->lines,
				    str_dup(finder->machine->arena, str_of(walk->shown)));
	}
	DIR *dir = type == 'd' && !walk->pruned && depth < finder->max_depth ? opendir(walk->real) : NULL;
	if (!dir)
		return;
	size_t shown_len = walk->shown_len, real_len = walk->real_len;
	for (struct dirent *entry; (entry = readdir(dir)) && machine_step(finder->machine, 0);) {
		walk->shown_len = shown_len;
		walk->real_len = real_len;
		if (!same(entry->d_name, ".") && !same(entry->d_name, "..") &&
		    descend(walk->shown, &walk->shown_len, entry->d_name) &&
		    descend(walk->real, &walk->real_len, entry->d_name))
			visit(walk, type_of(walk->real, entry->d_type), depth + 1);
	}
	closedir(dir);
}

static void walk_from(struct walk *walk, const char *shown, const char *real)
{
	walk->shown_len = strlen(shown);
	walk->real_len = strlen(real);
	if (walk->shown_len >= PATH_MAX || walk->real_len >= PATH_MAX || !file_exists(real))
		return;
	memcpy(walk->shown, shown, walk->shown_len + 1);
	memcpy(walk->real, real, walk->real_len + 1);
	visit(walk, type_of(real, DT_UNKNOWN), 0);
}

struct find_output {
	const struct finder *finder;
	const struct test *action;
};

static bool list_found(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	const struct find_output *output = stream->data;
	const struct finder *finder = output->finder;
	const char *root = machine->context->root;
	struct walk *walk = arena_new(machine->arena, struct walk);
	*walk = (struct walk){ finder, output->action, lines };
	vec_each(start, &finder->starts) {
		struct targets targets = targets_of(machine, finder->place, *start);
		vec_each(target, &targets) {
			if (target->reach > REACH_MATCHED)
				return false;
			const char *real = path_resolve(machine->arena, target->path);
			if (!finder->remote && path_inside(root, real)) {
				walk_from(walk,
					  value_is_plain(*start) && finder->place.dirs.len == 1
						  ? *start
						  : target->path,
					  target->path);
				continue;
			}
			/* Outside the project the place decides, so one name stands for all that a search
			 * would find. */
			strings_add(machine->arena, lines,
				    path_join(machine->arena, target->path,
					      finder->first_name ? finder->first_name : "*"));
			if (!finder->remote && path_inside(real, root))
				walk_from(walk, root, root);
		}
	}
	return true;
}

static void list_for(struct machine *machine, struct stream *stream, const struct finder *finder,
		     const struct test *action)
{
	struct find_output *output = arena_new(machine->arena, struct find_output);
	*output = (struct find_output){ finder, action };
	stream->list = list_found;
	stream->data = output;
}

static void handle_find(struct machine *machine, struct run *run)
{
	struct finder *finder = arena_new(machine->arena, struct finder);
	*finder = (struct finder){ machine, run->place, .rest = run->args, .max_depth = LONG_MAX,
				   .remote = machine->site.remote };
	while (next_is(finder, "-H -L -P -E -x -s"))
		take(finder);
	while (finder->rest.len && finder->rest.items[0][0] != '-' && !next_is(finder, "( !"))
		strings_add(machine->arena, &finder->starts, take(finder));
	if (!finder->starts.len)
		strings_add(machine->arena, &finder->starts, ".");
	finder->expression = parse_alternatives(finder);
	if (!finder->actions.len && !finder->prints_other)
		list_for(machine, run->output, finder, NULL);

	vec_each(entry, &finder->actions) {
		const struct test *action = *entry;
		struct stream *found = arena_new(machine->arena, struct stream);
		list_for(machine, found, finder, action);
		const char *item = value_hole(machine, str_of("{}"), found);
		if (action->command.len)
			run_inner(machine, run, words_with_item(machine, action->command, "{}", item));
		else if (same(action->argument, "-delete"))
			effect_add_for(machine, run, item, (struct effect){ EFFECT_DELETE });
		else
			list_for(machine, run->output, finder, action);
	}
}

/* fd honours ignore files and smart case, so its matches are not foreseen; only what it runs is followed. */
static void handle_fd(struct machine *machine, struct run *run)
{
	for (size_t i = 0; i < run->args.len; i++) {
		if (!str_among(str_of(run->args.items[i]), "-x -X --exec --exec-batch"))
			continue;
		const char *item = value_hole(machine, str_of("{}"), NULL);
		struct strings command = words_after(run->args, i + 1),
			       words = words_with_item(machine, command, "{}", item);
		if (!strings_have(&command, "{}"))
			strings_add(machine->arena, &words, item);
		run_inner(machine, run, words);
		return;
	}
}

const struct handler find_handlers[] = {
	{ "find gfind", handle_find },
	{ "fd fdfind", handle_fd },
	{ 0 },
};
