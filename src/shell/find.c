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

#define ACTIONS "-delete -print -print0 -exec -execdir -ok -okdir"

enum truth {
	NO,
	MAYBE,
	YES,
};

enum test_kind {
	TEST_AND,
	TEST_OR,
	TEST_EACH, /* the comma */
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
	bool remote, prints_other, follows_starts;
	bool depth_first; /* then -prune does nothing */
	const char *first_name;
	const struct test *expression;
	VEC(const struct test *) actions;
	struct strings written; /* by -fprint and its like */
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

static const struct test *parse_expression(struct finder *finder);

static bool ends_command(const struct finder *finder, const struct strings *command)
{
	return !finder->rest.len || next_is(finder, ";") ||
	       (next_is(finder, "+") && command->len && strstr(command->items[command->len - 1], "{}"));
}

static void parse_action(struct finder *finder, struct test *test, const char *word)
{
	test->kind = TEST_ACTION;
	test->argument = word;
	finder->depth_first |= same(word, "-delete");
	if (str_among(str_of(word), "-exec -execdir -ok -okdir")) {
		while (!ends_command(finder, &test->command))
			strings_add(finder->machine->arena, &test->command, take(finder));
		take(finder);
	}
	vec_push(finder->machine->arena, &finder->actions, test);
}

static void parse_pattern(struct finder *finder, struct test *test, const char *word)
{
	const char *argument = take(finder);
	if (value_is_known(argument))
		test->kind = same(word, "-type")		       ? TEST_TYPE
			     : str_among(str_of(word), "-name -iname") ? TEST_NAME
								       : TEST_PATH;
	test->argument = value_display(finder->machine, argument);
	test->match_flags = word[1] == 'i' ? FNM_CASEFOLD : 0;
	if (test->kind == TEST_NAME && !finder->first_name)
		finder->first_name = test->argument;
}

/* Groups and alternatives are spelt differently in each of find's dialects. */
static void parse_regex(struct finder *finder, struct test *test)
{
	struct arena *arena = finder->machine->arena;
	const char *pattern = take(finder);
	if (value_is_plain(pattern) && !strpbrk(pattern, "(|{"))
		test->regex = regex_compile(arena, str_format(arena, "\\A(?:%s)\\z", pattern), NULL);
	test->kind = test->regex ? TEST_REGEX : TEST_UNKNOWN;
}

/* Steps over what is not evaluated. Whether a word takes an argument differs between finds, so none takes an
 * action. */
static void parse_other(struct finder *finder, const char *word)
{
	static const char alone[] =
		"-ls -quit -false -readable -writable -executable -nouser -nogroup -daystart -noleaf "
		"-warn -nowarn -ignore_readdir_race -noignore_readdir_race";
	finder->prints_other |= same(word, "-printf");
	if (str_among(str_of(word), "-fprint -fprint0 -fprintf -fls"))
		strings_add(finder->machine->arena, &finder->written, take(finder));
	else if (!str_among(str_of(word), alone) && !next_is(finder, ACTIONS))
		take(finder);
	if (same(word, "-fprintf"))
		take(finder);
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
			 same(word, "(") ? parse_expression(finder) : parse_primary(finder));
		if (same(word, "("))
			take(finder);
	} else if (str_among(name, "-name -iname -path -ipath -wholename -iwholename -type")) {
		parse_pattern(finder, test, word);
	} else if (same(word, "-regex")) {
		parse_regex(finder, test);
	} else if (same(word, "-size")) {
		test->kind = str_among(str_of(take(finder)), "0 0c") ? TEST_EMPTY : TEST_UNKNOWN;
	} else if (str_among(name, "-maxdepth -mindepth")) {
		test->kind = TEST_TRUE;
		str_to_long(str_of(take(finder)),
			    same(word, "-maxdepth") ? &finder->max_depth : &finder->min_depth);
	} else if (str_among(name, ACTIONS)) {
		parse_action(finder, test, word);
	} else if (str_among(name, "-empty -prune")) {
		test->kind = same(word, "-empty") ? TEST_EMPTY : TEST_PRUNE;
	} else if (str_among(name, "-true -depth -d -follow -xdev -mount")) {
		test->kind = TEST_TRUE;
		finder->depth_first |= str_among(name, "-depth -d");
		finder->follows_starts |= same(word, "-follow");
	} else {
		parse_other(finder, word);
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
	} while (next_is(finder, "-o -or") && take(finder));
	return any;
}

static const struct test *parse_expression(struct finder *finder)
{
	struct test *each = arena_new(finder->machine->arena, struct test);
	each->kind = TEST_EACH;
	do
		vec_push(finder->machine->arena, &each->operands, parse_alternatives(finder));
	while (next_is(finder, ",") && take(finder));
	return each;
}

/* How a file that is found is handed on. -execdir runs its command in the file's folder. */
enum form {
	AS_PRINTED,
	AS_ABSOLUTE,
	AS_FOLDER,
};

