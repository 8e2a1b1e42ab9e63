#include "core/schema_table.h"

#include "core/config.h"

#define DAY 86400

static const char *const necessity[] = { "optional", "required", NULL };

static const struct field command_fields[] = {
	{ "run", SHAPE_TEXT, "A shell line, run in the component's folder. It may hold {file} or {files}.",
	  .required = true },
	{ "stages", SHAPE_TEXTS, "The stages that run it, in place of the defaults for its name.",
	  .choices = stage_names },
	{ "timeout", SHAPE_INTEGER, "Seconds until it is ended.", .min = 1, .max = DAY },
	{ "junit", SHAPE_PATTERNS, "The JUnit XML reports that it writes." },
	{ "inputs", SHAPE_PATTERNS, "The files that its result depends on; by default the whole tree." },
	{ "files", SHAPE_PATTERNS, "The files that may fill {file} or {files}; by default all." },
	{ "retries", SHAPE_INTEGER, "Further tries after a failure. A late pass is marked flaky.",
	  .max = 10 },
	{ "advisory", SHAPE_BOOLEAN, "Report a failure without failing the check." },
	{ "why", SHAPE_TEXT, "The reason for the command." },
	{ "since", SHAPE_TEXT, "The day on which it was added." },
	{ "origin", SHAPE_TEXT, "What `rein learn` made it from: a pattern, a journal entry or a request." },
	{ 0 },
};

static const struct field component_fields[] = {
	{ "path", SHAPE_TEXT, "Its folder, from the repository's root; by default the root." },
	{ "stack", SHAPE_TEXTS, "What it is built with, for people and agents to read." },
	{ "needs", SHAPE_TEXTS, "Components in which a change selects this one too." },
	{ "commands", SHAPE_NAMED,
	  "Its commands: setup, format, lint, typecheck, arch, build, test, or any other.", command_fields,
	  .shorthand = true },
	{ 0 },
};

static const struct field command_rule_fields[] = {
	{ "match", SHAPE_TEXTS, "A command line or the name of an MCP tool, in which * stands for any text.",
	  .required = true },
	{ "tier", SHAPE_TEXT, "How the gate treats it. The two that pass need a 'why'.",
	  .choices = tier_names, .required = true },
	{ "as_typed", SHAPE_BOOLEAN, "Do not see through wrappers, folders and other names of the program." },
	{ 0 },
};

static const struct field forbid_fields[] = {
	{ "from", SHAPE_PATTERNS, "The files that may not import.", .required = true },
	{ "to", SHAPE_PATTERNS, "The files that they may not import." },
	{ "package", SHAPE_TEXTS, "The external packages that they may not import." },
	{ "chains", SHAPE_BOOLEAN, "Forbid it through other files too." },
	{ 0 },
};

static const struct field text_fields[] = {
	{ "in", SHAPE_PATTERNS, "The files to search.", .required = true },
	{ "never", SHAPE_TEXT, "A regular expression that must not match.", .required = true },
	{ 0 },
};

static const struct field together_fields[] = {
	{ "when", SHAPE_PATTERNS, "A diff that touches one of these...", .required = true },
	{ "also", SHAPE_PATTERNS, "...must touch one of these too.", .required = true },
	{ 0 },
};

static const struct field exception_fields[] = {
	{ "path", SHAPE_PATTERNS, "The files that may break the rule.", .required = true },
	{ "to", SHAPE_PATTERNS, "Only in importing these." },
	{ "why", SHAPE_TEXT, "An exception needs a reason.", .required = true },
	{ 0 },
};

static const struct field gate_fields[] = {
	{ "strict", SHAPE_BOOLEAN, "Refuse a program that no rule knows." },
	{ 0 },
};

static const struct field rule_fields[] = {
	{ "id", SHAPE_TEXT, "The rule's name in messages and in the journal.", .required = true },
	{ "protect", SHAPE_PATTERNS, "Paths that an agent may read but not change." },
	{ "unprotect", SHAPE_PATTERNS,
	  "Paths that an agent may change or delete after all. It needs a 'why'." },
	{ "command", SHAPE_RECORD, "Gives a command or a tool a tier.", command_rule_fields },
	{ "review", SHAPE_TEXTS, "A question that a model puts to each diff under review." },
	{ "forbid", SHAPE_RECORD, "Imports that must not exist.", forbid_fields },
	{ "layers", SHAPE_LAYERS,
	  "Top first. A layer imports only from below; the patterns of one layer stay apart." },
	{ "independent", SHAPE_PATTERNS, "Folders that must not import each other." },
	{ "acyclic", SHAPE_PATTERNS, "Files among which there is no import cycle." },
	{ "text", SHAPE_RECORD, "Text that must not occur.", text_fields },
	{ "together", SHAPE_RECORD, "Files that change together.", together_fields },
	{ "ignore_types", SHAPE_BOOLEAN, "Leave out imports of types alone." },
	{ "except", SHAPE_LIST, "Exceptions, each with its reason.", exception_fields },
	{ "advisory", SHAPE_BOOLEAN, "Report findings without failing the check." },
	{ "why", SHAPE_TEXT, "The reason for the rule." },
	{ "fix", SHAPE_TEXT, "What to do instead." },
	{ "since", SHAPE_TEXT, "The day on which it was added." },
	{ "origin", SHAPE_TEXT, "What `rein learn` made it from: a pattern, a journal entry or a request." },
	{ 0 },
};

