/* Programs that copy or move files, and so may overwrite or delete others. */
#include <sys/stat.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "shell/machine.h"

#define MAX_MOVES 256

struct copy {
	struct machine *machine;
	struct run *run;
	bool keeps_existing, deletes_extra;
	struct strings spared;
};

/* Only what is already at the destination can be lost, so the walk goes no further than that. */
static void copy_over(const struct copy *copy, const char *from, struct target to, const char *relative)
{
	struct machine *machine = copy->machine;
	struct arena *arena = machine->arena;
	if (!machine_step(machine, 0) || (relative[0] && glob_list_covers(&copy->spared, relative)))
		return;
	if (machine->site.remote || to.reach > REACH_MATCHED || !file_is_dir(to.path)) {
		if (!copy->keeps_existing || !to.path || !file_exists(to.path))
			effect_add_at(machine, copy->run, to, (struct effect){ EFFECT_OVERWRITE });
		if (copy->deletes_extra && !relative[0] && to.path && !file_exists(to.path))
			effect_add_at(machine, copy->run,
				      (struct target){ path_join(arena, to.path, "*"), REACH_MATCHED },
				      (struct effect){ EFFECT_DELETE, .recursive = true });
		return;
	}
	struct strings given = from ? dir_list(arena, from) : (struct strings){ 0 };
	struct strings present = copy->deletes_extra ? dir_list(arena, to.path) : (struct strings){ 0 };
	vec_each(name, &present)
		if (!strings_have_sorted(&given, *name) &&
		    !glob_list_covers(&copy->spared, path_join(arena, relative[0] ? relative : ".", *name)))
			effect_add_at(machine, copy->run,
				      (struct target){ path_join(arena, to.path, *name), REACH_MATCHED },
				      (struct effect){ EFFECT_DELETE, .recursive = true });
	vec_each(name, &given) {
		const char *child = path_join(arena, from, *name);
		copy_over(copy, file_is_real_dir(child) ? child : NULL,
			  (struct target){ path_join(arena, to.path, *name), REACH_MATCHED },
			  path_join(arena, relative[0] ? relative : ".", *name));
	}
}

/* Where `source` ends up: inside the destination if that is a folder, else at the destination itself. */
static struct target landing(struct machine *machine, struct target source, struct target destination,
			     bool into)
{
	bool is_dir = destination.path &&
		      (into || str_ends(str_of(destination.path), "/") || file_is_dir(destination.path) ||
		       strings_have(&machine->made_dirs, destination.path));
	if (!is_dir || destination.reach > REACH_MATCHED ||
	    (source.path && str_ends(str_of(source.path), "/.")))
		return destination;
	if (source.reach > REACH_MATCHED)
		return (struct target){ path_join(machine->arena, destination.path, ""), REACH_BELOW };
	destination.path = path_join(machine->arena, destination.path,
				     path_name(path_normalize(machine->arena, source.path)));
	return destination;
}

/* Where the disk shows what will be at `path`, once the moves so far have been made. */
static const char *origin_of(struct machine *machine, const char *path)
{
	for (size_t i = machine->moved.len; i-- > 0;)
		if (same(machine->moved.items[i].key, path))
			return machine->moved.items[i].value;
	return path;
}

static void note_move(struct machine *machine, struct run *run, struct target from, struct target to)
{
	if (to.path && str_starts(str_of(to.path), "/dev/")) {
		effect_add_at(machine, run, from, (struct effect){ EFFECT_DELETE, .recursive = true });
		return;
	}
	effect_add_at(machine, run, from,
		      (struct effect){ EFFECT_MOVE, .destination = to.path, .recursive = true });
	if (!from.path || !to.path || machine->site.remote)
		return;
	if (machine->moved.len < MAX_MOVES)
		vec_push(machine->arena, &machine->moved,
			 { path_normalize(machine->arena, to.path),
			   origin_of(machine, path_normalize(machine->arena, from.path)) });
}

static void transfer(const struct copy *copy, const char *source, const char *destination, bool into,
		     bool exactly, bool moves)
{
	struct machine *machine = copy->machine;
	struct targets sources = targets_of(machine, copy->run->place, source);
	struct targets destinations = targets_of(machine, copy->run->place, destination);
	/* In a loop over a glob, each source has a destination of its own, which this does not pair up. */
	vec_each(from, &sources) {
		vec_each(given, &destinations) {
			bool is_here = same(source, ".") || str_ends(str_of(source), "/.");
			struct target to =
				exactly || is_here ? *given : landing(machine, *from, *given, into);
			if (!machine_step(machine, 0))
				return;
			copy_over(copy, from->reach <= REACH_MATCHED ? from->path : NULL, to, "");
			if (moves)
				note_move(machine, copy->run, *from, to);
		}
	}
}

