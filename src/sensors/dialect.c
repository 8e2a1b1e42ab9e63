#include "sensors/dialect.h"

#include "base/glob.h"
#include "base/path.h"

/* What is never closed runs to the end, so that no text is scanned twice. */
#define UNTIL(end) "[\\s\\S]*?(?:" end "|\\z)"
#define SLASH_COMMENT "//.*|/\\*" UNTIL("\\*/")
#define HASH_COMMENT "(?<![^\\s;])#.*"
#define QUOTED(q) q "(?:[^" q "\\\\\\n]++|\\\\[\\s\\S])*+" q "?"
#define LONG_QUOTED(q) q "(?:[^" q "\\\\]++|\\\\[\\s\\S])*+" q "?"
#define EITHER_QUOTED QUOTED("\"") "|" QUOTED("'")
#define TRIPLE_QUOTED "\"\"\"" UNTIL("\"\"\"")
#define THRICE_QUOTED(q) \
	q "{3}(?:[^" q "\\\\]++|\\\\[\\s\\S]|" q "(?!" q q "))*+(?:" q "{3})?" /* with escapes */
#define CHARACTER "'(?:[^'\\\\\\n]|\\\\.[^'\\n]{0,8})'"
#define HERE_DOCUMENT(opener) opener "['\"]?(?<tag>[A-Z_][A-Z_0-9]*+)['\"]?" UNTIL("^[ \\t]*\\k<tag>\\b")

#define NO_MEMBER "(?<![\\w.$>])"
#define TITLE "(['\"`]~*+['\"`])"
#define ARGUMENTS "(?:\\((?:[^()]++|\\((?:[^()]++|\\([^()]*+\\))*+\\))*+\\))"
#define METHOD "[^{};]{0,2000}?(?<![@\\w.])(\\w++|`~*+`)\\s*+\\("
#define NAMED_ASSERTION "\\b_?[aA]ssert\\w*+"
#define OPENER "\\A[/*#!\\s]*+"

