/* Whether the scripts, targets and recipes that a guide's commands name are still defined. */
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "core/git.h"
#include "sensors/guides.h"

/* tests/cli/guides.sh holds this to the command table, which a sensor may not include. */
static const char rein_commands[] = "init detect doctor uninstall check run trace graph baseline change hook "
				    "explain approve undo halt log schema help version update migrate "
				    "triage worktree next submit implement review confidence ship status gc "
				    "sessions learn stats report dossier eval improve prune trial";

static const char interpreters[] = "sh bash zsh source node python python3 ruby php perl tsx ts-node pwsh";

/* Without `run`, any other word may be a command of the package manager, or a program that it installed. */
static const char usual_scripts[] = "build dev start test lint format fmt typecheck type-check clean e2e";

static const char task_name[] =
	"\\A(?!(?:foo|bar|xxx|name|script|target|task|recipe|command|[A-Z_]+)\\z)\\w[\\w:.-]*(?<![:.])\\z";

struct call {
	struct guides *guides;
	const struct guide *guide;
	int line;
	const char *folder; /* after a `cd`, or NULL */
};

static void package_scripts(struct guides *guides, struct str text, struct strings *names)
{
	struct strings keys =
		json_keys(guides->arena, json_get(json_parse(guides->arena, text, NULL), "scripts"));
	strings_add_all(guides->arena, names, &keys);
}

static void add_words(struct guides *guides, struct str text, struct strings *names)
{
	struct regex *word = patterns_get(&guides->patterns, "[\\w*][\\w.*/-]*");
	for (struct regex_match match = { 0 }; regex_next(word, text, &match);)
		strings_add(guides->arena, names, str_dup(guides->arena, match.groups[0]));
}

/* A target may be a pattern, or come from a variable, so the words of assignments count too. */
static void make_targets(struct guides *guides, struct str text, struct strings *names)
{
	struct arena *arena = guides->arena;
	struct regex *line = patterns_get(
		&guides->patterns,
		"^ *[-s]?include +(.*)|^ *[\\w. -]+[:?+!]*=((?:\\\\\\r?\\n|.)*)|^(?!\\t)((?:\\\\\\r?\\n|[^:#=\\n])+):");
	struct regex *variable = patterns_get(&guides->patterns, "\\$[({][^)}]*[)}]");
	struct regex *lone = patterns_get(&guides->patterns, "(?<!\\S)\\$[({][^)}]*[)}](?!\\S)");
	for (struct regex_match match = { 0 }; regex_next(line, text, &match);) {
		if (match.groups[1].ptr &&
		    (str_contains(match.groups[1], "$") || str_starts(match.groups[1], "/")))
			strings_add(arena, names, "*");
		struct str heads =
			regex_replace(arena, variable, regex_replace(arena, lone, match.groups[3], ""), "*");
		add_words(guides, regex_replace(arena, patterns_get(&guides->patterns, "%"), heads, "*"),
			  names);
		if (!str_contains(match.groups[2], "*"))
			add_words(guides, match.groups[2], names);
	}
}

static void just_recipes(struct guides *guides, struct str text, struct strings *names)
{
	struct regex *recipe = patterns_get(&guides->patterns,
					    "^(?:(?:alias|mod[?]?) +([\\w-]+)|@?([\\w-]+)[^:\\n]*:(?!=))");
	for (struct regex_match match = { 0 }; regex_next(recipe, text, &match);)
		strings_add(guides->arena, names,
			    str_dup(guides->arena, match.groups[match.groups[1].ptr ? 1 : 2]));
}

static const struct runner {
	const char *noun;
	const char *files; /* names and extensions */
	const char *makers; /* the files from which its own is generated */
	void (*read)(struct guides *guides, struct str text, struct strings *names);
} npm = { "script", "package.json", "", package_scripts },
  make = { "make target", "Makefile makefile GNUmakefile .mk .make Makefile.common",
	   "CMakeLists.txt configure configure.ac Makefile.am Makefile.in Makefile.PL", make_targets },
  just = { "just recipe", "justfile Justfile .justfile .just", "", just_recipes };

static struct strings names_in(struct guides *guides, const struct runner *runner, const char *path)
{
	vec_each(file, &guides->runner_files)
		if (same(file->path, path))
			return file->names;
	struct strings names = { 0 };
	struct str text;
	if (file_read(guides->arena, repo_path(guides->arena, guides->input->repo, path), MB, &text, NULL))
		runner->read(guides, str_without_bom(text), &names);
	vec_push(guides->arena, &guides->runner_files, { path, names });
	return names;
}

