/*
 * The first byte chooses a file. The rest is that file before and, after the first NUL, after a change. What
 * the sensor finds is on the file's lines, and a file that stays the same is never a sign of tampering.
 */
#include <assert.h>
#include <stdint.h>

#include "sensors/tamper.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const paths[] = {
	"a.test.ts",	  "test_a.py",	       "a_test.go",
	"lib.rs",	  "ATest.java",	       "ATests.cs",
	"ATest.php",	  "a_spec.rb",	       "tests/a.c",
	"a.bats",	  "CMakeLists.txt",    "Makefile",
	"package.json",	  "scripts/test",      "tsconfig.json",
	"pyproject.toml", "pom.xml",	       "build.gradle",
	"a.csproj",	  ".harness/baseline", ".harness/config.yaml",
};

static const char config_text[] =
	"version: 1\n"
	"components: {app: {commands: {test: make test; npm test; scripts/test}}}\n";

static struct findings judge(struct arena *arena, const char *path, struct str before, struct str after)
{
	static const struct repo nowhere = { "/dev/null", "/dev/null", "/dev/null", "/dev/null",
					     ".harness/config.yaml" };
	struct config config;
	bool parsed = config_parse(arena, nowhere.config_file, str_of(config_text), &config,
				   &(struct findings){ 0 });
	assert(parsed);
	struct diff_file file = { path, { { true, .text = before }, { true, .text = after } } };
	return tamper_judge(arena, &nowhere, &config, &(struct diff){ &file, 1 }, &(struct strings){ 0 });
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (!size)
		return 0;
	struct arena arena = { 0 };
	const char *path = paths[data[0] % COUNT_OF(paths)];
	struct str rest = { (const char *)data + 1, size - 1 }, before = str_of("");
	str_next(&rest, '\0', &before);
	size_t lines = 1;
	for (size_t i = 0; i < rest.len; i++)
		lines += rest.ptr[i] == '\n';

	struct findings findings = judge(&arena, path, before, rest);
	vec_each(finding, &findings) {
		/* A check that is gone is reported where it was, and YAML has further line ends. */
		bool is_here = same(finding->file, path) && !same(finding->rule, "tamper-check-weakened");
		assert(finding->line >= 0 && (!is_here || (size_t)finding->line <= lines));
		assert(!strchr(finding->message, '\n'));
	}
	assert(!judge(&arena, path, before, before).len);
	arena_free(&arena);
	return 0;
}
