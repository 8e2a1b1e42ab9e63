/* What git's commands do to the work tree. What they do to history and remotes is the rulebook's concern. */
#include "base/file.h"
#include "base/path.h"
#include "core/repo.h"
#include "shell/machine.h"

struct git {
	struct machine *machine;
	struct run *run; /* at the folder that -C names */
	struct arguments arguments;
};

/* The repository that git runs in; NULL if that is not known for sure. */
static const struct repo *repo_of(const struct git *git)
{
	const char *dir =
		git->machine->site.remote ? NULL : target_single(git->machine, git->run->place, ".");
	return dir ? repo_find(git->machine->arena, dir) : NULL;
}

/* The top of the work tree for each folder that could be current. */
static void add_for_whole_tree(const struct git *git, struct effect like)
{
	struct machine *machine = git->machine;
	struct targets dirs = targets_of(machine, git->run->place, ".");
	vec_each(dir, &dirs) {
		bool visible = dir->reach <= REACH_MATCHED && !machine->site.remote && file_is_dir(dir->path);
		const struct repo *repo = visible ? repo_find(machine->arena, dir->path) : NULL;
		like.name = like.name ? like.name : "the current folder";
		effect_add_at(machine, git->run, repo ? (struct target){ repo->root, REACH_MATCHED } : *dir,
			      like);
	}
}

/* Whether `path` is the top of the work tree that git runs in, as "." often is. */
static bool is_own_top(const struct git *git, const char *path)
{
	struct arena *arena = git->machine->arena;
	struct targets dirs = targets_of(git->machine, git->run->place, ".");
	vec_each(dir, &dirs)
		if (dir->path && path_inside(path_normalize(arena, path), path_normalize(arena, dir->path)))
			return file_exists(path_join(arena, path, ".git"));
	return false;
}

static void add_for_pathspec(const struct git *git, const char *pathspec, struct effect like)
{
	struct machine *machine = git->machine;
	bool vague = pathspec[0] == ':';
	struct targets targets =
		vague ? (struct targets){ 0 } : targets_of(machine, git->run->place, pathspec);
	vec_each(target, &targets) {
		struct effect effect = like;
		const char *wildcard = target->path ? strpbrk(target->path, "*?[") : NULL;
		vague |= target->reach > REACH_MATCHED;
		if (target->reach > REACH_MATCHED)
			continue;
		/* git matches what the shell did not, and its star crosses folders. */
		if (wildcard && !file_exists(target->path)) {
			effect.pattern = path_normalize(machine->arena, target->path);
			target->path = path_parent(
				machine->arena,
				str_dup(machine->arena,
					(struct str){ target->path, (size_t)(wildcard - target->path) }));
			target->reach = REACH_MATCHED;
		}
		if (is_own_top(git, target->path))
			target->reach = REACH_MATCHED;
		target->pattern = NULL;
		effect_add_at(machine, git->run, *target, effect);
	}
	if (vague && like.kind != EFFECT_MOVE && like.kind != EFFECT_EDIT)
		add_for_whole_tree(git, like);
}

static bool is_exclusion(const char *pathspec)
{
	return pathspec[0] == ':' &&
	       (pathspec[1] == '!' || pathspec[1] == '^' || strstr(pathspec, "exclude"));
}

static void add_for_pathspecs(const struct git *git, struct strings pathspecs, struct effect like)
{
	bool only_excludes = pathspecs.len;
	vec_each(pathspec, &pathspecs) {
		only_excludes &= is_exclusion(*pathspec);
		if (!is_exclusion(*pathspec))
			add_for_pathspec(git, *pathspec, like);
	}
	/* With nothing to exclude them from, git takes everything else. */
	if (only_excludes)
		add_for_pathspec(git, ":/", like);
	if (arguments_have(&git->arguments, "--pathspec-from-file"))
		add_for_whole_tree(git, like);
}

