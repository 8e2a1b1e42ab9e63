/* Maven. The modules of a build are one part, since only the reactor resolves them against each other. */
#include "setup/detect_part.h"

#define PLUGIN(name) "<artifactId>" name "</artifactId>"

static const struct recipe recipes[] = {
	{ "setup", "{exec} -B -q test-compile" },
	{ "format", "{exec} -B -q spotless:check", PLUGIN("spotless-maven-plugin"),
	  .fix = "{exec} -B -q spotless:apply" },
	{ "format", "{exec} -B -q spring-javaformat:validate", PLUGIN("spring-javaformat-maven-plugin"),
	  .fix = "{exec} -B -q spring-javaformat:apply" },
	{ "lint", "{exec} -B -q checkstyle:check", PLUGIN("maven-checkstyle-plugin"),
	  "^checkstyle\\.xml$|checkstyle\\.config\\.location" },
	{ "build", "{exec} -B -q test-compile" },
	{ "test-one", "{exec} -B test -Dtest=CLASS -Dsurefire.failIfNoSpecifiedTests=false", "<module>" },
	{ "test-one", "{exec} -B test -Dtest=CLASS#NAME" },
	{ "mutation", "{exec} -B test-compile pitest:mutationCoverage", PLUGIN("pitest-maven") },
	{ "audit", "{exec} -B dependency-check:check", PLUGIN("dependency-check-maven") },
	{ 0 },
};

static bool read_maven(struct part *part)
{
	if (part->outer && part_shows(part->outer, "<(?:module|subproject)>"))
		return false;
	part_add_evidence(part, "pom.xml");
	if (!part_shows(part, "<project\\b")) {
		part_note(part, "pom.xml was left out: it has no <project>");
		return false;
	}
	part->exec = part_wrapper(part, "mvnw", "mvn");
	part_label(part, part_find(part, "**/src/main/**/*.kt").len ? "Kotlin" : "Java");
	part_label(part, "Maven");
	return true;
}

static void propose_maven(struct part *part)
{
	part_propose_recipes(part, recipes);
	if (part_wants_test(part, part_find(part, "**/src/test/**").len ||
					  part_shows(part, "<testSourceDirectory>")))
		part_propose(part, "test", str_format(part->arena, "%s -B test", part->exec));
	part_expect_ignored(part, "target");
}

const struct stack stack_maven = {
	.name = "maven",
	.manifests = "pom.xml",
	.read = read_maven,
	.propose = propose_maven,
	.tools = "\\bmvnw?\\b",
};