static const struct field stop_fields[] = {
	{ "budget", SHAPE_INTEGER, "Seconds for all the checks of one stop.", .min = 1, .max = DAY },
	{ 0 },
};

static const struct field trace_fields[] = {
	{ "min_coverage", SHAPE_NUMBER, "The percentage of scenarios that need a test.", .max = 100 },
	{ "test_pattern", SHAPE_TEXT, "A regular expression for the paths of test files." },
	{ 0 },
};

static const struct field track_fields[] = {
	{ "spec", SHAPE_BOOLEAN, "Whether a change needs a spec." },
	{ "design", SHAPE_TEXT, "Whether it needs a design.", .choices = necessity },
	{ "adr", SHAPE_TEXT, "Whether it needs a decision record.", .choices = necessity },
	{ "paths", SHAPE_PATTERNS, "Paths that a lighter track may not change." },
	{ 0 },
};

static const struct field ship_fields[] = {
	{ "auto", SHAPE_BOOLEAN, "Whether a change may be shipped without a person." },
	{ "min_confidence", SHAPE_NUMBER, "The confidence that this takes.", .max = 100 },
	{ "max_rounds", SHAPE_INTEGER, "The most rounds of review.", .max = 100 },
	{ "ci_minutes", SHAPE_INTEGER, "How long automatic shipping waits for CI.", .max = DAY / 60 },
	{ 0 },
};

static const struct field model_fields[] = {
	{ "default", SHAPE_TEXT, "For a role that names none." },
	{ "triage", SHAPE_TEXT, "Sizes a request." },
	{ "framer", SHAPE_TEXT, "Writes a change's framing, or a list of features." },
	{ "architect", SHAPE_TEXT, "Challenges a framing." },
	{ "implementer", SHAPE_TEXT, "Does the tasks and the fixes." },
	{ "reviewer", SHAPE_TEXT, "Reviews." },
	{ "executor", SHAPE_TEXT, "Does the task of a trial." },
	{ "editor", SHAPE_TEXT, "Proposes edits to a harness." },
	{ "reflector", SHAPE_TEXT, "Draws a lesson from those edits." },
	{ 0 },
};

static const struct field agent_fields[] = {
	{ "run", SHAPE_TEXT,
	  "A shell line that runs an agent of your own. It may hold {prompt} and {model}." },
	{ "models", SHAPE_RECORD, "The model for each role.", model_fields },
	{ "endpoints", SHAPE_TEXTS, "The URLs that it may reach in a trial." },
	{ "env", SHAPE_TEXTS, "The names of the variables that it gets in a trial, such as its key." },
	{ 0 },
};

static const struct field trials_fields[] = {
	{ "mounts", SHAPE_TEXTS, "Files and folders that a trial may read, such as a toolchain." },
	{ "env", SHAPE_TEXTS, "The names of variables for the agent, the check and the hidden tests." },
	{ 0 },
};

static const struct field workflow_fields[] = {
	{ "agent", SHAPE_TEXT, "The agent of headless runs." },
	{ "minutes", SHAPE_INTEGER, "The time that one command, such as 'implement', may take.", .min = 1,
	  .max = 7 * DAY / 60 },
	{ "call_minutes", SHAPE_INTEGER, "The time that one run of an agent may take.", .min = 1,
	  .max = DAY / 60 },
	{ "tokens", SHAPE_INTEGER, "The input and output tokens that one command may spend.", .min = 1,
	  .max = 2000000000 },
	{ 0 },
};

static const struct field root_fields[] = {
	{ "$schema", SHAPE_TEXT, "Where editors find this schema." },
	{ "version", SHAPE_INTEGER, "The version of this format.", .min = 1, .max = CONFIG_VERSION,
	  .required = true },
	{ "requires", SHAPE_TEXT, "The oldest rein that can use this config, such as 0.1.0." },
	{ "components", SHAPE_NAMED, "The parts of the project that have commands of their own.",
	  component_fields },
	{ "rules", SHAPE_LIST, "The project's own rules.", rule_fields },
	{ "gate", SHAPE_RECORD, "How tool calls are judged.", gate_fields },
	{ "stop", SHAPE_RECORD, "What happens when the agent says it is done.", stop_fields },
	{ "agents", SHAPE_NAMED, "Models by role, and agents of your own.", agent_fields, .shorthand = true },
	{ "workflow", SHAPE_RECORD, "The agent and the budgets of headless runs.", workflow_fields },
	{ "trials", SHAPE_RECORD, "What the sandbox of a trial lets in.", trials_fields },
	{ "architecture", SHAPE_ANY, "From the hx template: notes for skills." },
	{ "adapters", SHAPE_ANY, "From the hx template; rein does not read it." },
	{ "trace", SHAPE_RECORD, "Scenario coverage.", trace_fields },
	{ "tracks", SHAPE_NAMED, "What a change of each size needs.", track_fields },
	{ "ship", SHAPE_RECORD, "Automatic shipping.", ship_fields },
	{ 0 },
};

const struct field schema_root = { "the config", SHAPE_RECORD, "The harness of a project.", root_fields };