static struct effect discard_for(const struct git *git, const char *revision)
{
	bool is_other = revision && value_is_plain(revision) && (revision[0] != '-' || !revision[1]) &&
			!str_among(str_of(revision), "HEAD @");
	return (struct effect){ EFFECT_DISCARD, .revision = is_other ? revision : NULL,
				.into_repositories =
					arguments_have(&git->arguments, "--recurse-submodules") };
}

static const char *first_operand(const struct git *git)
{
	return git->arguments.operands.len ? git->arguments.operands.items[0] : NULL;
}

static void discard_whole_tree(const struct git *git)
{
	add_for_whole_tree(git, discard_for(git, first_operand(git)));
}

/* For commands that are everyday work, and yet take edits with them. */
static void copy_changed_files(const struct git *git)
{
	add_for_whole_tree(git, (struct effect){ EFFECT_DISCARD, .settled = true });
}

static void restore_from(const struct git *git, const char *source, struct strings pathspecs)
{
	struct effect like = discard_for(git, source);
	like.from_index = !source && !arguments_have(&git->arguments, "-S --staged");
	add_for_pathspecs(git, pathspecs, like);
	if (source && !str_among(str_of(source), "HEAD @"))
		add_for_pathspecs(git, pathspecs, (struct effect){ EFFECT_EDIT });
}

static void set_work(const struct git *git, enum work_state work, bool even_on_failure)
{
	git->run->outcome.ok.work = work;
	if (even_on_failure)
		git->run->outcome.failed.work = work;
}

static void git_reset(const struct git *git)
{
	if (arguments_have(&git->arguments, "--hard"))
		discard_whole_tree(git);
	else if (arguments_have(&git->arguments, "--merge"))
		copy_changed_files(git);
	else if (!arguments_have(&git->arguments, "--soft"))
		git->machine->unstaged = true;
}

/* Giving up on a merge or its like throws away the conflicts that have been resolved so far. */
static void git_sequence(const struct git *git)
{
	if (arguments_have(&git->arguments, "--abort --skip"))
		copy_changed_files(git);
}

static bool names_a_branch(const struct git *git, const char *word)
{
	struct arena *arena = git->machine->arena;
	const struct repo *repo = strstr(word, "..") ? NULL : repo_of(git);
	struct str packed;
	return repo && (file_is_regular(str_format(arena, "%s/refs/heads/%s", repo->common_dir, word)) ||
			(file_read(arena, path_join(arena, repo->common_dir, "packed-refs"), 16 * MB, &packed,
				   NULL) &&
			 str_contains(packed, str_format(arena, " refs/heads/%s\n", word))));
}

/* Where a branch and a file share a name, git takes the branch. */
static bool names_a_file(const struct git *git, const char *word)
{
	const char *path = target_single(git->machine, git->run->place, word);
	return path ? (file_exists(path) && !names_a_branch(git, word)) || strchr(word, '*') || word[0] == ':'
		    : value_is_known(word) && !str_among(str_of(word), "main master") && strpbrk(word, "./*");
}

static void git_checkout(const struct git *git)
{
	const struct arguments *arguments = &git->arguments;
	struct strings operands = arguments->operands;
	bool branches = arguments_have(arguments, "-b -B --orphan -d --detach -t --track");
	size_t revisions = arguments->before_dashes != SIZE_MAX ? arguments->before_dashes
			   : branches || (operands.len && !names_a_file(git, operands.items[0])) ? 1
												 : 0;
	struct strings pathspecs = words_after(operands, revisions);
	bool may_be_file = operands.len && !value_is_known(operands.items[0]);
	if (pathspecs.len || arguments_have(arguments, "--pathspec-from-file"))
		restore_from(git, revisions ? first_operand(git) : NULL, pathspecs);
	else if (arguments_have(arguments, "-f --force"))
		discard_whole_tree(git);
	else if (arguments_have(arguments, "-p --patch") || (may_be_file && !branches))
		copy_changed_files(git);
}

static void git_switch(const struct git *git)
{
	if (arguments_have(&git->arguments, "-f --force --discard-changes"))
		discard_whole_tree(git);
}

