/* Programs that delete, write or change the files that they are given. */
#include "base/glob.h"
#include "base/path.h"
#include "shell/machine.h"

static void add_each(struct machine *machine, struct run *run, struct strings files, struct effect like)
{
	vec_each(file, &files)
		effect_add_for(machine, run, *file, like);
}

/* A file that a command means to make afresh. If one is in its place, a copy will do. */
static void add_product(struct machine *machine, struct run *run, const char *file)
{
	if (!value_is_plain(file))
		return;
	effect_add_for(machine, run, file, (struct effect){ EFFECT_EDIT });
	effect_add_for(machine, run, file, (struct effect){ EFFECT_OVERWRITE, .settled = true });
}

static void handle_rm(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "");
	bool recursive = arguments_have(&arguments, "-r -R --recursive");
	if (!arguments_have(&arguments, "--help --version"))
		add_each(machine, run, arguments.operands,
			 (struct effect){ EFFECT_DELETE, .recursive = recursive });
	run->outcome.output = NULL;
}

/* These expand wildcards themselves, quoted or not. */
static void handle_rimraf(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "");
	if (arguments_have(&arguments, "-h --help --dry-run"))
		return;
	vec_each(operand, &arguments.operands)
		effect_add_for(machine, run, value_with_wildcards(machine, *operand),
			       (struct effect){ EFFECT_DELETE, .recursive = true });
}

static void handle_shred(struct machine *machine, struct run *run)
{
	add_each(machine, run,
		 arguments_scan(machine->arena, run->args, "-n -s --iterations --size").operands,
		 (struct effect){ EFFECT_DELETE, .through_link = true });
}

static void handle_truncate(struct machine *machine, struct run *run)
{
	add_each(machine, run, arguments_scan(machine->arena, run->args, "-s --size -r --reference").operands,
		 (struct effect){ EFFECT_DELETE, .through_link = true });
}

static void handle_touch(struct machine *machine, struct run *run)
{
	add_each(machine, run,
		 arguments_scan(machine->arena, run->args, "-d -t -r --date --reference").operands,
		 (struct effect){ EFFECT_EDIT });
}

static void handle_mkdir(struct machine *machine, struct run *run)
{
	struct strings dirs = arguments_scan(machine->arena, run->args, "-m --mode").operands;
	vec_each(dir, &dirs)
		remember_dir(machine, run->place, *dir);
	run->outcome.output = NULL;
}

static void handle_chmod(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "");
	bool mode_looks_like_option = arguments_have(&arguments, "-r -w -x --reference");
	add_each(machine, run, words_after(arguments.operands, !mode_looks_like_option),
		 (struct effect){ EFFECT_CHMOD });
}

static void handle_tee(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "");
	bool appends = arguments_have(&arguments, "-a --append");
	add_each(machine, run, arguments.operands,
		 (struct effect){ appends ? EFFECT_EDIT : EFFECT_OVERWRITE });
	vec_each(file, &arguments.operands)
		remember_text(machine, run->place, *file, run->input && !appends ? run->input->text : NULL);
	if (run->input)
		run->outcome.output = run->input;
}

static void handle_dd(struct machine *machine, struct run *run)
{
	vec_each(arg, &run->args) {
		struct str file = str_of(*arg);
		if (str_skip(&file, "of="))
			effect_add_for(machine, run, file.ptr, (struct effect){ EFFECT_OVERWRITE });
	}
}

static void handle_sed(struct machine *machine, struct run *run)
{
	struct arguments arguments =
		arguments_scan(machine->arena, run->args, "-e -f -l --expression --file");
	if (!arguments_have(&arguments, "-i -I --in-place"))
		return;
	/* macOS takes the backup suffix, usually empty, as a word of its own. */
	struct strings words =
		words_after(arguments.operands, arguments.operands.len && !arguments.operands.items[0][0]);
	bool has_script = arguments_have(&arguments, "-e -f --expression --file");
	add_each(machine, run, words_after(words, !has_script), (struct effect){ EFFECT_EDIT });
}

static void handle_awk(struct machine *machine, struct run *run)
{
	struct arguments arguments =
		arguments_scan(machine->arena, run->args, "-e -f -i -v -F --file --include --source");
	bool has_script = arguments_have(&arguments, "-e -f --file --source");
	if (same(arguments_value(&arguments, "-i --include"), "inplace"))
		add_each(machine, run, words_after(arguments.operands, !has_script),
			 (struct effect){ EFFECT_EDIT });
}

static void handle_yq(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-f -I -o -p -s");
	if (arguments_have(&arguments, "-i --inplace --in-place"))
		add_each(machine, run, words_after(arguments.operands, arguments.operands.len > 1),
			 (struct effect){ EFFECT_EDIT });
}

static void handle_sd(struct machine *machine, struct run *run)
{
	struct arguments arguments =
		arguments_scan(machine->arena, run->args, "-f -n --flags --max-replacements");
	if (!arguments_have(&arguments, "-p --preview"))
		add_each(machine, run, words_after(arguments.operands, 2), (struct effect){ EFFECT_EDIT });
}

static void handle_download(struct machine *machine, struct run *run)
{
	bool is_curl = same(run->program, "curl");
	struct arguments arguments = arguments_scan(
		machine->arena, run->args,
		is_curl ? "-o --output -A -b -c -C -d -D -e -E -F -H -K -m -r -T -u -U -w -x -X -z"
			: "-O --output-document -o -P");
	struct strings files = arguments_values(machine->arena, &arguments,
						is_curl ? "-o --output" : "-O --output-document");
	vec_each(file, &files)
		if (!same(*file, "-"))
			effect_add_for(machine, run, *file, (struct effect){ EFFECT_OVERWRITE });
	if (is_curl && arguments_have(&arguments, "-O --remote-name"))
		vec_each(url, &arguments.operands)
			add_product(machine, run, path_name(*url));
}

