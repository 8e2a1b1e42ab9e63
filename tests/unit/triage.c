/* The signals of triage, tracks that a diff outgrows, and the challenge. The cases are model-labelled. */
#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "core/git.h"
#include "flow/steps.h"
#include "flow/tracks.h"
#include "flow/triage.h"
#include "spec/create.h"

static const char *root;

static void put(const char *path, const char *text)
{
	assert_true(file_store(path_join(arena, root, path), str_of(text), NULL));
}

static void git(const char *const *args)
{
	assert_non_null(git_line(arena, root, args));
}

static void remove_folder(void *path)
{
	dir_remove(path);
}

static struct flow project(const char *settings)
{
	root = dir_make_temporary(arena, "rein-triage", NULL);
	assert_non_null(root);
	arena_defer(arena, remove_folder, str_dup(arena, str_of(root)));
	git(WORDS("init", "--quiet"));
	put("db/migrations/001_start.sql", "");
	put("web/index.js", "");
	git(WORDS("add", "--all"));
	git(WORDS("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false",
		  "commit", "--quiet", "--no-verify", "--message=Start"));
	struct flow flow = { arena, repo_find(arena, root), .run = run_new(arena, "c") };
	struct findings errors = { 0 };
	assert_true(config_parse(arena, "config.yaml", str_of(str_format(arena, "version: 1\n%s", settings)),
				 &flow.config, &errors));
	return flow;
}

static void approve(struct flow *flow, const char *track, const char *proposal)
{
	put("openspec/changes/c/.openspec.yaml",
	    str_format(arena, "schema: spec-driven\nx-track: %s\n", track));
	put("openspec/changes/c/proposal.md", proposal);
	flow->framing = framing_read(arena, root, flow->run.folder);
	flow->run.approved = flow->framing.hash;
}

static void expect(const struct flow *flow, bool outgrown, const char *paths)
{
	for (struct str rest = str_of(paths), path; str_next(&rest, ' ', &path);) {
		struct strings one = strings_of(arena, WORDS(str_dup(arena, path)));
		if ((track_outgrown(flow, &one) != NULL) != outgrown)
			fail_msg("%s should %soutgrow track %s", *one.items, outgrown ? "" : "not ",
				 flow->framing.track);
	}
}

TEST(migrations_schemas_and_contracts_outgrow_m)
{
	static const char paths[] =
		"db/migrations/002_add.sql db/migrate/20260101_add_user.rb shop/migrations/0002_auto.py "
		"prisma/migrations/20260101_x/migration.sql src/main/resources/db/migration/V2__add.sql "
		"alembic/versions/ab12_add.py migrations/versions/ab12_add.py migrations/Version20260101.php "
		"database/migrations/2026_01_01_create.php Api/Migrations/20260101_Init.cs drizzle/0001_x.sql "
		"src/main/resources/db/changelog/add.xml prisma/schema.prisma db/schema.rb schema.sql api/openapi.yaml "
		"docs/swagger.json api/shop.openapi.yml openapi-v3.json proto/shop/v1/cart.proto schema.graphql";
	struct flow flow = project("");
	approve(&flow, "M", "No migrations are needed, and the work is in src/ and api/.");
	expect(&flow, true, paths);
	approve(&flow, "L", "");
	expect(&flow, false, paths);
}

TEST(look_alikes_do_not)
{
	struct flow flow = project("");
	approve(&flow, "S", "");
	expect(&flow, false,
	       "src/migrate/run.c src/migrations/index.ts shop/migrations/__init__.py db/migrations/README.md "
	       "tests/migrations/0001_x.sql src/migrations/0001_x.test.ts testdata/openapi.yaml examples/a.proto "
	       "vendor/x/a.proto openapitools.json openapi-generator-config.yaml src/openapi.ts src/queries/cart.graphql "
	       "src/schema.ts tsconfig.schema.json queries/report.sql src/immigration/001.ts package.json");
}

TEST(only_a_manifest_in_a_new_folder_is_a_new_component)
{
	struct flow flow = project("components: {planned: {path: planned, commands: {test: x}}}");
	static const char known[] =
		"web/package.json planned/go.mod Shop.Tests/Shop.Tests.csproj examples/a/go.mod";
	for (struct str rest = str_of(known), path; str_next(&rest, ' ', &path);)
		put(str_dup(arena, path), "");
	put("services/billing/package.json", "");
	approve(&flow, "M", "Add a dependency to package.json.");
	expect(&flow, false, known);
	expect(&flow, true, "services/billing/package.json");
	approve(&flow, "M", "It lives in `services/billing/`.");
	expect(&flow, false, "services/billing/package.json");
}