static void git_restore(const struct git *git)
{
	const struct arguments *arguments = &git->arguments;
	if (arguments_have(arguments, "-S --staged") && !arguments_have(arguments, "-W --worktree"))
		git->machine->unstaged = true;
	else if (arguments_have(arguments, "-p --patch") && !arguments->operands.len)
		copy_changed_files(git);
	else
		restore_from(git, arguments_value(arguments, "-s --source"), arguments->operands);
}

static void git_plumbing(const struct git *git)
{
	const struct arguments *arguments = &git->arguments;
	git->machine->unstaged = true;
	if ((arguments_have(arguments, "-u") && arguments_have(arguments, "--reset")) ||
	    (arguments_have(arguments, "-f --force") && !arguments_have(arguments, "--prefix")))
		discard_whole_tree(git);
}

/* As patterns of what is spared: with -X, `-e` names more to delete, and `-e '!PATTERN'` less. */
static struct strings negated(struct arena *arena, struct strings spared, struct strings patterns)
{
	vec_each(pattern, &patterns)
		strings_add(arena, &spared,
			    **pattern == '!' ? *pattern + 1 : str_format(arena, "!%s", *pattern));
	return spared;
}

static void git_clean(const struct git *git)
{
	const struct arguments *arguments = &git->arguments;
	struct arena *arena = git->machine->arena;
	if (arguments_have(arguments, "-n --dry-run"))
		return;
	size_t forces = 0;
	vec_each(option, &arguments->options)
		forces += str_among(option->name, "-f --force");
	struct strings patterns = arguments_values(arena, arguments, "-e --exclude");
	struct strings pathspecs =
		arguments->operands.len ? arguments->operands : strings_of(arena, WORDS("."));
	vec_each(pattern, &patterns)
		*pattern = value_display(git->machine, *pattern);
	bool only_ignored = arguments_have(arguments, "-X");
	struct effect like = {
		EFFECT_CLEAN,
		.untracked = !only_ignored,
		.ignored = arguments_have(arguments, "-x -X"),
		.recursive = arguments_have(arguments, "-d") || arguments->operands.len,
		.into_repositories = forces > 1,
		.spared = only_ignored ? negated(arena, (struct strings){ 0 }, patterns) : patterns,
	};
	add_for_pathspecs(git, pathspecs, like);
	if (!only_ignored || !patterns.len)
		return;
	like.untracked = true;
	like.ignored = false;
	like.spared = negated(arena, strings_of(arena, WORDS("*")), patterns);
	add_for_pathspecs(git, pathspecs, like);
}

/* Unless forced, git itself refuses to remove a file that it could not give back. */
static void git_rm(const struct git *git)
{
	git->machine->unstaged |= arguments_have(&git->arguments, "--cached");
	if (arguments_have(&git->arguments, "-n --dry-run --cached"))
		return;
	add_for_pathspecs(git, git->arguments.operands, (struct effect){ EFFECT_MOVE, .recursive = true });
	if (arguments_have(&git->arguments, "-f --force"))
		add_for_pathspecs(git, git->arguments.operands,
				  (struct effect){ EFFECT_DISCARD, .into_repositories = true });
}

static void git_mv(const struct git *git)
{
	if (!arguments_have(&git->arguments, "-n --dry-run"))
		handle_move(git->machine, git->run);
}

static void git_apply(const struct git *git)
{
	handle_patch(git->machine, git->run);
	if (arguments_have(&git->arguments, "-R --reverse") &&
	    !arguments_have(&git->arguments, "--check --cached"))
		copy_changed_files(git);
}

static void drop_branch(const struct git *git, const char *name, bool may_be_new)
{
	add_for_whole_tree(
		git, (struct effect){ EFFECT_DROP_BRANCH, .name = value_display(git->machine, name),
				      .unsure = may_be_new || !value_is_plain(name) || strstr(name, "@{") });
}

