#include "gate/disposable.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"

static const char tool_made[] =
	"node_modules bower_components .pnpm-store .npm .next .nuxt .svelte-kit .turbo .parcel-cache .vite .angular .astro "
	".docusaurus .nyc_output .eslintcache .stylelintcache __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis "
	".tox .nox .venv .eggs .coverage htmlcov .gradle .dart_tool .zig-cache .ccls-cache .sass-cache CMakeFiles CMakeCache.txt "
	"autom4te.cache .phpunit .phpunit.cache .phpunit.result.cache .php-cs-fixer.cache .DS_Store Thumbs.db nohup.out";

static const char tool_made_kinds[] =
	".pyc .pyo .class .o .tsbuildinfo .egg-info .gcda .gcno .profraw .coverprofile";

static const char output[] =
	"build builds _build .build dist out .out output .output target obj generated .generated __generated__ coverage "
	"test-results test-output TestResults playwright-report blob-report storybook-static _site _deps Pods DerivedData venv "
	"virtualenv cache .cache .nx .expo .swc .serverless cdk.out .aws-sam tmp .tmp temp .temp log logs zig-out .stack-work "
	"dist-newstyle compile_commands.json next-env.d.ts package-lock.json yarn.lock pnpm-lock.yaml Cargo.lock Gemfile.lock "
	"composer.lock coverage.xml coverage.txt coverage.html coverage.json clover.xml junit.xml lcov.info";

/* These hold sources as often as not, so they are output only where git ignores all of the folder. */
static const char output_when_whole[] =
	"bin lib pkg gen esm cjs public site reports release Debug Release artifacts vendor deps "
	"bundle env .terraform";

static const char output_kinds[] =
	".log .tmp .pid .sock .cache .map .a .so .dylib .dll .exe .obj .pdb .lo .la .d "
	".jar .war .whl .tgz .gem .nupkg .wasm .out .prof .pprof .lcov .swp .orig .rej .tfplan";

static bool any_segment(const char *path, const char *names, const char *kinds, bool build_variants)
{
	struct str rest = str_of(path);
	for (struct str segment; str_next(&rest, '/', &segment);) {
		size_t dot = segment.len;
		while (dot && segment.ptr[dot - 1] != '.')
			dot--;
		bool is_variant = str_starts(segment, "build-") || str_starts(segment, "build_") ||
				  str_starts(segment, "dist-") || str_starts(segment, "cmake-build-") ||
				  str_starts(segment, "bazel-") || str_starts(segment, ".venv");
		if (str_among(segment, names) || (dot > 1 && str_among(str_drop(segment, dot - 1), kinds)) ||
		    (build_variants && is_variant))
			return true;
	}
	return false;
}

bool disposable_always(const char *path)
{
	return any_segment(path, tool_made, tool_made_kinds, false);
}

bool disposable_if_ignored(const char *path)
{
	return disposable_always(path) || any_segment(path, output, output_kinds, true) ||
	       str_among(str_of(path_name(path)), output_when_whole);
}

/* A program without an extension that git ignores is what a compiler left. */
static bool is_built_program(const char *path)
{
	struct stat info;
	return !path_extension(path)[0] && lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
	       info.st_mode & S_IXUSR && info.st_size > 8 * 1024;
}

static bool is_compiled(struct arena *arena, const char *path)
{
	static const char *const pairs[][2] = {
		{ ".js", ".ts" }, { ".js", ".tsx" }, { ".d.ts", ".ts" }, { ".css", ".scss" }
	};
	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		if (str_ends(str_of(path), pairs[i][0]) &&
		    file_exists(str_format(arena, "%.*s%s", (int)(strlen(path) - strlen(pairs[i][0])), path,
					   pairs[i][1])))
			return true;
	return false;
}

bool disposable_is_built(struct arena *arena, const char *path)
{
	return is_built_program(path) || is_compiled(arena, path);
}