TEST(what_the_approved_framing_names_is_no_surprise)
{
	struct flow flow = project("");
	approve(&flow, "M", "Add a file to db/migrations/, edit **openapi.yaml** and 修改proto/*.proto文件.");
	expect(&flow, false, "db/migrations/002_add.sql api/openapi.yaml proto/cart.proto");
	expect(&flow, true, "other/migrations/002_add.sql db/schema.rb rpc/cart.proto");
	flow.run.approved = "another";
	expect(&flow, true, "api/openapi.yaml");
}

TEST(a_project_has_tracks_and_paths_of_its_own)
{
	struct flow flow = project("tracks:\n"
				   "  L: {paths: [src/format.c, '!internal']}\n"
				   "  docs: {spec: false}\n"
				   "  security: {spec: true, design: required, paths: [src/auth]}\n"
				   "  XL: {spec: true, design: required, adr: required}\n");
	approve(&flow, "M", "");
	expect(&flow, true, "src/format.c src/auth/login.c api/a.proto");
	expect(&flow, false, "internal/a.proto src/cart.c");
	approve(&flow, "docs", "");
	expect(&flow, true, "src/auth/login.c api/a.proto");
	approve(&flow, "security", "");
	expect(&flow, false, "src/auth/login.c");
	expect(&flow, true, "api/a.proto");
	approve(&flow, "XL", "");
	expect(&flow, false, "src/format.c src/auth/login.c api/a.proto");
}

TEST(only_a_plain_order_decides)
{
	static const char *const cases[][2] = {
		{ "L", "Add a refunds route to api/openapi.yaml" },
		{ "L", "Carts are slow. Please add an index in db/migrations/." },
		{ "L", "Add a nickname column to the database" },
		{ "L", "Drop the legacy_users database table." },
		{ "L", "Remove getUser from the public API" },
		{ "L", "Ajouter une colonne pseudo dans la base de données" },
		{ "L", "在api/openapi.yaml中添加退款接口" },
		{ "L", "给数据库的用户表添加昵称字段" },
		{ "S", "Fix a typo in README.md" },
		{ "S", "Corriger une faute de frappe dans le README" },
		{ "S", "修复文档中的错别字" },
		{ "", "Fix the handler to match api/openapi.yaml" },
		{ "", "Update the handler to match api/openapi.yaml" },
		{ "", "Create a client from api/openapi.yaml" },
		{ "", "Add paging without touching api/openapi.yaml" },
		{ "", "Add tests for the database migration" },
		{ "", "Add a column to the report table" },
		{ "", "Add a column to the database viewer" },
		{ "", "Add rate limits to the public API gateway" },
		{ "", "Rename the option, with no breaking change" },
		{ "", "The app crashes after a database migration" },
		{ "", "Fix a typo in the column name and add a discount" },
	};
	struct flow flow = project("");
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct reasons reasons = triage_measure(arena, flow.repo, &flow.config, cases[i][1]);
		const char *track = "";
		vec_each(reason, &reasons)
			track = reason->track ? reason->track->name : track;
		if (!same(track, cases[i][0]))
			fail_msg("'%s' gives '%s', not '%s'", cases[i][1], track, cases[i][0]);
	}
}

TEST(a_name_keeps_the_words_that_matter)
{
	assert_string_equal(triage_name(arena, "Give a discount on bulk orders!"),
			    "give-discount-bulk-orders");
	assert_string_equal(triage_name(arena, "Créer un cœur pour l’élève"), "creer-coeur-eleve");
	assert_string_equal(triage_name(arena, "$(touch x) ../../`y`"), "touch-x-y");
	assert_true(str_starts(str_of(triage_name(arena, "添加批量折扣")), "change-"));
	assert_string_not_equal(triage_name(arena, "给API添加折扣"), triage_name(arena, "给API添加退款"));
}

TEST(any_text_gives_a_valid_name)
{
	static const char *const pieces[] = { "archive",
					      "-",
					      " ",
					      "é",
					      "折",
					      "\xff",
					      "the",
					      "A",
					      "9",
					      "/",
					      "..",
					      "\n",
					      "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" };
	uint32_t seed = 5;
	for (int round = 0; round < 2000; round++) {
		struct buf text = { .arena = arena };
		for (uint32_t count = next_random(&seed) % 8; count; count--)
			buf_puts(&text, pieces[next_random(&seed) % COUNT_OF(pieces)]);
		const char *name = triage_name(arena, buf_cstr(&text));
		if (!spec_check_change_name(arena, name, NULL) || strlen(name) > 47)
			fail_msg("'%s' gives '%s'", buf_cstr(&text), name);
	}
}