static void git_branch(const struct git *git)
{
	const struct arguments *arguments = &git->arguments;
	struct strings names = arguments->operands;
	bool forced = arguments_have(arguments, "-D -M -C -f --force");
	bool renames = arguments_have(arguments, "-m -M -c -C --move --copy");
	if (forced && arguments_have(arguments, "-d -D --delete") &&
	    !arguments_have(arguments, "-r --remotes"))
		vec_each(name, &names)
			drop_branch(git, *name, git->machine->moved_branches);
	/* The branch that had the new name goes, with its reflog. */
	if (forced && renames && names.len == 2 && value_is_plain(names.items[1]) &&
	    !same(names.items[0], names.items[1]))
		drop_branch(git, names.items[1], false);
	git->machine->moved_branches |= renames;
}

/* The last parts of a worktree's path name it too. */
static const char *worktree_named(const struct git *git, const char *name)
{
	struct arena *arena = git->machine->arena;
	const struct repo *repo = repo_of(git);
	struct strings roots = repo ? repo_worktrees(arena, repo) : (struct strings){ 0 }, found = { 0 };
	vec_each(root, &roots)
		if (str_ends(str_of(*root), str_format(arena, "/%s", name)))
			strings_add(arena, &found, *root);
	return found.len == 1 ? found.items[0] : name;
}

static void git_worktree(const struct git *git)
{
	struct strings operands = git->arguments.operands;
	/* Unless forced, git keeps a worktree that holds work, but ignored files do not count. */
	if (operands.len > 1 && same(operands.items[0], "remove"))
		effect_add_for(git->machine, git->run, worktree_named(git, operands.items[1]),
			       (struct effect){ EFFECT_DROP_WORKTREE,
						.settled = !arguments_have(&git->arguments, "-f --force") });
	if (operands.len > 1 && same(operands.items[0], "add"))
		remember_dir(git->machine, git->run->place, operands.items[1]);
}

static void git_stash(const struct git *git)
{
	struct strings operands = git->arguments.operands;
	struct str verb = str_of(operands.len ? operands.items[0] : "push");
	if (str_among(verb, "pop apply branch"))
		set_work(git, WORK_RESTORED, true);
	else if ((str_is(verb, "save") || (str_is(verb, "push") && operands.len <= 1)) &&
		 !arguments_have(&git->arguments, "-k -p -S --keep-index --patch --staged"))
		set_work(git,
			 arguments_have(&git->arguments, "-u -a --include-untracked --all") ? WORK_ALL_SAVED
											    : WORK_SAVED,
			 true);
}

static void git_add(const struct git *git)
{
	git->machine->added = true;
	if (git->run->place.work != WORK_AS_IS)
		return;
	if (arguments_have(&git->arguments, "-u --update"))
		set_work(git, WORK_STAGED, true);
	else if (arguments_have(&git->arguments, "-A --all") || strings_have(&git->arguments.operands, "."))
		set_work(git, WORK_ALL_STAGED, true);
}

static void git_commit(const struct git *git)
{
	enum work_state work = git->run->place.work;
	git->machine->moved_branches = true;
	if (work == WORK_ALL_STAGED)
		set_work(git, WORK_ALL_SAVED, false);
	else if (work == WORK_STAGED || arguments_have(&git->arguments, "-a --all"))
		set_work(git, WORK_SAVED, false);
}

static void git_init(const struct git *git)
{
	struct strings operands = git->arguments.operands;
	if (operands.len)
		remember_dir(git->machine, git->run->place, operands.items[operands.len - 1]);
}

static void git_rev_parse(const struct git *git)
{
	bool wants_top = arguments_have(&git->arguments, "--show-toplevel");
	bool wants_folder = wants_top || arguments_have(&git->arguments, "--git-dir --git-common-dir");
	const struct repo *repo = wants_folder ? repo_of(git) : NULL;
	if (repo)
		git->run->output->text =
			str_format(git->machine->arena, "%s\n", wants_top ? repo->root : repo->common_dir);
}