static void handle_editor(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-c -u --cmd");
	if (!arguments_have(&arguments, "-R"))
		add_each(machine, run, arguments.operands, (struct effect){ EFFECT_EDIT });
}

static void handle_formatter(struct machine *machine, struct run *run)
{
	struct arguments arguments =
		arguments_scan(machine->arena, run->args,
			       "-c --config --config-path --ignore-path --ignore-pattern --exclude --style");
	bool writes_by_default = str_among(str_of(run->program), "black isort rustfmt") ||
				 (same(run->program, "ruff") && strings_have(&arguments.operands, "format"));
	if (arguments_have(&arguments, "--write --fix -w -i -a -A --autocorrect") ||
	    (writes_by_default && !arguments_have(&arguments, "--check --check-only --diff")))
		add_each(machine, run, arguments.operands, (struct effect){ EFFECT_EDIT });
}

/* When the archive's name is forgotten, the first file to pack takes its place. */
static void add_new_archive(struct machine *machine, struct run *run, const struct arguments *arguments,
			    bool old_style)
{
	const char *letters = old_style ? run->args.items[0] : "";
	const char *archive = strchr(letters, 'f') && run->args.len > 1
				      ? run->args.items[1]
				      : arguments_value(arguments, "-f --file");
	bool creates = strchr(letters, 'c') || arguments_have(arguments, "-c --create");
	if (creates && archive && !same(archive, "-") &&
	    !glob_match("*.{tar,tar.*,tgz,tbz*,txz,tzst}", path_name(archive)))
		add_product(machine, run, archive);
}

static void handle_zip(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-x -i -b -P");
	if (arguments_have(&arguments, "-m --move"))
		add_each(machine, run, words_after(arguments.operands, 1),
			 (struct effect){ EFFECT_DELETE, .recursive = arguments_have(&arguments, "-r") });
}

/* What an archive holds is not known, but the folder that it is unpacked into is. */
static void handle_archiver(struct machine *machine, struct run *run)
{
	bool is_tar = same(run->program, "tar");
	struct arguments arguments = arguments_scan(
		machine->arena, run->args, is_tar ? "-f -C -T --file --directory --exclude" : "-d -x");
	bool old_style = is_tar && run->args.len && run->args.items[0][0] != '-';
	bool unpacks = is_tar ? arguments_have(&arguments, "-x --extract --get") ||
					(old_style && strchr(run->args.items[0], 'x'))
			      : !arguments_have(&arguments, "-l -t -p");
	const char *dir = arguments_value(&arguments, is_tar ? "-C --directory" : "-d");
	if (unpacks && dir)
		effect_add_for(machine, run, dir, (struct effect){ EFFECT_EDIT });
	if (is_tar)
		add_new_archive(machine, run, &arguments, old_style);
	if (arguments_have(&arguments, "--remove-files"))
		add_each(machine, run, words_after(arguments.operands, old_style ? 2 : 0),
			 (struct effect){ EFFECT_DELETE, .recursive = true });
}

static void handle_compressor(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-S -T");
	if (!arguments_have(&arguments, "-c -k -l -t --stdout --to-stdout --keep --list --test"))
		add_each(machine, run, arguments.operands, (struct effect){ EFFECT_MOVE });
}

static void handle_cmake(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, "-E");
	if (str_among(str_of(arguments_value(&arguments, "-E")), "rm remove remove_directory"))
		add_each(machine, run, arguments.operands,
			 (struct effect){ EFFECT_DELETE, .recursive = true });
}

void handle_patch(struct machine *machine, struct run *run)
{
	if (strings_have(&run->args, "--dry-run") || strings_have(&run->args, "--check"))
		return;
	const char *text = run->input ? run->input->text : NULL;
	for (size_t i = 0; !text && i < run->args.len; i++)
		text = recall_text(machine, run->place, run->args.items[i]);
	struct str rest = str_of(text);
	for (struct str line, path; str_next_line(&rest, &line);) {
		bool deletes = str_skip(&line, "*** Delete File: ");
		if (!deletes && !str_skip(&line, "*** Update File: ") && !str_skip(&line, "*** Add File: ") &&
		    !str_skip(&line, "*** Move to: ") && !str_skip(&line, "+++ b/") &&
		    !str_skip(&line, "--- a/"))
			continue;
		str_cut(line, "\t", &path, NULL);
		effect_add_for(machine, run, str_dup(machine->arena, path),
			       (struct effect){ deletes ? EFFECT_DELETE : EFFECT_EDIT });
	}
}

const struct handler file_handlers[] = {
	{ "rm grm unlink", handle_rm },
	{ "rimraf del-cli trash trash-put", handle_rimraf },
	{ "shred srm", handle_shred },
	{ "truncate", handle_truncate },
	{ "touch", handle_touch },
	{ "mkdir", handle_mkdir },
	{ "chmod chown chgrp", handle_chmod },
	{ "tee sponge", handle_tee },
	{ "dd", handle_dd },
	{ "sed gsed", handle_sed },
	{ "awk gawk", handle_awk },
	{ "yq", handle_yq },
	{ "sd", handle_sd },
	{ "ed ex vi vim nvim nano emacs dos2unix unix2dos", handle_editor },
	{ "prettier eslint biome stylelint black isort ruff gofmt goimports rustfmt rubocop clang-format",
	  handle_formatter },
	{ "tar unzip", handle_archiver },
	{ "zip", handle_zip },
	{ "gzip bzip2 xz", handle_compressor },
	{ "cmake", handle_cmake },
	{ "curl wget", handle_download },
	{ "patch apply_patch", handle_patch },
	{ 0 },
};
