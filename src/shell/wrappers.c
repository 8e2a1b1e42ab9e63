/* Programs that start another program, given as the rest of their words. */
#include "shell/gist.h"
#include "shell/machine.h"

#define NPM_OPTIONS "-c -w --package --call --prefix --workspace --registry --cache --loglevel --node-options"
#define PNPM_OPTIONS "-C --dir -F --filter --package"
#define UV_OPTIONS \
	"-c -f -i -p -w --cache-dir --config-file --default-index --directory --env-file --exclude-newer --extra " \
	"--extra-index-url --find-links --from --group --index --index-url --no-extra --no-group --only-group " \
	"--package --prerelease --project --python --resolution --with --with-editable --with-requirements"

static const struct wrapper {
	const char *programs;
	const char *verbs; /* one of these must be its first operand; NULL if it needs none */
	const char *valued; /* its options that take a value */
	size_t skips; /* operands of its own */
	const char *second; /* what the first of those must be, if anything */
	const char *dir; /* its options that name the folder to run in */
	const char *shell; /* its options whose value is a command line */
	const char *inert; /* its options with which it runs nothing */
	const char *joins_with; /* its options that set `joins` */
	bool joins; /* the words are joined and given to a shell */
	bool needs_dashes; /* the command follows "--" */
} wrappers[] = {
	{ "sudo doas", NULL,
	  "-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --chdir --chroot",
	  .dir = "-D --chdir" },
	{ "env", NULL, "-a -u -C -S --unset --chdir --split-string", .dir = "-C --chdir",
	  .shell = "-S --split-string" },
	{ "timeout gtimeout", NULL, "-k -s --kill-after --signal", 1 },
	{ "nice ionice stdbuf", NULL,
	  "-n -c -i -o -e --adjustment --class --classdata --input --output --error" },
	{ "nohup setsid unbuffer builtin busybox shx cross-env rtk chronic valgrind", NULL, "" },
	{ "command", NULL, "", .inert = "-v -V" },
	{ "caffeinate", NULL, "-t -w" },
	{ "exec", NULL, "-a" },
	{ "time", NULL, "-f -o --format --output" },
	{ "strace", NULL, "-a -b -e -E -I -o -O -p -P -s -S -u -U -X" },
	{ "ltrace xvfb-run", NULL, "-e -o -p -s -n" },
	{ "taskset chroot", NULL, "--userspec --groups", 1 },
	{ "flock", NULL, "-w -E -c --timeout --conflict-exit-code --command", 1, .shell = "-c --command" },
	{ "watch", NULL, "-n -q --interval --equexit", .joins = true },
	{ "su runuser", NULL, "-c -s -u -g -G -w --command", .shell = "-c --command", .needs_dashes = true },
	{ "script nix-shell", NULL, "-c --run --command", .shell = "-c --run --command",
	  .needs_dashes = true },
	{ "npx bunx pnpx", NULL, "-p " NPM_OPTIONS, .shell = "-c --call" },
	{ "npm", "exec x", NPM_OPTIONS, .dir = "--prefix", .shell = "-c --call" },
	{ "pnpm", "exec dlx", PNPM_OPTIONS, .dir = "-C --dir", .joins_with = "-c --shell-mode" },
	{ "yarn", "exec dlx", "-p --cwd", .dir = "--cwd" },
	{ "bun", "x", "-p --cwd", .dir = "--cwd" },
	{ "uv", "run", UV_OPTIONS, .dir = "--directory" },
	{ "uv", "tool", UV_OPTIONS, 1, "run", .dir = "--directory" },
	{ "uvx", NULL, UV_OPTIONS, .dir = "--directory" },
	{ "poetry pipenv pdm hatch pipx rye pixi", "run", "-C --directory --spec", .dir = "-C --directory" },
	{ "conda mamba micromamba", "run", "-n -p --name --prefix --cwd", .dir = "--cwd" },
	{ "bundle composer rbenv pyenv asdf", "exec", "" },
	{ "direnv", "exec", "", 1 },
	{ "railway", "run", "-s -e --service --environment" },
	{ "mise aws-vault op doppler infisical dotenvx devbox", "exec x run", "", .needs_dashes = true },
	{ "dotenv", "run", "-f --file" }, /* Python's */
	{ "dotenv", NULL, "-e -f -c -v" },
};

static bool is_assignment(const char *word)
{
	size_t name = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
	return name && word[name] == '=';
}

static struct strings after_dashes(struct strings words)
{
	while (words.len && !same(words.items[0], "--"))
		words = words_after(words, 1);
	return words_after(words, 1);
}

/* A wrapper's words, taken apart. */
struct wrapping {
	const struct wrapper *wrapper;
	struct arguments own; /* its options, wherever they stand */
	struct strings env, inner;
};

static struct strings take_options(struct arena *arena, struct wrapping *wrapping, struct arguments arguments)
{
	vec_each(option, &arguments.options)
		vec_push(arena, &wrapping->own.options, *option);
	return arguments.operands;
}

