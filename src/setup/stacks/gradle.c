/* Gradle. The projects of one settings file are one part. */
#include "setup/detect_part.h"

#define GRADLE "{exec} --console=plain "
#define ANDROID "com\\.android\\.(?:application|library|tools\\.build)"
#define MULTIPLATFORM "kotlin[.(\"]+multiplatform"
#define REPORTS "**/build/test-results/**/*.xml"

static const struct recipe recipes[] = {
	{ "format", GRADLE "spotlessCheck", "com\\.diffplug\\.spotless", .fix = GRADLE "spotlessApply" },
	{ "format", GRADLE "ktlintCheck", "org\\.jlleitschuh\\.gradle\\.ktlint",
	  .fix = GRADLE "ktlintFormat" },
	{ "lint", GRADLE "detekt", "io\\.gitlab\\.arturbosch\\.detekt" },
	{ "lint", GRADLE "checkstyleMain", "(?:id|plugin:)[ (]*[\"']checkstyle[\"']|^\\s*checkstyle\\s*$" },
	{ "build", GRADLE "assembleDebug", ANDROID },
	{ "build", GRADLE "assemble" },
	{ "test-one", "{exec} :MODULE:testFLAVORDebugUnitTest --tests CLASS", ANDROID, "productFlavors" },
	{ "test-one", "{exec} :MODULE:testDebugUnitTest --tests CLASS", ANDROID },
	{ "test-one", "{exec} :MODULE:test --tests CLASS", "^\\s*include\\b" },
	{ "test-one", "{exec} test --tests CLASS" },
	{ "mutation", GRADLE "pitest", "info\\.solidsoft\\.pitest" },
	{ "audit", GRADLE "dependencyCheckAnalyze", "org\\.owasp\\.dependencycheck" },
	{ 0 },
};

/* Gradle prints no counts, and writes no report for a task that is up to date or in its cache. */
static const struct recipe test_recipes[] = {
	{ "test", GRADLE "--no-build-cache cleanAllTests allTests", MULTIPLATFORM, .junit = REPORTS },
	/* The names of the tasks to clean depend on the flavours, so these tests go uncounted. */
	{ "test", GRADLE "test", ANDROID, "productFlavors" },
	{ "test", GRADLE "--no-build-cache cleanTest cleanTestDebugUnitTest test", ANDROID,
	  .junit = REPORTS },
	{ "test", GRADLE "--no-build-cache cleanTest test", .junit = REPORTS },
	{ 0 },
};

static bool read_gradle(struct part *part)
{
	if (part->outer && !part_has(part, "gradlew"))
		return false;
	if (part_beside(part, &stack_maven)) {
		part_note(part, "the Gradle build was left out: Maven builds the same sources");
		return false;
	}
	part_add_evidence(
		part,
		"{**/*.gradle,**/*.gradle.kts,gradle/libs.versions.toml,{buildSrc,build-logic}/**/*.kt}");
	part->exec = part_wrapper(part, "gradlew", "gradle");
	part_label(part, part_find(part, "**/src/**/*.kt").len ? "Kotlin" : "Java");
	if (part_shows(part, ANDROID))
		part_label(part, "Android");
	part_label(part, "Gradle");
	return true;
}

static void propose_gradle(struct part *part)
{
	part_propose_recipes(part, recipes);
	/* Without tests, the task succeeds and says nothing. */
	if (part_find(part, "**/{test,*Test}/**/*.{java,kt,groovy,scala}").len)
		part_propose_recipes(part, test_recipes);
	part_expect_ignored(part, "build");
}

const struct stack stack_gradle = {
	.name = "gradle",
	.manifests = "{build,settings}.gradle{,.kts}",
	.read = read_gradle,
	.propose = propose_gradle,
	.tools = "\\bgradlew?\\b",
};