struct walk {
	const struct finder *finder;
	const struct test *wanted; /* the action whose files are listed; NULL for the implied -print */
	enum form form;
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
	case TEST_EACH:
		vec_each(operand, &test->operands)
			result = apply(walk, *operand, sure);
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
		walk->pruned |= sure && !walk->finder->depth_first;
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

static void add_found(const struct walk *walk, const char *shown, const char *real)
{
	struct arena *arena = walk->finder->machine->arena;
	strings_add(arena, walk->lines,
		    walk->form == AS_FOLDER
			    ? path_parent(arena, path_normalize(arena, real))
			    : str_dup(arena, str_of(walk->form == AS_PRINTED ? shown : real)));
}

static void visit(struct walk *walk, char type, long depth)
{
	const struct finder *finder = walk->finder;
	walk->type = type;
	walk->reached = walk->pruned = false;
	if (depth >= finder->min_depth) {
		bool may_hold = apply(walk, finder->expression, true) != NO;
		if (walk->wanted ? walk->reached : may_hold)
			add_found(walk, walk->shown, walk->real);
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
	visit(walk, walk->finder->follows_starts && file_is_dir(real) ? 'd' : type_of(real, DT_UNKNOWN), 0);
}

struct find_output {
	const struct finder *finder;
	const struct test *action;
	enum form form;
};

static bool list_found(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	const struct find_output *output = stream->data;
	const struct finder *finder = output->finder;
	const char *root = machine->context->root;
	struct walk *walk = arena_new(machine->arena, struct walk);
	*walk = (struct walk){ finder, output->action, output->form, lines };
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
			const char *any = path_join(machine->arena, target->path,
						    finder->first_name ? finder->first_name : "*");
			add_found(walk, any, any);
			if (!finder->remote && path_inside(real, root))
				walk_from(walk, root, root);
		}
	}
	return true;
}

static void list_for(struct machine *machine, struct stream *stream, struct find_output output)
{
	struct find_output *kept = arena_new(machine->arena, struct find_output);
	*kept = output;
	stream->list = list_found;
	stream->data = kept;
}

static const char *any_found(struct machine *machine, struct find_output output)
{
	struct stream *found = arena_new(machine->arena, struct stream);
	list_for(machine, found, output);
	return value_hole(machine, str_of("{}"), found);
}

static void perform(struct machine *machine, struct run *run, const struct finder *finder,
		    const struct test *action)
{
	bool in_folder = str_among(str_of(action->argument), "-execdir -okdir");
	struct find_output output = { finder, action, in_folder ? AS_ABSOLUTE : AS_PRINTED };
	if (action->command.len) {
		if (in_folder)
			run->place = place_enter(
				machine, run->place,
				any_found(machine, (struct find_output){ finder, action, AS_FOLDER }));
		run_inner(machine, run,
			  words_with_item(machine, action->command, "{}", any_found(machine, output)));
		run->place = finder->place;
	} else if (same(action->argument, "-delete")) {
		effect_add_for(machine, run, any_found(machine, output), (struct effect){ EFFECT_DELETE });
	} else {
		list_for(machine, run->output, output);
	}
}

static void parse_starts(struct finder *finder)
{
	while (next_is(finder, "-H -L -P -E -d -x -s -D -O0 -O1 -O2 -O3")) {
		const char *option = take(finder);
		finder->follows_starts |= str_among(str_of(option), "-H -L");
		finder->depth_first |= same(option, "-d");
		if (same(option, "-D"))
			take(finder);
	}
	while (finder->rest.len && finder->rest.items[0][0] != '-' && !next_is(finder, "( !"))
		strings_add(finder->machine->arena, &finder->starts, take(finder));
	if (!finder->starts.len)
		strings_add(finder->machine->arena, &finder->starts, ".");
}

static void handle_find(struct machine *machine, struct run *run)
{
	struct finder *finder = arena_new(machine->arena, struct finder);
	*finder = (struct finder){ machine, run->place, .rest = run->args, .max_depth = LONG_MAX,
				   .remote = machine->site.remote };
	parse_starts(finder);
	finder->expression = parse_expression(finder);
	if (!finder->actions.len && !finder->prints_other)
		list_for(machine, run->output, (struct find_output){ finder });
	vec_each(file, &finder->written)
		effect_add_for(machine, run, *file, (struct effect){ EFFECT_OVERWRITE });
	vec_each(action, &finder->actions)
		perform(machine, run, finder, *action);
}

/* Its -x may end a cluster of switches. */
static bool starts_fd_command(const char *word)
{
	return str_among(str_of(word), "--exec --exec-batch") ||
	       (word[0] == '-' && str_among(str_of(word + 1 + strspn(word + 1, "FHILagipsu")), "x X"));
}

/* fd honours ignore files and smart case, so its matches are not foreseen; only what it runs is followed. */
static void handle_fd(struct machine *machine, struct run *run)
{
	for (size_t i = 0; i < run->args.len; i++) {
		if (!starts_fd_command(run->args.items[i]))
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
