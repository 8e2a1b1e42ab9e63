#!/usr/bin/env bash
# Trials on real Slurm: a controller and two nodes, in namespaces whose only network is loopback.
# shellcheck disable=SC2034 # the cases use these variables
if [ $$ != 1 ]; then
	[ "$(id -u)" = 0 ] || exec printf '%s\n' 'ok - a cluster of two nodes # SKIP it needs root' 1..1
	exec unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0"
fi
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../task-lib.sh
. "$SOURCE/tests/task-lib.sh"

# With 127.0.0.1 as its only address, Slurm cannot resolve localhost.
ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost || exit
declare -A daemons

# daemon NAME COMMAND...: in a PID namespace of its own, so that `crash NAME` takes all that it started.
daemon() {
	unshare --pid --fork --kill-child --mount-proc "${@:2}" >"$CLUSTER/$1.log" 2>&1 &
	daemons[$1]=$!
}

crash() {
	kill -KILL "${daemons[$1]}"
	unset "daemons[$1]"
}

# within_a_minute COMMAND...
within_a_minute() {
	for _ in $(seq 300); do
		"$@" && return
		sleep 0.2
	done
	fail "never happened: $*"
}

# prints TEXT COMMAND...
prints() {
	[ "$("${@:2}" 2>/dev/null | sort | xargs)" = "$1" ]
}

# Each case gets a new cluster. Its nodes run two trials each, and one that is silent for ten seconds is down.
cluster() {
	CLUSTER=$SCRATCH/cluster
	export SLURM_CONF=$CLUSTER/slurm.conf
	local port=$((6800 + 10 * cases)) node
	mkdir -p "$CLUSTER"/{state,n1,n2}
	put "$SLURM_CONF" <<-CONF
		ClusterName=test
		SlurmctldHost=localhost(127.0.0.1)
		SlurmctldPort=$port
		AuthInfo=socket=$CLUSTER/munge
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		StateSaveLocation=$CLUSTER/state
		SlurmctldPidFile=$CLUSTER/state/pid
		SlurmdSpoolDir=$CLUSTER/%n
		SlurmdPidFile=$CLUSTER/%n/pid
		SlurmdParameters=config_overrides
		SlurmdTimeout=10
		JobCompType=jobcomp/filetxt
		JobCompLoc=$CLUSTER/ended
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SchedulerParameters=batch_sched_delay=0,sched_interval=1
		MailProg=/bin/true
		NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=$((port + 1)) CPUs=2
		NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=$((port + 2)) CPUs=2
		PartitionName=all Nodes=n1,n2 Default=YES
		PartitionName=brief Nodes=n1,n2 MaxTime=5
		PartitionName=unseen Nodes=n1,n2 Hidden=YES
	CONF
	trap 'kill -KILL "${daemons[@]}"' EXIT
	mungekey --create --keyfile "$CLUSTER/key"
	daemon munge munged --foreground --force --key-file "$CLUSTER/key" --socket "$CLUSTER/munge" \
		--pid-file "$CLUSTER/munge.pid" --seed-file "$CLUSTER/seed"
	eventually test -S "$CLUSTER/munge"
	daemon controller slurmctld -D -c
	for node in n1 n2; do daemon $node slurmd -D -N $node; done
	within_a_minute prints "n1 idle n2 idle" sinfo --noheader --partition=all --Node --format='%N %T'
}

# Six tasks, of which four pass. While $SCRATCH/signals/hold exists, each agent waits.
six_tasks() {
	local wait="while test -e $SCRATCH/signals/hold; do sleep 0.1; done" name
	project
	mkdir "$SCRATCH/signals"
	echo "trials: {mounts: [$SCRATCH/signals]}" >>.harness/config.yaml
	for name in a b c d; do task $name "$wait; cp name copy; $SOLVES"; done
	task e "$wait; rm name"
	task f "$wait; echo 41 >answer" 'echo 0.5 >/logs/verifier/reward.txt'
}

# outcome REPORT: what must not depend on where the trials ran. It then empties the store.
outcome() {
	jq -S '{verdict, isolated, tasks, arms} | del(.. | .ms?)' "$1"
	(cd .git/rein/trials/results && sha256sum -- */diff.patch)
	rm -r .git/rein/trials
}

