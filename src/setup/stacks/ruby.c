/* Ruby, under Bundler. A Rakefile is a program, so only its test task is taken on trust. */
#include "setup/detect_part.h"

#define GEM(name) "(?:\\bgem|_dependency)[ (]+[\"']" name "[\"']"
#define RUBOCOP GEM("rubocop[\\w-]*")
#define SOURCES "*.{rb,rake}"

static const struct recipe recipes[] = {
	{ "setup", "bundle install" },
	{ "lint", "{exec}standardrb --no-fix", GEM("standard") },
	{ "lint-file", "{exec}standardrb --no-fix --force-exclusion {file}", GEM("standard"),
	  .files = SOURCES },
	{ "lint", "{exec}rubocop", RUBOCOP },
	{ "lint-file", "{exec}rubocop --force-exclusion {file}", RUBOCOP, .files = SOURCES },
	{ "lint-file", "ruby -c {file}", .files = SOURCES },
	{ "typecheck", "{exec}srb tc", GEM("sorbet(?:-static-and-runtime)?") },
	{ "typecheck", "{exec}steep check", GEM("steep"), "^Steepfile$" },
	{ "arch", "{exec}packwerk check", GEM("packwerk") },
	{ "mutation", "{exec}mutant run", GEM("mutant[\\w-]*") },
	{ "audit", "{exec}bundle-audit check --update", GEM("bundler-audit") },
	{ 0 },
};

static const struct recipe rspec[] = {
	{ "test", "{exec}rspec" },
	{ "test-one", "{exec}rspec FILE:LINE" },
	{ 0 },
};

static const struct recipe rails[] = {
	{ "test", "{exec}rails test" },
	{ "test-one", "{exec}rails test FILE:LINE" },
	{ 0 },
};

static const struct recipe minitest[] = {
	{ "test", "{exec}rake test", "TestTask|\\btask\\W+test\\b" },
	{ "test",
	  "{exec}ruby -Ilib -Itest -e 'Dir[\"test/**/{test_*,*_test}.rb\"].each { |f| require \"./#{f}\" }'" },
	{ "test-one", "{exec}ruby -Ilib -Itest FILE -n NAME" },
	{ 0 },
};

static bool read_ruby(struct part *part)
{
	part_add_evidence(part, "{Gemfile,*.gemspec,Rakefile}");
	part->exec = "bundle exec ";
	part_label(part, "Ruby");
	part_label(part, part_has(part, "bin/rails") ? "Rails" : "Bundler");
	/* Other stacks keep a Gemfile for Jekyll, CocoaPods or fastlane. */
	return part_find(part, "**/*.rb").len;
}

static void propose_ruby(struct part *part)
{
	part_propose_recipes(part, recipes);
	if (part_find(part, "spec/**/*_spec.rb").len &&
	    (part_shows(part, "rspec") || !part_shows(part, "minitest")))
		part_propose_recipes(part, rspec);
	else if (part_has(part, "bin/rails"))
		part_propose_recipes(part, rails);
	else if (part_find(part, "{test,spec}/**/*.rb").len)
		part_propose_recipes(part, minitest);
	if (part_find(part, "test/system/**/*_test.rb").len)
		part_propose(part, "e2e", "bundle exec rails test:system");
}

const struct stack stack_ruby = {
	.name = "ruby",
	.manifests = "Gemfile",
	.read = read_ruby,
	.propose = propose_ruby,
	.tools = "\\b(?:ruby|bundle|rake|rails|rspec|rubocop)\\b",
};