static bool unwrap_as(struct arena *arena, const struct wrapper *wrapper, struct strings args,
		      struct wrapping *wrapping)
{
	*wrapping = (struct wrapping){ wrapper };
	struct strings words =
		take_options(arena, wrapping, arguments_scan_leading(arena, args, wrapper->valued));
	if (wrapper->verbs && !(words.len && str_among(str_of(words.items[0]), wrapper->verbs)))
		return false;
	if (wrapper->second && !(words.len > 1 && same(words.items[1], wrapper->second)))
		return false;
	/* Options may also follow its verb or its own operands, as in `su user -c LINE`. */
	for (size_t own = (wrapper->verbs != NULL) + wrapper->skips; own > 0; own--)
		words = take_options(arena, wrapping,
				     arguments_scan_leading(arena, words_after(words, 1), wrapper->valued));
	if (wrapper->needs_dashes && !strings_have(&args, "--"))
		take_options(arena, wrapping, arguments_scan(arena, words, wrapper->valued));
	if (wrapper->needs_dashes)
		words = after_dashes(args);
	for (; words.len && (is_assignment(words.items[0]) || same(words.items[0], "--"));
	     words = words_after(words, 1))
		if (is_assignment(words.items[0]))
			strings_add(arena, &wrapping->env, words.items[0]);
	if (!wrapper->inert || !arguments_have(&wrapping->own, wrapper->inert))
		wrapping->inner = words;
	return true;
}

/* False if `program` is no wrapper, or is not used as one. */
static bool unwrap(struct arena *arena, const char *program, struct strings args, struct wrapping *wrapping)
{
	struct str name = str_of(program);
	for (const struct wrapper *wrapper = wrappers; wrapper < wrappers + COUNT_OF(wrappers); wrapper++)
		if (str_among(name, wrapper->programs) && unwrap_as(arena, wrapper, args, wrapping))
			return true;
	return false;
}

static void run_wrapped(struct machine *machine, struct run *run, const struct wrapping *wrapping)
{
	const struct wrapper *wrapper = wrapping->wrapper;
	const char *dir = wrapper->dir ? arguments_value(&wrapping->own, wrapper->dir) : NULL;
	const char *line = wrapper->shell ? arguments_value(&wrapping->own, wrapper->shell) : NULL;
	if (dir)
		run->place = place_enter(machine, run->place, dir);
	if (line) {
		run->effect->kind = EFFECT_WRAP;
		evaluate_in_child(machine, run, line, (struct strings){ 0 });
	}
	struct strings env = { 0 };
	strings_add_all(machine->arena, &env, &run->env);
	strings_add_all(machine->arena, &env, &wrapping->env);
	run->env = env;
	bool joins = wrapper->joins ||
		     (wrapper->joins_with && arguments_have(&wrapping->own, wrapper->joins_with));
	if (joins && wrapping->inner.len)
		evaluate_in_child(machine, run, strings_join(machine->arena, &wrapping->inner, " "),
				  (struct strings){ 0 });
	else
		run_inner(machine, run, wrapping->inner);
}

/* `yarn prisma ...` runs the installed program when there is no script or subcommand of that name. */
static bool unwrap_package_manager(struct machine *machine, struct run *run)
{
	static const char own[] =
		"add audit bin build cache config create dedupe deploy dev env exec help import info init install i "
		"link list ls npm outdated pack patch pm prune publish rebuild remove rm run set start store test "
		"uninstall unlink up update upgrade version why workspace workspaces";
	struct arguments arguments = arguments_scan_leading(machine->arena, run->args, PNPM_OPTIONS " --cwd");
	struct strings words = arguments.operands;
	if (words.len > 2 && same(words.items[0], "workspace"))
		words = words_after(words, 2);
	words = words_after(words, words.len && same(words.items[0], "run"));
	if (!words.len || str_among(str_of(words.items[0]), own))
		return false;
	const char *dir = arguments_value(&arguments, "-C --dir --cwd");
	if (dir)
		run->place = place_enter(machine, run->place, dir);
	run_perhaps(machine, run, words);
	return true;
}

bool run_wrapper(struct machine *machine, struct run *run)
{
	struct wrapping wrapping;
	if (unwrap(machine->arena, run->program, run->args, &wrapping)) {
		run_wrapped(machine, run, &wrapping);
		return true;
	}
	bool has_inline_code = same(run->program, "bun") &&
			       (strings_have(&run->args, "-e") || strings_have(&run->args, "--eval"));
	return str_among(str_of(run->program), "pnpm yarn bun") && !has_inline_code &&
	       unwrap_package_manager(machine, run);
}

struct strings wrapper_inner(struct arena *arena, struct strings words)
{
	struct wrapping wrapping;
	bool wraps = unwrap(arena, words.items[0], words_after(words, 1), &wrapping) && wrapping.inner.len;
	return wraps ? wrapping.inner : words;
}