/* A change with a design, whose architect gives `answer`. Each call adds a byte to .git/calls. */
static void open_design(struct flow *flow, const char *answer)
{
	*flow = project("");
	approve(flow, "M", "Why not.");
	put("openspec/changes/c/design.md",
	    "We add a **plugin registry**\r\nfor carriers. Rates are cached in Redis. See docs/adr/1.md.\r\n");
	put("docs/adr/1.md", "Prices are kept as floats.");
	put(".harness/config.yaml", "version: 1\nworkflow: {agent: model}\n"
				    "agents: {model: 'printf x >>.git/calls; cat .git/answer'}\n");
	put(".git/answer", answer);
	assert_int_equal(flow_open(arena, repo_find(arena, root), "c", FLOW_WRITE, flow).verdict, APPROVE);
	assert_true(challenge_is_due(flow));
}

static size_t calls(void)
{
	struct str marks = { 0 };
	file_read(arena, path_join(arena, root, ".git/calls"), KB, &marks, NULL);
	return marks.len;
}

TEST(a_challenge_counts_only_what_it_can_quote)
{
	struct flow flow;
	open_design(
		&flow,
		"{\"decisions\": [{\"action\": \"Drop\", \"quote\": \"a plugin registry for carriers\", \"reason\": \"One.\"},"
		"{\"action\": \"drop\", \"quote\": \"A plugin registry for carriers\", \"reason\": \"Twice.\"},"
		"{\"action\": \"keep\", \"quote\": \"Rates are cached\"},"
		"{\"action\": \"change\", \"quote\": \"kept as floats\", \"reason\": \"Rounding.\", \"instead\": \"Cents.\"},"
		"{\"action\": \"simplify\", \"quote\": \"a Kafka cluster\", \"reason\": \"Invented.\"},"
		"{\"action\": \"drop\", \"quote\": \"e\", \"reason\": \"Anywhere.\"}]}");
	struct outcome outcome = challenge_run(&flow);
	assert_int_equal(outcome.verdict, APPROVE);
	assert_non_null(strstr(outcome.message, "2 discarded"));
	assert_int_equal(flow.run.gate_removed, 1);
	assert_string_equal(flow.run.challenge,
			    "- drop \"a plugin registry for carriers\" (openspec/changes/c/design.md): One.\n"
			    "- change \"kept as floats\" (docs/adr/1.md): Rounding.\n  Instead: Cents.\n");
	flow_close(&flow);

	put("openspec/changes/c/design.md", "Revised.");
	flow_open(arena, flow.repo, "c", FLOW_READ, &flow);
	assert_false(challenge_is_due(&flow));
}

TEST(a_challenge_that_is_repeated_is_not_paid_again)
{
	struct flow flow;
	open_design(&flow, "{\"decisions\": [{\"action\": \"keep\", \"quote\": \"Rates are cached\"}]}");
	for (int round = 0; round < 2; round++)
		assert_int_equal(challenge_run(&flow).verdict, APPROVE);
	assert_int_equal(calls(), 1);
	assert_null(flow.run.challenge);
	assert_int_equal(flow.run.gate_removed, 0);
	flow_close(&flow);
}

TEST(an_unreadable_architect_measures_nothing_and_traps_nobody)
{
	struct flow flow;
	open_design(&flow, "{\"decisions\": [{\"action\": \"rethink\", \"quote\": \"Rates are cached\"}]}");
	assert_int_equal(challenge_run(&flow).verdict, ABSTAIN);
	assert_int_equal(calls(), 2);
	assert_true(flow.run.gate_removed == RUN_NOT_MEASURED);
	assert_false(challenge_is_due(&flow));
	flow_close(&flow);
}

RUN_TESTS(CASE(migrations_schemas_and_contracts_outgrow_m), CASE(look_alikes_do_not),
	  CASE(only_a_manifest_in_a_new_folder_is_a_new_component),
	  CASE(what_the_approved_framing_names_is_no_surprise),
	  CASE(a_project_has_tracks_and_paths_of_its_own), CASE(only_a_plain_order_decides),
	  CASE(a_name_keeps_the_words_that_matter), CASE(any_text_gives_a_valid_name),
	  CASE(a_challenge_counts_only_what_it_can_quote),
	  CASE(a_challenge_that_is_repeated_is_not_paid_again),
	  CASE(an_unreadable_architect_measures_nothing_and_traps_nobody))
