/* Programs that start another program, given as the rest of their words. */
#include "shell/gist.h"
#include "shell/machine.h"

#define PNPM_OPTIONS "-C --dir -F --filter --package"
#define UV_OPTIONS \
	"--with --from -p --python --project --directory --package --group --extra --env-file --with-requirements"

static const struct wrapper {
	const char *programs;
	const char *verbs; /* one of these must be its first operand; NULL if it needs none */
	const char *valued; /* its options that take a value */
	size_t skips; /* operands of its own */
	const char *dir; /* its options that name the folder to run in */
	const char *shell; /* its options whose value is a command line */
	bool needs_dashes; /* the command follows "--" */
	bool joins; /* the words are joined and given to a shell */
} wrappers[] = {
	{ "sudo doas", NULL, "-u -g -h -p -C -D -R -T -U --user --group --chdir", .dir = "-D --chdir" },
	{ "env", NULL, "-u -C -S --unset --chdir", .dir = "-C --chdir", .shell = "-S" },
	{ "timeout gtimeout", NULL, "-k -s --kill-after --signal", 1 },
	{ "nice ionice stdbuf", NULL, "-n -c -i -o -e" },
	{ "nohup setsid caffeinate unbuffer builtin command busybox shx cross-env rtk chronic", NULL, "" },
	{ "exec", NULL, "-a" },
	{ "time", NULL, "-f -o" },
	{ "strace ltrace valgrind xvfb-run", NULL, "-e -o -p -s -n" },
	{ "taskset chroot", NULL, "", 1 },
	{ "flock", NULL, "-w -E -c", 1, .shell = "-c" },
	{ "watch", NULL, "-n --interval", .joins = true },
	{ "su runuser", NULL, "-c -s -u -g --command", .shell = "-c --command", .needs_dashes = true },
	{ "script nix-shell", NULL, "-c --run --command", .shell = "-c --run --command",
	  .needs_dashes = true },
	{ "npx bunx pnpx", NULL, "-p -c --package --call", .shell = "-c --call" },
	{ "npm", "exec x", "-c -w --package --call --prefix --workspace", .dir = "--prefix",
	  .shell = "-c --call" },
	{ "pnpm", "exec dlx", PNPM_OPTIONS, .dir = "-C --dir" },
	{ "yarn", "exec dlx", "-p --cwd", .dir = "--cwd" },
	{ "bun", "x", "-p --cwd", .dir = "--cwd" },
	{ "uv", "run", UV_OPTIONS, .dir = "--directory" },
	{ "uvx", NULL, UV_OPTIONS },
	{ "poetry pipenv pdm hatch pipx rye pixi", "run", "-C --directory --spec", .dir = "-C --directory" },
	{ "conda mamba micromamba", "run", "-n -p --name --prefix" },
	{ "bundle composer rbenv pyenv asdf", "exec", "" },
	{ "direnv", "exec", "", 1 },
	{ "railway", "run", "-s -e --service --environment" },
	{ "mise aws-vault op doppler infisical dotenvx devbox", "exec x run", "", .needs_dashes = true },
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

static void take_assignments(struct machine *machine, struct run *run, struct strings *words)
{
	struct strings env = { 0 };
	strings_add_all(machine->arena, &env, &run->env);
	for (; words->len && (is_assignment(words->items[0]) || same(words->items[0], "--"));
	     *words = words_after(*words, 1))
		if (is_assignment(words->items[0]))
			strings_add(machine->arena, &env, words->items[0]);
	run->env = env;
}

static void apply_options(struct machine *machine, struct run *run, const struct wrapper *wrapper,
			  const struct arguments *arguments)
{
	const char *dir = arguments_value(arguments, wrapper->dir),
		   *line = arguments_value(arguments, wrapper->shell);
	if (dir)
		run->place = place_enter(machine, run->place, dir);
	if (line) {
		run->effect->kind = EFFECT_WRAP;
		evaluate_in_child(machine, run, line, (struct strings){ 0 });
	}
}

static bool has_verb(const struct wrapper *wrapper, struct strings operands)
{
	return !wrapper->verbs || (operands.len && names_have(wrapper->verbs, str_of(operands.items[0])));
}

static bool unwrap(struct machine *machine, struct run *run, const struct wrapper *wrapper)
{
	struct arena *arena = machine->arena;
	struct arguments arguments = arguments_scan_leading(arena, run->args, wrapper->valued);
	if (!has_verb(wrapper, arguments.operands))
		return false;
	if (same(run->program, "command") && arguments_have(&arguments, "-v -V"))
		return true;
	apply_options(machine, run, wrapper, &arguments);
	/* Options may also follow its verb or its own operands, as in `su user -c LINE`. */
	for (size_t own = (wrapper->verbs != NULL) + wrapper->skips; own > 0; own--) {
		arguments =
			arguments_scan_leading(arena, words_after(arguments.operands, 1), wrapper->valued);
		apply_options(machine, run, wrapper, &arguments);
	}
	struct strings words = arguments.operands;
	if (wrapper->needs_dashes) {
		struct arguments later = arguments_scan(arena, words, wrapper->valued);
		if (!strings_have(&run->args, "--"))
			apply_options(machine, run, wrapper, &later);
		words = after_dashes(run->args);
	}
	take_assignments(machine, run, &words);
	if (wrapper->joins && words.len)
		evaluate_in_child(machine, run, strings_join(arena, &words, " "), (struct strings){ 0 });
	else
		run_inner(machine, run, words);
	return true;
}

/* `yarn prisma ...` runs the installed program when there is no script or subcommand of that name. */
static bool unwrap_package_manager(struct machine *machine, struct run *run)
{
	static const char own[] =
		"add audit bin build cache config create dedupe deploy dev env exec help import info init install i "
		"link list ls npm outdated pack patch pm prune publish rebuild remove rm run set start store test "
		"uninstall unlink up update upgrade version why workspace workspaces";
	struct strings words =
		arguments_scan_leading(machine->arena, run->args, PNPM_OPTIONS " --cwd").operands;
	if (words.len > 2 && same(words.items[0], "workspace"))
		words = words_after(words, 2);
	words = words_after(words, words.len && same(words.items[0], "run"));
	if (!words.len || names_have(own, str_of(words.items[0])))
		return false;
	run_perhaps(machine, run, words);
	return true;
}

bool run_wrapper(struct machine *machine, struct run *run)
{
	struct str program = str_of(run->program);
	for (size_t i = 0; i < COUNT_OF(wrappers); i++)
		if (names_have(wrappers[i].programs, program) && unwrap(machine, run, &wrappers[i]))
			return true;
	bool has_inline_code = same(run->program, "bun") &&
			       (strings_have(&run->args, "-e") || strings_have(&run->args, "--eval"));
	return names_have("pnpm yarn bun", program) && !has_inline_code &&
	       unwrap_package_manager(machine, run);
}

struct strings wrapper_inner(struct arena *arena, struct strings words)
{
	struct str program = str_of(words.items[0]);
	for (const struct wrapper *wrapper = wrappers; wrapper < wrappers + COUNT_OF(wrappers); wrapper++) {
		if (!str_among(program, wrapper->programs))
			continue;
		struct arguments arguments =
			arguments_scan_leading(arena, words_after(words, 1), wrapper->valued);
		if (!has_verb(wrapper, arguments.operands) ||
		    (str_is(program, "command") && arguments_have(&arguments, "-v -V")))
			continue;
		struct strings inner = arguments.operands;
		for (size_t own = (wrapper->verbs != NULL) + wrapper->skips; own > 0; own--)
			inner = arguments_scan_leading(arena, words_after(inner, 1), wrapper->valued)
					.operands;
		if (wrapper->needs_dashes)
			inner = after_dashes(words);
		while (inner.len && is_assignment(inner.items[0]))
			inner = words_after(inner, 1);
		return inner.len ? inner : words;
	}
	return words;
}
