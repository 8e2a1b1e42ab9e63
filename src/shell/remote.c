/* Programs that run a command on another machine or in a container. */
#include "base/path.h"
#include "shell/machine.h"

/* Those that take a value: of docker, of compose, and of the `run` and `exec` of both. */
static const char docker_options[] =
	"-a -c -e -f -h -H -l -m -p -u -v -w --add-host --annotation --ansi --attach --blkio-weight --cap-add "
	"--cap-drop --cgroup-parent --cgroupns --cidfile --config --context --cpu-period --cpu-quota "
	"--cpu-shares --cpus --cpuset-cpus --cpuset-mems --detach-keys --device --dns --dns-option "
	"--dns-search --domainname --entrypoint --env --env-file --env-from-file --expose --file --gpus "
	"--group-add --health-cmd --health-interval --health-retries --health-start-period --health-timeout "
	"--host --hostname --index --ip --ip6 --ipc --label --label-file --link --log-driver --log-level "
	"--log-opt --mac-address --memory --memory-reservation --memory-swap --mount --name --net --network "
	"--network-alias --parallel --pid --pids-limit --platform --profile --progress --project-directory "
	"--project-name --publish --pull --restart --runtime --security-opt --shm-size --stop-signal "
	"--stop-timeout --storage-opt --sysctl --tlscacert --tlscert --tlskey --tmpfs --ulimit --user --userns "
	"--uts --volume --volume-driver --volumes-from --workdir";

/* The folder there is not known, so relative paths are shown under this one. */
#define REMOTE_DIR "/~"

static void run_at(struct machine *machine, struct run *run, struct site site, const char *dir,
		   struct strings words, bool joins)
{
	struct site here = machine->site;
	struct run there = *run;
	there.place =
		(struct place){ strings_of(machine->arena, WORDS(dir && dir[0] == '/' ? dir : REMOTE_DIR)),
				WORK_AS_IS };
	site.remote = true;
	machine->site = site;
	if (joins)
		evaluate_in_child(machine, &there, strings_join(machine->arena, &words, " "),
				  (struct strings){ 0 });
	else
		run_inner(machine, &there, words);
	machine->site = here;
	run->effect->kind = EFFECT_RUN;
}

static void handle_ssh(struct machine *machine, struct run *run)
{
	static const char valued[] = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";
	struct strings words = arguments_scan_leading(machine->arena, run->args, valued).operands;
	if (!words.len)
		return;
	words = arguments_scan_leading(machine->arena, words_after(words, 1), valued).operands;
	run_at(machine, run, (struct site){ 0 }, NULL,
	       words.len ? words : strings_of(machine->arena, WORDS("sh")), true);
}

static struct site container_of(struct machine *machine, const struct run *run,
				const struct arguments *arguments)
{
	struct site site = { .throwaway = true };
	struct strings volumes = arguments_values(machine->arena, arguments, "-v --volume");
	vec_each(volume, &volumes) {
		struct str host, rest, inside, mode;
		str_cut(str_of(*volume), ":", &host, &rest);
		str_cut(rest, ":", &inside, &mode);
		const char *dir = strchr("/.", host.ptr[0])
					  ? target_single(machine, run->place, str_dup(machine->arena, host))
					  : NULL;
		if (str_is(mode, "ro") || !inside.len)
			continue;
		if (dir && !machine->site.remote)
			vec_push(machine->arena, &site.mounts,
				 { path_normalize(machine->arena, str_dup(machine->arena, inside)), dir });
		else
			site.throwaway = false;
	}
	site.throwaway &= !arguments_have(arguments, "--mount --volumes-from");
	return site;
}

static void handle_docker(struct machine *machine, struct run *run)
{
	struct strings words = run->args;
	bool composed = str_ends(str_of(run->program), "-compose");
	for (;; words = words_after(words, 1)) {
		words = arguments_scan_leading(machine->arena, words, docker_options).operands;
		if (!words.len || !str_among(str_of(words.items[0]), "compose container"))
			break;
		composed |= same(words.items[0], "compose");
	}
	if (!words.len || !str_among(str_of(words.items[0]), "exec run"))
		return;
	struct arguments arguments =
		arguments_scan_leading(machine->arena, words_after(words, 1), docker_options);
	struct site site = same(words.items[0], "run") && !composed ? container_of(machine, run, &arguments)
								    : (struct site){ 0 };
	struct strings command = { 0 }, given = words_after(arguments.operands, 1);
	const char *entry_point = arguments_value(&arguments, "--entrypoint");
	if (entry_point && entry_point[0])
		strings_add(machine->arena, &command, entry_point);
	strings_add_all(machine->arena, &command, &given);
	run_at(machine, run, site, arguments_value(&arguments, "-w --workdir"), command, false);
}

/* `kubectl exec POD -- COMMAND`, `heroku run COMMAND`, `fly ssh console -C LINE` and their like. */
static void handle_platform(struct machine *machine, struct run *run)
{
	struct arguments arguments = arguments_scan(machine->arena, run->args,
						    "-C -c -a -n --command --app --namespace --context");
	struct strings words = arguments.operands;
	if (!strings_have(&words, "exec") && !strings_have(&words, "ssh") && !strings_have(&words, "run"))
		return;
	bool is_kubectl = str_among(str_of(run->program), "kubectl oc");
	const char *line = is_kubectl ? NULL : arguments_value(&arguments, "-C -c --command");
	if (line)
		words = strings_of(machine->arena, WORDS(line));
	else
		words = words_after(words, same(run->program, "heroku") ? 1 : arguments.before_dashes);
	if (words.len)
		run_at(machine, run, (struct site){ 0 }, NULL, words, !is_kubectl);
}

const struct handler remote_handlers[] = {
	{ "ssh", handle_ssh },
	{ "docker podman nerdctl docker-compose podman-compose", handle_docker },
	{ "kubectl oc heroku fly flyctl gcloud vagrant", handle_platform },
	{ 0 },
};