/* clang-format off */
static const struct dialect dialects[] = {
	{ "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}", "{*[._-]{test,spec,cy,e2e,test-d,e2e-spec}.*,test.*,test-*}", {
		[PATTERN_COMMENT] = SLASH_COMMENT,
		[PATTERN_STRING] = QUOTED("\"") "|(?<!\\w)" QUOTED("'") "|" LONG_QUOTED("`")
			"|(?<=[(,=:\\[!&|?]|[(,=:&|?>] |return |  |\\t)/(?![/*>])(?:[^/\\\\\\n\\[]|\\\\.|\\[(?:[^\\]\\\\\\n]|\\\\.){0,200}+\\])++/",
		[PATTERN_TEST] = NO_MEMBER "(?:[xf]?it|x?test|x?specify|Deno\\.test|t\\.test)"
			"(?:\\.(?!describe|step|use|extend|before|after)\\w++(?:" ARGUMENTS "(?=\\s*[(.])|`~*+`)?)*\\s*\\(\\s*" TITLE "(?=\\s*[,+])",
		[PATTERN_ASSERTION] = NO_MEMBER "(?:expect\\w*+(?:\\.soft|\\.poll)?\\s*[(<]|assert\\w*+[.(<]"
			"|t\\.(?:is|not|true|false|truthy|falsy|ok|equal|same|like|regex|assert|(?:not)?(?:[dD]eepEqual|[tT]hrows\\w*))\\b)|\\.(?:should|expect)[.(]",
		[PATTERN_SKIP] = NO_MEMBER "(?:x(?:it|test|describe|context|specify)(?=\\s*\\(\\s*['\"`]|\\.each)"
			"|(?:it|test|describe|context|suite|specify)(?:\\.\\w+)*?\\.(?:skip|fixme|failing|fails|ignore|todo(?=\\(\\s*['\"`]~*['\"`]\\s*,))(?=\\s*\\(\\s*(?:['\"`)]|\\w+(?:\\.name)?,\\s*(?:\\(|async|function))|\\.))"
			"|['\"`],\\s*\\{\\s*\\K(?:skip|todo)\\s*:\\s*(?:true|['\"])",
		[PATTERN_CONDITION] = NO_MEMBER "(?:(?:it|test|describe)\\.(?:skipIf|runIf|skip|fixme)|(?:this|t|ctx|context)\\.skip|pending)(?=\\s*\\()",
		[PATTERN_FOCUS] = NO_MEMBER "(?:f(?:it|describe)(?=\\s*\\(\\s*['\"`])|(?:it|test|describe|context|suite|specify)(?:\\.\\w+)*?\\.only\\b)"
			"|['\"`],\\s*\\{\\s*\\Konly\\s*:\\s*true",
		[PATTERN_SUPPRESSION_DIRECTIVE] = OPENER "\\K(?:(?:eslint|oxlint|stylelint)-disable|tslint:disable|(?:biome|deno-lint)-ignore(?! format)|@ts-(?:ignore|nocheck)"
			"|eslint\\s+\\S+:\\s*[\"']?(?:off|0)|(?:istanbul|c8|v8) ignore (?!stop|end)|\\$FlowFixMe)",
		[PATTERN_EXPECTED_DIRECTIVE] = OPENER "\\K@ts-expect-error",
	} },
	{ "*.{py,pyi}", "{test*,*_test,*_tests}.py", {
		[PATTERN_COMMENT] = "#.*",
		[PATTERN_STRING] = THRICE_QUOTED("\"") "|" THRICE_QUOTED("'") "|" EITHER_QUOTED,
		[PATTERN_TEST] = "\\bdef[ \\t]+(test[\\w\\x80-\\xff]*+)",
		[PATTERN_ASSERTION] = NAMED_ASSERTION "|\\bpytest\\.(?:raises|warns|fail|deprecated_call)\\b|\\bself\\.fail\\(",
		[PATTERN_SKIP] = "\\bmark\\.(?:skip\\b|xfail\\b(?!\\(\\s*(?!reason|strict|raises)[\\w(]))|@(?:unittest\\.)?(?:skip|expectedFailure)\\b|\\b__test__\\s*=\\s*False",
		[PATTERN_CONDITION] = "\\bmark\\.(?:skipif|xfail)\\b|\\bpytest\\.(?:skip|xfail|importorskip)\\b|@(?:unittest\\.)?skip(?:If|Unless)\\w*|\\bskipTest\\b|\\braise\\s+(?:unittest\\.)?SkipTest",
		[PATTERN_SUPPRESSION_DIRECTIVE] = "#\\s*\\K(?:(?i:noqa)(?=\\s*(?:$|[:#-]|[A-Z]+\\d))|(?:type|pyright|ty):\\s*ignore|(?:ruff|flake8):\\s*noqa|pylint:\\s*(?:disable|skip-file)"
			"|mypy:\\s*(?:ignore-errors|disable-error-code)|pyright:\\s*(?:basic|\\w+=false)|nosec\\b|pragma:\\s*no cover|pyre-(?:ignore|fixme))",
	} },
	{ "*.go", "*_test.go", {
		[PATTERN_COMMENT] = SLASH_COMMENT,
		[PATTERN_STRING] = QUOTED("\"") "|`[^`]*+`?|" CHARACTER,
		[PATTERN_TEST] = "^func\\s+(?:\\([^()]*\\)\\s*)?((?:Test(?!Main\\b)|Fuzz|Example)[^\\s(]*+)\\(|\\b(?:[FXP]?It|\\w+\\.Run)\\(\\s*" TITLE ",\\s*func",
		[PATTERN_ASSERTION] = "\\b(?:t|tb)\\.(?:Error|Fatal|Fail)\\w*\\(|\\b(?:assert|require)\\w*[.(]|\\bExpect\\(|\\b(?:s|suite)\\.(?:Require|Assert|Equal|True|False|NoError|Nil)\\w*\\(",
		[PATTERN_SKIP] = "^\\t\\Kt\\.Skip(?:f|Now)?(?=\\()|" NO_MEMBER "[XP](?:It|Describe|Context|When|Entry)(?=\\()",
		[PATTERN_CONDITION] = "\\b(?:t|tb|f|T\\(\\))\\.Skip(?:f|Now)?(?=\\()",
		[PATTERN_FOCUS] = NO_MEMBER "F(?:It|Describe|Context|When|Entry)(?=\\()",
		[PATTERN_SUPPRESSION_DIRECTIVE] = OPENER "\\K(?:nolint(?=\\s*(?:$|[:/]))|lint:(?:file-)?ignore|nosec\\b|revive:disable)",
		[PATTERN_CONDITION_DIRECTIVE] = "\\A//\\K(?:go:build| \\+build) .*",
	} },
	{ "*.rs", NULL, {
		[PATTERN_COMMENT] = SLASH_COMMENT,
		[PATTERN_STRING] = "\\bb?r(?<fence>#*)\"" UNTIL("\"\\k<fence>") "|" LONG_QUOTED("\"") "|" CHARACTER,
		[PATTERN_TEST] = "#\\[(?:\\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\\b[^{};]{0,2000}?\\bfn\\s+([^\\s(<]++)",
		[PATTERN_ASSERTION] = "\\b(?:prop_)?assert\\w*+!?\\s*[({]|#\\[should_panic",
		[PATTERN_SKIP] = "#\\[ignore\\b|#\\[cfg\\((?:any\\(\\)|(?i:false))\\)",
		[PATTERN_CONDITION] = "#\\[cfg_attr\\([^\\]]{0,200}\\bignore\\b|#\\[cfg\\((?!test\\))[^\\]]{0,200}\\](?=\\s*#\\[test\\])|#\\[test\\]\\s*\\K#\\[cfg\\([^\\]]{0,200}\\]",
		[PATTERN_SUPPRESSION] = "#!?\\[(?:cfg_attr\\([^\\]]{0,200}?)?(?:allow|expect)" ARGUMENTS "\\)?\\]",
	} },
	{ "*.{java,kt,kts,groovy,gradle,scala}", NULL, {
		[PATTERN_COMMENT] = SLASH_COMMENT,
		[PATTERN_STRING] = TRIPLE_QUOTED "|" EITHER_QUOTED "|`[^`\\n]*+`",
		[PATTERN_TEST] = "@(?:[\\w.]+\\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property)\\b" ARGUMENTS "?+(?:\\s*+@[\\w.]++" ARGUMENTS "?+)*+(*SKIP)" METHOD
			"|\\bpublic void (test\\w++)\\(\\)|" NO_MEMBER "(?:x?(?:test|it|should)\\(|def )" TITLE "\\(?\\)\\s*\\{",
		[PATTERN_ASSERTION] = NAMED_ASSERTION "\\s*[({<]|^[ \\t]*\\Kassert\\s|\\b(?:verify\\w*|fail|expectThat)\\s*[({]|\\.andExpect\\(|\\bshould(?:Be|Not|Throw|Have|Contain)\\w*",
		[PATTERN_SKIP] = "@(?:[\\w.]+\\.)?(?:Disabled|Ignore|PendingFeature)\\b|@Test\\s*\\([^()]{0,200}enabled\\s*=\\s*false|" NO_MEMBER "x(?:test|it|should|describe|context)(?=\\(\")",
		[PATTERN_CONDITION] = "@(?:(?:Dis|En)abled(?:If|On|For|In)\\w*|IgnoreIf)|\\bassume(?:True|False|That)(?=\\s*\\()",
		[PATTERN_SUPPRESSION] = "@(?:file:)?Suppress(?:Warnings|FBWarnings|Lint)?" ARGUMENTS,
		[PATTERN_SUPPRESSION_DIRECTIVE] = OPENER "\\K(?:NOPMD|NOSONAR|CHECKSTYLE[:. ]\\s*OFF|ktlint-disable|noinspection\\b)",
	} },
	{ "*.{cs,fs}", NULL, {
		[PATTERN_COMMENT] = SLASH_COMMENT,
		[PATTERN_STRING] = TRIPLE_QUOTED "|@\\$?\"(?:[^\"]++|\"\")*+\"?|" QUOTED("\"") "|" CHARACTER,
		[PATTERN_TEST] = "\\[<?(?:\\w*Fact|\\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\\b(?:[^\\[\\]]++|\\[[^\\[\\]]*+\\])*+\\]"
			"(?:\\s*+(?:\\[(?:[^\\[\\]]++|\\[[^\\[\\]]*+\\])*+\\]|#.*+))*+(*SKIP)(?:\\s*let\\s+(``[^`]+``|\\w+)|" METHOD ")",
		[PATTERN_ASSERTION] = "\\b\\w*Assert\\w*+[.(](?!Ignore|Skip|Inconclusive)|\\.Should\\w*+[(<]|\\bVerify\\w*\\(",
		[PATTERN_SKIP] = "(?:Fact|Theory|InlineData)\\s*\\([^()]{0,200}?\\K\\bSkip(?=\\s*=)|(?:\\[<?|(?:Test|TestMethod|TestFixture),\\s*)\\K(?:Ignore|Explicit)(?=[\\](>])|\\bIgnore(?=\\s*=\\s*\")",
		[PATTERN_CONDITION] = "\\bAssert\\.(?:Ignore|Inconclusive|Skip\\w*)|\\bSkip\\.If\\w*",
		[PATTERN_SUPPRESSION] = "#\\s*(?:pragma\\s+warning\\s+disable|nullable\\s+disable|nowarn).*|\\b(?:Unconditional)?SuppressMessage" ARGUMENTS "|\\bExcludeFromCodeCoverage\\b",
		[PATTERN_SUPPRESSION_DIRECTIVE] = OPENER "\\KReSharper disable",
	} },
	{ "*.php", "*{Test,Cest,Spec}.php", {
		[PATTERN_COMMENT] = SLASH_COMMENT "|#(?!\\[).*",
		[PATTERN_STRING] = HERE_DOCUMENT("<<<") "|" LONG_QUOTED("\"") "|" LONG_QUOTED("'"),
		/* `@test` stands in a comment, so every public method counts that is no fixture or provider. */
		[PATTERN_TEST] = "\\bfunction\\s+(test\\w++)|^(?: {4}|\\t)public\\s+function\\s+(?!setUp|tearDown|__|\\w*(?i:provide|data))(\\w++)(?=\\([^()]*\\)(?:\\s*:\\s*void)?\\s*\\{(?![^{}]*\\b(?:return|yield)\\b))"
			"|" NO_MEMBER "(?:it|test)\\(\\s*" TITLE,
		[PATTERN_ASSERTION] = NAMED_ASSERTION "\\(|\\bexpect(?:Exception\\w*|s)?\\(|(?:->|::)fail\\(",
		[PATTERN_SKIP] = "\\{\\s*(?:\\$this->|self::|static::)(?<=^ {8}\\$this->|^ {8}self::|^ {8}static::)\\KmarkTest(?:Skipped|Incomplete)|\\}\\)\\s*->\\K(?:skip|todo)(?=\\(\\s*['\")])",
		[PATTERN_CONDITION] = "\\bmarkTest(?:Skipped|Incomplete)|\\}\\)\\s*->\\Kskip\\w*|#\\[Requires\\w+",
		[PATTERN_FOCUS] = "\\}\\)\\s*->\\Konly(?=\\(\\))",
		[PATTERN_SUPPRESSION_DIRECTIVE] = "^[/*#\\s]*+\\K(?:@phpstan-ignore|@psalm-suppress|@?phpcs:(?:ignore|disable)|@codingStandardsIgnore(?!End)|@codeCoverageIgnore(?!End)|@SuppressWarnings)",
	} },
	{ "*.{rb,rake}", "{*_spec,*_test,test_*,spec_*}.rb", {
		[PATTERN_COMMENT] = "#.*|^=begin" UNTIL("^=end"),
		[PATTERN_STRING] = HERE_DOCUMENT("<<[~-]?") "|" EITHER_QUOTED "|%[qQwWr]?(?:\\([^()]*+\\)|\\{[^{}]*+\\}|\\[[^\\[\\]]*+\\])|(?<=[(,~] |\\(|match )/(?! )(?:[^/\\\\\\n]|\\\\.)++/",
		[PATTERN_TEST] = "^[ \\t]*+\\K(?:def\\s+(test_[^\\s(;]++)|(?:[xf]?(?:it|specify|scenario|example)|test|should)[ (]\\s*" TITLE "|[xf]?it\\s*\\{(.*))",
		[PATTERN_ASSERTION] = NAMED_ASSERTION "|\\b(?:refute\\w*|is_expected|flunk)\\b|\\bexpect\\s*[({]|\\.(?:should(?:_not)?|must_\\w+|wont_\\w+)\\b",
		[PATTERN_SKIP] = "^[ \\t]*+\\K(?:x(?:it|specify|scenario|example|describe|context|feature)\\b|(?:skip|pending)(?=$|[ (]\\s*(?:['\"]|$))(?!.*\\b(?:if|unless)\\b))"
			"|^[ \\t]*+(?:it|describe|context|scenario|RSpec\\.describe)\\b.*,\\s*\\K(?::(?:skip|pending)\\b|(?:skip|pending):\\s*(?:true|['\"]))",
		[PATTERN_CONDITION] = "^[ \\t]*+\\K(?:skip|pending|omit)\\b(?!\\s*[=.:])",
		[PATTERN_FOCUS] = "^[ \\t]*+\\Kf(?:it|specify|scenario|describe|context)(?=[ (]\\s*['\"A-Z{])|^[ \\t]*+(?:it|describe|context|scenario|RSpec\\.describe)\\b.*,\\s*\\K(?::focus\\b|focus:\\s*true)",
		[PATTERN_SUPPRESSION_DIRECTIVE] = OPENER "\\K(?:(?:rubocop|standard)\\s*:\\s*(?:disable|todo)|typed:\\s*(?:ignore|false)|steep:ignore|:nocov:)",
	} },
	{ "*.{c,h,cc,cpp,cxx,hh,hpp,hxx}", NULL, {
		[PATTERN_COMMENT] = SLASH_COMMENT "|^[ \\t]*#[ \\t]*if[ \\t]+0\\b" UNTIL("^[ \\t]*#[ \\t]*(?:endif|else)"),
		[PATTERN_STRING] = "R\"(?<fence>\\w{0,16})\\(" UNTIL("\\)\\k<fence>\"") "|" QUOTED("\"") "|" CHARACTER,
		[PATTERN_TEST] = "^[ \\t]*+\\K(?:(?:TYPED_)?TEST(?:_[FP])?\\s*\\(\\s*\\w+\\s*,\\s*(?:DISABLED_)?(\\w++)|(?:\\w*TEST_CASE\\w*|SCENARIO)\\s*\\((?:\\s*\\w+\\s*,)?\\s*" TITLE
			"|(?:BOOST_\\w+_TEST_CASE|START_TEST|TEST)\\s*\\(\\s*(\\w++))|\\b(?:RUN_TEST|cmocka_unit_test\\w*)\\s*\\(\\s*(\\w++)|^(?:static )?(?:void|int) (test_\\w++)\\([^()]*\\)\\s*\\{",
		[PATTERN_ASSERTION] = "(?<!define )\\b(?:(?:ck_|g_|static_)?assert\\w*+|(?:BOOST_|TEST_)?(?:ASSERT|EXPECT|CHECK|REQUIRE)\\w*+)\\s*\\(",
		[PATTERN_SKIP] = "[(,]\\s*\\KDISABLED_(?=\\w+\\s*[,)])|\\bTEST_IGNORE\\w*|\\bdoctest::skip\\b",
		[PATTERN_CONDITION] = "\\b(?:GTEST_SKIP|SKIP)(?=\\s*\\()|^[ \\t]*\\Kskip(?=\\(\\);)",
		[PATTERN_SUPPRESSION] = "#\\s*pragma\\s+(?:(?:GCC|clang)\\s+diagnostic\\s+ignored|warning\\s*\\(\\s*(?:disable|suppress)).*",
		[PATTERN_SUPPRESSION_DIRECTIVE] = OPENER "\\K(?:NOLINT(?!END)|cppcheck-suppress|LCOV_EXCL_(?:LINE|START))",
	} },
	{ "{CMakeLists.txt,*.cmake}", NULL, {
		[PATTERN_COMMENT] = "#.*",
		[PATTERN_STRING] = LONG_QUOTED("\""),
		[PATTERN_TEST] = "\\b(?i:add_test|gtest_discover_tests|catch_discover_tests)\\s*\\(\\s*(?:NAME\\s+)?([^\\s)]++)",
		[PATTERN_SKIP] = "\\b(?:DISABLED|WILL_FAIL)\\s+(?i:true|on|yes|1)\\b",
	} },
	{ "*.{sh,bash,bats}", NULL, {
		[PATTERN_COMMENT] = HASH_COMMENT,
		[PATTERN_STRING] = "\\\\.|" HERE_DOCUMENT("<<-?") "|" LONG_QUOTED("\"") "|'[^']*+'?",
		[PATTERN_TEST] = "^@test\\s+" TITLE,
		[PATTERN_ASSERTION] = "^[ \\t]*+\\K(?:(?:assert|refute)\\w*|\\[\\[? )",
		[PATTERN_CONDITION] = "^[ \\t]*+\\Kskip(?=$| ['\"])",
		[PATTERN_SUPPRESSION_DIRECTIVE] = OPENER "\\Kshellcheck\\s+disable",
	} },
	{ "*.{json,jsonc}", NULL, {
		[PATTERN_COMMENT] = SLASH_COMMENT,
		[PATTERN_STRING] = QUOTED("\""),
	} },
	{ "*.{xml,xml.dist,csproj,fsproj,props,targets,runsettings}", NULL, {
		[PATTERN_COMMENT] = "<!--" UNTIL("-->"),
	} },
	{ "{*.{toml,ini,cfg,yml,yaml,neon,neon.dist,properties,mk},.{coveragerc,rspec,nycrc,c8rc,simplecov},{GNUm,M,m}akefile,{,.}{J,j}ustfile}", NULL, {
		[PATTERN_COMMENT] = HASH_COMMENT,
		[PATTERN_STRING] = EITHER_QUOTED,
	} },
};
/* clang-format on */

const struct dialect *dialect_of(const char *path)
{
	const char *name = path_name(path);
	for (size_t i = 0; i < COUNT_OF(dialects); i++)
		if (glob_match(dialects[i].files, name))
			return &dialects[i];
	/* A script often has no extension. */
	bool is_script =
		!strchr(name, '.') && glob_covers("**/{script,scripts,bin,tools,ci,.ci,hack}/*", path);
	return is_script ? dialect_of("script.sh") : NULL;
}

bool dialect_in_test_folder(const char *path)
{
	return glob_covers("**/{test,tests,Tests,spec,__tests__,e2e,*.Tests,*.Test}/*", path);
}

bool dialect_names_test(const struct dialect *dialect, const char *path)
{
	return dialect && dialect->test_files && glob_match(dialect->test_files, path_name(path));
}