local_outcome() {
	json 1 eval "$TASKS" --runs 2
	json_is ".arms[0] | [.runs, .passed, .unscored]" "[12,8,0]"
	outcome "$OUT" >"$SCRATCH/local"
}

# Starts the same on the cluster, and returns once four agents wait, two on each node.
start_held() {
	touch "$SCRATCH/signals/hold"
	rein eval "$TASKS" --runs 2 --on slurm --json >"$SCRATCH/report" 2>"$SCRATCH/errors" &
	coordinator=$!
	within_a_minute prints "n1 n1 n2 n2" squeue --noheader --states=RUNNING --format=%N
	within_a_minute are_waiting 4
}

are_waiting() {
	[ "$(pgrep -cfx 'sh /rein/prompt')" = "$1" ]
}

test_case 'two nodes give the results of the local pool, and a second command submits nothing' '
	cluster
	six_tasks
	local_outcome
	start_held
	rm "$SCRATCH/signals/hold"
	exits 1 wait $coordinator
	json_is .spent.runs 12 "$SCRATCH/report"
	hiding_sbatch=$SCRATCH/hiding
	put "$hiding_sbatch/sbatch" "#!/bin/sh" "exit 1"
	chmod +x "$hiding_sbatch/sbatch"
	PATH=$hiding_sbatch:$PATH json 1 eval "$TASKS" --runs 2 --on slurm
	json_is "[.spent.runs, .spent.reused]" "[0,12]"
	outcome "$SCRATCH/report" | diff "$SCRATCH/local" -
'

test_case 'when a node crashes, its trials run again on the other and count once' '
	cluster
	six_tasks
	local_outcome
	start_held
	crash n2
	eventually are_waiting 2
	rm "$SCRATCH/signals/hold"
	exits 1 wait $coordinator
	says JobState=NODE_FAIL "$CLUSTER/ended"
	json_is .spent.runs 14 "$SCRATCH/report"
	outcome "$SCRATCH/report" | diff "$SCRATCH/local" -
	exits 0 rein log verify
'

test_case 'a key reaches the trial, and not the records of Slurm' '
	cluster
	project
	sed -i "s|Done.\"}|Done.\", env: [MODEL_KEY]}|" .harness/config.yaml
	task a "test \${#MODEL_KEY} = 13 && $SOLVES"
	MODEL_KEY=abcdefgh12345 json 0 eval "$TASKS" --on slurm
	grep -rqs SLURM_CONF "$CLUSTER/state"
	not grep -rqs abcdefgh12345 "$CLUSTER" .git/rein
'

test_case 'a halt or a killed command leaves no job and no agent' '
	cluster
	six_tasks
	start_held
	exits 0 rein halt
	exits 5 wait $coordinator
	within_a_minute prints "" squeue --noheader
	eventually are_waiting 0
	exits 0 as_person rein halt --lift
	start_held
	kill -KILL $coordinator
	within_a_minute prints "" squeue --noheader
	eventually are_waiting 0
'

test_case 'a job that Slurm refuses, or would never start, is a stall, in its words' '
	cluster
	six_tasks
	SBATCH_PARTITION=nowhere json 5 eval "$TASKS" --on slurm
	json_is "[.findings[0].rule, .spent.runs]" "[\"slurm\",0]"
	says "invalid partition"
	SBATCH_PARTITION=brief json 5 eval "$TASKS" --on slurm
	# Slurm gives the first reason until its scheduler has looked at the job.
	grep -E "never start the trials: Partition(Config|TimeLimit)" "$OUT"
	prints "" squeue --noheader
'

test_case 'a user who is not root follows jobs in a hidden partition' '
	cluster
	TASKS=$SCRATCH/tasks
	put .harness/config.yaml "version: 1" "agents: {script: {run: \"sh {prompt} && echo Done.\"}}"
	task a "sleep 2; $SOLVES"
	cp "$REIN" "$SCRATCH/rein"
	chmod a+x "$SANDBOX"
	chown -R 65534 "$HOME" "$TASKS" .
	SBATCH_PARTITION=unseen exits 0 setpriv --reuid 65534 --regid 65534 --clear-groups "$SCRATCH/rein" eval "$TASKS" --on slurm
	says "Spent: 1 run"
'

test_done
