/* Rust. A workspace is one part: its crates share a build folder and its lock, so cargo takes them together.
 */
#include "setup/detect_part.h"

#define WORKSPACE "^\\s*\\[workspace[].]"

static const struct recipe recipes[] = {
	{ "setup", "cargo fetch" },
	{ "format", "cargo fmt --all --check", .program = "cargo-fmt", .fix = "cargo fmt --all" },
	{ "lint", "cargo clippy {exec}--all-targets -- -D warnings", .program = "cargo-clippy" },
	{ "build", "cargo build {exec}--all-targets" },
	{ "test-one", "cargo test {exec}NAME" },
	{ "mutation", "cargo mutants {exec}--output target", .program = "cargo-mutants" },
	{ "audit", "cargo deny check", "^deny\\.toml$", .program = "cargo-deny" },
	{ "audit", "cargo audit", .program = "cargo-audit" },
	{ "dead-code", "cargo machete", .program = "cargo-machete" },
	{ 0 },
};

static bool read_rust(struct part *part)
{
	part_add_evidence(part, "Cargo.toml");
	bool is_workspace = part_shows(part, WORKSPACE);
	if (!is_workspace && !part_shows(part, "^\\s*\\[package\\]")) {
		part_note(part, "Cargo.toml was left out: it has neither [package] nor [workspace]");
		return false;
	}
	if (part->outer && !is_workspace && !part_has(part, "Cargo.lock") &&
	    part_shows(part->outer, WORKSPACE))
		return false;
	struct strings paths =
		part_captures(part, "\\bpath\\s*=\\s*\"([^\"]+)\"", part_read(part, "Cargo.toml"));
	vec_each(path, &paths)
		strings_add(part->arena, &part->depends, part_file(part, *path));
	part->exec = is_workspace ? "--workspace " : "";
	part_label(part, "Rust");
	part_label(part, "Cargo");
	return true;
}

static void propose_rust(struct part *part)
{
	part_propose_recipes(part, recipes);
	if (part_wants_test(part,
			    part_grep(part, "**/*.rs", "#\\[(?:\\w+::)?(?:rs)?test\\b|^\\s*//[/!] ```")))
		part_propose(part, "test", *part->exec ? "cargo test --workspace" : "cargo test");
	part_expect_ignored(part, "target");
}

const struct stack stack_rust = {
	.name = "rust",
	.manifests = "Cargo.toml",
	.read = read_rust,
	.propose = propose_rust,
	.tools = "\\b(?:cargo|rustfmt)\\b",
};