static bool defines(const struct strings *names, const char *name)
{
	vec_each(pattern, names)
		if (!strcmp(*pattern, name) || (strchr(*pattern, '*') && glob_match(*pattern, name)))
			return true;
	return false;
}

static bool is_among(const char *path, const char *names)
{
	const char *name = path_name(path), *extension = strrchr(name, '.');
	return names[0] &&
	       (str_among(str_of(name), names) || (extension && str_among(str_of(extension), names)));
}

static void report(const struct call *call, const char *noun, const char *name, const struct strings *known)
{
	struct arena *arena = call->guides->arena;
	const char *nearest = strings_nearest(known, name);
	vec_push(arena, &call->guides->result.findings,
		 { "guide-command", call->guide->path, call->line,
		   str_format(arena, "there is no %s '%s'", noun, name),
		   nearest ? str_format(arena, "Did you mean '%s'? Correct the text.", nearest)
			   : "Write the command that does this now, or take it out of the text." });
}

/* Whether a commit has added or removed a line that defines `name`. */
static bool was_defined(struct guides *guides, const struct runner *runner, const char *name)
{
	struct arena *arena = guides->arena;
	struct strings args = strings_of(
		arena, WORDS("log", "-O/dev/null", "--no-textconv", "--no-show-signature", "--max-count=1",
			     "--format=%h",
			     str_format(arena, runner == &npm ? "-G\"%s\" *:" : "-G^%s[ :]", name), "--"));
	for (struct str rest = str_of(runner->files), file; str_next(&rest, ' ', &file);)
		strings_add(arena, &args, str_format(arena, "*%.*s", STR_ARG(file)));
	strings_add(arena, &args, NULL);
	return str_of(git_line(arena, guides->input->repo->root, args.items)).len;
}

/* A guide seldom says in which folder a command runs, so a definition anywhere will do. */
static void check_task(const struct call *call, const struct runner *runner, const char *name)
{
	struct guides *guides = call->guides;
	if (!name || !guides_match(guides, task_name, name))
		return;
	struct str usual;
	str_cut(str_of(runner->files), " ", &usual, NULL);
	struct strings known = names_in(guides, runner, str_dup(guides->arena, usual));
	if (defines(&known, name))
		return;
	known = (struct strings){ 0 };
	const struct strings *files = guides_files(guides);
	vec_each(file, files) {
		if (!is_among(*file, runner->files))
			continue;
		struct strings names = names_in(guides, runner, *file);
		if (defines(&names, name))
			return;
		strings_add_all(guides->arena, &known, &names);
	}
	if (!known.len && call->guide->kind->role != GUIDE_INSTRUCTIONS)
		return;
	vec_each(file, files)
		if ((!known.len || call->folder) && is_among(*file, runner->makers))
			return;
	if (!call->guide->is_doc || was_defined(guides, runner, name))
		report(call, runner->noun, name, &known);
}

static void check_package_manager(const struct call *call, const char *const *words)
{
	bool is_npm = same(words[0], "npm"), is_bun = same(words[0], "bun");
	size_t at = 1;
	while (words[at] && words[at][0] == '-')
		at += words[at + 1] && str_among(str_of(words[at]),
						 "--filter -F --prefix -C --dir --cwd --workspace")
			      ? 2
			      : 1;
	bool says_run = same(words[at], "run") || same(words[at], "run-script");
	const char *name = words[at + says_run];
	for (size_t i = 1; words[i]; i++)
		if (same(words[i], "--if-present"))
			return;
	if (!name || (is_npm && !says_run && !same(name, "test")) ||
	    (is_bun && !says_run && str_among(str_of(name), "test build")))
		return;
	bool only_scripts = is_npm || (says_run && same(words[0], "pnpm"));
	if (only_scripts || strchr(name, ':') || str_among(str_of(name), usual_scripts))
		check_task(call, &npm, name);
}

static void check_make(const struct call *call, const char *const *words)
{
	for (words++; *words; words++) {
		if (words[1] && str_among(str_of(*words), "-C -f -j"))
			words++;
		else if (!strchr(*words, '.'))
			check_task(call, &make, *words);
	}
}

static void check_just(const struct call *call, const char *const *words)
{
	if (words[1] && !strchr(words[1], ':'))
		check_task(call, &just, words[1]);
}