void move_file(struct machine *machine, struct run *run, const char *from, const char *to)
{
	transfer(&(struct copy){ machine, run }, from, to, false, false, true);
}

/* Whether a file or folder is there that is not a symlink. */
static bool is_real(struct machine *machine, const struct run *run, const char *value)
{
	struct stat info;
	const char *path = target_single(machine, run->place, value);
	return path && lstat(path, &info) == 0 && !S_ISLNK(info.st_mode);
}

static void transfer_all(struct machine *machine, struct run *run, const char *valued, bool moves)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args, valued);
	struct strings sources = arguments.operands;
	const char *folder = arguments_value(&arguments, "-t --target-directory");
	bool is_link = same(run->program, "ln");
	if (is_link && !folder && sources.len == 1)
		folder = ".";
	if ((!folder && sources.len < 2) || arguments_have(&arguments, "--help --dry-run") ||
	    (same(run->program, "install") && arguments_have(&arguments, "-d --directory")))
		return;
	const char *destination = folder ? folder : sources.items[--sources.len];
	struct copy copy = { machine, run };
	copy.keeps_existing = is_link ? !arguments_have(&arguments, "-f --force")
				      : arguments_have(&arguments, "-n --no-clobber");
	bool exactly = arguments_have(&arguments, "-T --no-target-directory");
	/* `ln -sfn` replaces a link to a folder, which loses nothing but the link. */
	if (is_link && arguments_have(&arguments, "-n --no-dereference") &&
	    !is_real(machine, run, destination))
		effect_add_for(machine, run, destination, (struct effect){ EFFECT_EDIT });
	else
		vec_each(source, &sources)
			transfer(&copy, *source, destination, folder || sources.len > 1, exactly, moves);
	run->outcome.output = NULL;
}

void handle_move(struct machine *machine, struct run *run)
{
	transfer_all(machine, run, "-t -S --target-directory --suffix", true);
}

static void handle_copy(struct machine *machine, struct run *run)
{
	transfer_all(
		machine, run,
		"-t -S -m -o -g --target-directory --suffix --mode --owner --group --no-preserve --sparse",
		false);
}

static bool is_remote(const char *operand)
{
	return operand[strcspn(operand, ":/")] == ':';
}

static const char rsync_options[] =
	"-e -f -B -M -T -@ --address --backup-dir --block-size --bwlimit --checksum-choice --chmod --chown "
	"--compare-dest --compress-choice --compress-level --contimeout --copy-dest --debug --exclude "
	"--exclude-from --files-from --filter --groupmap --iconv --include --include-from --info --link-dest "
	"--log-file --log-file-format --max-delete --max-size --min-size --modify-window --out-format "
	"--partial-dir --password-file --port --remote-option --rsh --rsync-path --skip-compress --suffix "
	"--temp-dir --timeout --usermap";

static void handle_rsync(struct machine *machine, struct run *run)
{
	const char *valued = same(run->program, "scp") ? "-c -D -F -i -J -l -o -P -S -X" : rsync_options;
	struct arguments arguments = arguments_scan(machine->arena, run->args, valued);
	struct strings sources = arguments.operands;
	if (sources.len < 2 || arguments_have(&arguments, "-n --dry-run --list-only"))
		return;
	const char *destination = sources.items[--sources.len];
	struct copy copy = {
		machine,
		run,
		.keeps_existing = arguments_have(&arguments, "--ignore-existing"),
		.deletes_extra = arguments_have(
			&arguments,
			"--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded"),
	};
	/* The first rule that matches a file counts, so any other kind of rule may undo an exclusion. */
	if (!arguments_have(&arguments, "--delete-excluded --include --include-from -f -F --filter"))
		copy.spared = arguments_values(machine->arena, &arguments, "--exclude");
	vec_each(pattern, &copy.spared)
		*pattern = value_display(machine, *pattern);
	vec_each(source, &sources) {
		bool moves = arguments_have(&arguments, "--remove-source-files") && !is_remote(*source);
		if (moves && is_remote(destination))
			effect_add_for(machine, run, *source,
				       (struct effect){ EFFECT_MOVE, .recursive = true });
		if (!is_remote(destination))
			transfer(&copy, *source, destination, sources.len > 1, str_ends(str_of(*source), "/"),
				 moves);
	}
}

const struct handler copy_handlers[] = {
	{ "mv", handle_move },
	{ "cp install ln", handle_copy },
	{ "rsync scp", handle_rsync },
	{ 0 },
};