static void git_submodule(const struct git *git)
{
	struct strings words = arguments_scan_leading(git->machine->arena, git->run->args, "").operands;
	if (!words.len || !same(words.items[0], "foreach"))
		return;
	words = arguments_scan_leading(git->machine->arena, words_after(words, 1), "").operands;
	git->run->place = place_enter(git->machine, git->run->place,
				      value_hole(git->machine, str_of("each submodule"), NULL));
	evaluate_in_child(git->machine, git->run, strings_join(git->machine->arena, &words, " "),
			  (struct strings){ 0 });
}

static void git_rebase(const struct git *git)
{
	git_sequence(git);
	struct strings lines = arguments_values(git->machine->arena, &git->arguments, "-x --exec");
	vec_each(line, &lines)
		evaluate_in_child(git->machine, git->run, *line, (struct strings){ 0 });
}

static const struct subcommand {
	const char *names;
	void (*handle)(const struct git *git);
	const char *valued;
} subcommands[] = {
	{ "reset", git_reset, "--pathspec-from-file" },
	{ "checkout", git_checkout, "-b -B --orphan --conflict --pathspec-from-file" },
	{ "switch", git_switch, "-c -C --create --force-create --orphan --conflict" },
	{ "restore", git_restore, "-s --source --conflict --pathspec-from-file" },
	{ "read-tree checkout-index", git_plumbing, "" },
	{ "clean", git_clean, "-e --exclude" },
	{ "rm", git_rm, "--pathspec-from-file" },
	{ "mv", git_mv, "" },
	{ "apply", git_apply, "" },
	{ "branch", git_branch, "" },
	{ "worktree", git_worktree, "-b -B --reason" },
	{ "stash", git_stash, "-m --message" },
	{ "add stage", git_add, "" },
	{ "commit", git_commit, "-m -F -C -c -t --message --file" },
	{ "init clone", git_init,
	  "-b -c -j -o --branch --config --depth --filter --initial-branch --origin" },
	{ "rev-parse", git_rev_parse, "" },
	{ "submodule", git_submodule, "" },
	{ "merge cherry-pick revert", git_sequence, "-m -F -X" },
	{ "am", git_sequence, "" },
	{ "rebase", git_rebase, "-x -s -X --exec" },
};

static void handle_git(struct machine *machine, struct run *run)
{
	struct arguments global =
		arguments_scan_leading(machine->arena, run->args,
				       "-C -c --git-dir --work-tree --namespace --config-env --attr-source");
	const struct subcommand *subcommand = subcommands;
	while (subcommand < subcommands + COUNT_OF(subcommands) && global.operands.len &&
	       !str_among(str_of(global.operands.items[0]), subcommand->names))
		subcommand++;
	if (!global.operands.len || subcommand == subcommands + COUNT_OF(subcommands))
		return;

	struct run inner = *run;
	struct strings dirs = arguments_values(machine->arena, &global, "-C --work-tree");
	vec_each(dir, &dirs)
		inner.place = place_enter(machine, inner.place, *dir);
	inner.args = words_after(global.operands, 1);
	struct git git = { machine, &inner, arguments_scan(machine->arena, inner.args, subcommand->valued) };
	if (arguments_have(&git.arguments, "-h --help"))
		return;
	subcommand->handle(&git);
	if (!dirs.len)
		run->outcome = inner.outcome;
	else if (inner.outcome.ok.work == WORK_RESTORED)
		run->outcome.ok.work = run->outcome.failed.work = WORK_RESTORED;
}

/* A forced `gh pr checkout` ends in `git reset --hard`. */
static void handle_gh(struct machine *machine, struct run *run)
{
	struct git git = { machine, run, arguments_scan(machine->arena, run->args, "-b -R --branch --repo") };
	struct strings words = git.arguments.operands;
	words = words_after(words, same(first_operand(&git), "pr"));
	if (words.len && str_among(str_of(words.items[0]), "checkout co") &&
	    arguments_have(&git.arguments, "-f --force") && !arguments_have(&git.arguments, "-h --help"))
		add_for_whole_tree(&git, (struct effect){ EFFECT_DISCARD });
}

const struct handler git_handlers[] = {
	{ "git", handle_git },
	{ "gh", handle_gh },
	{ 0 },
};