static void check_rein(const struct call *call, const char *const *words)
{
	struct guides *guides = call->guides;
	struct strings known = { 0 };
	if (call->guide->is_doc || !words[1] || !guides_match(guides, task_name, words[1]))
		return;
	if (!str_among(str_of(words[1]), rein_commands)) {
		add_words(guides, str_of(rein_commands), &known);
		report(call, "rein command", words[1], &known);
	}
	if (!same(words[1], "run") || !words[2] || !guides_match(guides, task_name, words[2]))
		return;
	const char *for_file = str_format(guides->arena, "%s-file", words[2]);
	vec_each(component, &guides->input->config->components)
		vec_each(command, &component->commands)
			strings_add(guides->arena, &known, command->name);
	if (!strings_have(&known, words[2]) && !strings_have(&known, for_file))
		report(call, "configured command", words[2], &known);
}

static const struct program {
	const char *names;
	void (*check)(const struct call *call, const char *const *words);
} programs[] = {
	{ "npm pnpm yarn bun", check_package_manager },
	{ "make gmake", check_make },
	{ "just", check_just },
	{ "rein", check_rein },
};

static void check_script_file(const struct call *call, const char *const *words)
{
	if (words[1] && words[2] && same(words[1], "run") &&
	    str_among(str_of(words[0]), "uv poetry pdm bun deno"))
		words += 2;
	bool is_interpreted = words[1] && str_among(str_of(words[0]), interpreters);
	const char *path = words[is_interpreted];
	/* A line of a drawn folder tree starts with a path too, and a built program has no extension. */
	bool is_script = is_interpreted || str_starts(str_of(path), "scripts/") ||
			 str_ends(str_of(path), ".sh") ||
			 (str_starts(str_of(path), "./") && strpbrk(path + 2, "./"));
	if (is_script && (is_interpreted || strchr(path, '/')))
		guides_check_path(call->guides, call->guide, path, call->line, true);
}

/* False once the script has left the repository, so that nothing more can be said of it. */
static bool check_command(struct call *call, const char *const *words)
{
	while (*words && (str_among(str_of(*words), "$ sudo time env") || strchr(*words, '=')))
		words++;
	if (!*words)
		return true;
	if (same(words[0], "cd")) {
		call->folder = words[1];
		return words[1] && !strchr("/~$<\"", words[1][0]) && !str_starts(str_of(words[1]), "../");
	}
	if (same(words[0], "git") && same(words[1], "clone"))
		return false;
	for (size_t i = 0; i < COUNT_OF(programs); i++)
		if (str_among(str_of(words[0]), programs[i].names)) {
			programs[i].check(call, words);
			return true;
		}
	check_script_file(call, words);
	return true;
}

/* Guides hold fragments with placeholders, which the shell's grammar would refuse; words are enough. */
static bool check_line(struct call *call, struct str line)
{
	struct arena *arena = call->guides->arena;
	struct regex *token = patterns_get(
		&call->guides->patterns, "(&&|\\|\\|?|;)|([#(<>].*|-- .*)|(?:\"[^\"]*\"|'[^']*'|[^\\s;&|])+");
	struct strings words = { 0 };
	struct regex_match match = { 0 };
	for (bool more = true; more;) {
		more = regex_next(token, line, &match) && !match.groups[2].ptr;
		bool ends = !more || match.groups[1].ptr;
		strings_add(arena, &words, ends ? NULL : str_dup(arena, match.groups[0]));
		if (ends && !check_command(call, words.items))
			return false;
		words.len = ends ? 0 : words.len;
	}
	return true;
}

/* A block without a language may hold prose, in which "make" and "just" are common words. */
static bool is_prose(struct guides *guides, struct str line)
{
	return regex_test(
		patterns_get(
			&guides->patterns,
			"\\A\\s*(?:make|just|rein)\\b[^#\"']*?\\s(?:sure|a|an|the|it|is|to|of|and|that|this)(?:\\s|\\z)"),
		line);
}

void guides_check_commands(struct guides *guides, const struct guide *guide, const struct mention *script)
{
	struct call call = { guides, guide, script->line };
	struct str rest = str_of(script->text);
	for (struct str line; str_next_line(&rest, &line); call.line++)
		if (str_contains(line, "<<") || (!is_prose(guides, line) && !check_line(&call, line)))
			return;
}
