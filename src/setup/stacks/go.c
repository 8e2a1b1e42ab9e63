/* Go. Each module is a part, since `./...` stops at the next go.mod. */
#include "setup/detect_part.h"

/* gofmt exits with 0 on code that it would change. */
#define FAIL_IF_LISTED(command) \
	"out=$(" command ") && { test -z \"$out\" || { echo \"$out needs gofmt -w\"; exit 1; }; }"

static const struct recipe recipes[] = {
	{ "setup", "go mod download" },
	{ "format", FAIL_IF_LISTED("gofmt -l ."), .fix = "gofmt -w ." },
	{ "lint", "golangci-lint run", "^\\.golangci\\.", .program = "golangci-lint" },
	{ "lint", "go vet ./..." },
	{ "arch", "go-arch-lint check", "^\\.go-arch-lint\\.yml$", .program = "go-arch-lint" },
	/* Without -o, a module of one program leaves its binary in the tree. */
	{ "build", "go build -o /dev/null ./..." },
	{ "test-one", "go test ./PACKAGE -run NAME" },
	{ "mutation", "gremlins unleash", "^\\.gremlins\\.", .program = "gremlins" },
	{ "audit", "go tool govulncheck ./...", "^(?:tool)?\\s+golang.org/x/vuln/cmd/govulncheck" },
	{ "audit", "govulncheck ./...", .program = "govulncheck" },
	{ 0 },
};

#define ON_OWN_FILES(command) \
	"find . -name vendor -prune -o -name testdata -prune -o -name '*.go' -exec " command " {} +"

static const struct recipe own_files_recipes[] = {
	{ "format", FAIL_IF_LISTED(ON_OWN_FILES("gofmt -l")), .fix = ON_OWN_FILES("gofmt -w") },
	{ 0 },
};

/* deadcode starts from main functions, and exits with 0 whatever it finds. */
static const struct recipe program_recipes[] = {
	{ "dead-code", "out=$(deadcode -test ./...) && echo \"$out\" && test -z \"$out\"",
	  .program = "deadcode" },
	{ 0 },
};

static bool read_go(struct part *part)
{
	part_add_evidence(part, "go.mod");
	struct str text = part_read(part, "go.mod");
	struct strings modules = part_captures(part, "^module\\s+\"?([^\\s\"]+)", text);
	if (!modules.len) {
		part_note(part, "go.mod was left out: it names no module");
		return false;
	}
	part->package = modules.items[0];
	part->depends = part_captures(part, "^(?:require)?\\s+(\\S+)\\s+v\\d", text);
	part_label(part, "Go");
	return !part->outer || part_grep(part, "**/*.go", "\\A(?![\\s\\S]*^//go:build tools)");
}

static void propose_go(struct part *part)
{
	if (part_find(part, "**/{vendor,testdata}/**/*.go").len)
		part_propose_recipes(part, own_files_recipes);
	struct proposal *one_file = part_propose(part, "format-file", FAIL_IF_LISTED("gofmt -l {file}"));
	one_file->command.files = strings_of(part->arena, WORDS("*.go", "!testdata", "!vendor"));
	part_propose_recipes(part, recipes);
	/* Only -v names the tests that ran. */
	if (part_wants_test(part, part_find(part, "**/*_test.go").len))
		part_propose(part, "test", "go test -v ./...");
	if (part_grep(part, "**/main.go", "^package main\\b"))
		part_propose_recipes(part, program_recipes);
}

const struct stack stack_go = {
	.name = "go",
	.manifests = "go.mod",
	.read = read_go,
	.propose = propose_go,
	.tools = "\\b(?:go|gofmt|gofumpt|golangci-lint|gotestsum|staticcheck)\\b",
};
