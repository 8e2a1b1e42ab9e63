/* The trees that the parser builds, what it refuses, and that it loses no command. */
#include <time.h>

#include "shell_parse.h"

struct example {
	const char *source, *tree;
};

static void show(struct buf *out, const struct statement *statement);
static void show_word(struct buf *out, const char *before, const struct word *word, const char *after);

static void show_expansion(struct buf *out, const struct part *part)
{
	if (part->body) {
		buf_printf(out, "%c(", part->kind == PART_PROCESS ? part->text.ptr[0] : '$');
		show(out, part->body);
		buf_putc(out, ')');
	} else if (part->kind == PART_ARITHMETIC) {
		show_word(out, "$((", part->operands.items, "))");
	} else if (part->kind == PART_ARRAY) {
		buf_putc(out, '(');
		vec_each(element, &part->operands)
			show_word(out, element == part->operands.items ? "" : " ", element, "");
		buf_putc(out, ')');
	} else {
		buf_printf(out, "${%.*s", STR_ARG(part->text));
		show_word(out, "[", part->subscript, "]");
		buf_printf(out, "%s%.*s", part->operation.len ? " " : "", STR_ARG(part->operation));
		show_word(out, " ", part->operands.items, "");
		buf_putc(out, '}');
	}
}

/* Quoted text is shown in single quotes, a quoted expansion in double ones. */
static void show_word(struct buf *out, const char *before, const struct word *word, const char *after)
{
	if (!word)
		return;
	buf_puts(out, before);
	vec_each(part, &word->parts) {
		const char *quote = !part->quoted ? "" : part->kind == PART_TEXT ? "'" : "\"";
		buf_puts(out, quote);
		if (part->kind == PART_TEXT)
			buf_add(out, part->text);
		else
			show_expansion(out, part);
		buf_puts(out, quote);
	}
	buf_puts(out, after);
}

static void show_head(struct buf *out, const struct statement *statement)
{
	static const char *const names[] = {
		[STATEMENT_CHAIN] = "chain", [STATEMENT_PIPELINE] = "pipe", [STATEMENT_SUBSHELL] = "sub",
		[STATEMENT_IF] = "if",	     [STATEMENT_WHILE] = "while",   [STATEMENT_FOR] = "for ",
		[STATEMENT_CASE] = "case",   [STATEMENT_FUNCTION] = "def ", [STATEMENT_EXPRESSION] = "test",
	};
	size_t start = out->len;
	buf_add(out, str_of(names[statement->kind]));
	buf_add(out, statement->name);
	vec_each(assignment, &statement->assignments) {
		buf_printf(out, "%s%.*s", out->len > start ? " " : "", STR_ARG(assignment->name));
		show_word(out, "[", assignment->subscript, "]");
		show_word(out, assignment->appends ? "+=" : "=", &assignment->value, "");
	}
	vec_each(word, &statement->words)
		show_word(out, out->len > start ? " " : "", word, "");
}

static void show(struct buf *out, const struct statement *statement)
{
	static const char *const signs[] = { [REDIRECT_READ] = "<",
					     [REDIRECT_WRITE] = ">",
					     [REDIRECT_APPEND] = ">>",
					     [REDIRECT_DUPLICATE] = "=",
					     [REDIRECT_TEXT] = "<<" };
	bool is_list = statement->kind == STATEMENT_LIST;
	buf_printf(out, "%s%s", statement->after_failure ? "||" : "", statement->negated ? "!" : "");
	show_head(out, statement);
	buf_puts(out, is_list ? "{" : statement->children.len ? "(" : "");
	vec_each(child, &statement->children) {
		buf_puts(out, child == statement->children.items ? "" : "; ");
		show(out, *child);
	}
	buf_puts(out, is_list ? "}" : statement->children.len ? ")" : "");
	vec_each(redirect, &statement->redirects)
		show_word(out, str_format(arena, " %d%s", redirect->fd, signs[redirect->kind]),
			  redirect->target, "");
	buf_puts(out, statement->in_background ? " &" : "");
}

static const struct statement *parsed(struct str source)
{
	struct script script = shell_parse(arena, source);
	if (!script.body)
		fail_msg("%s: %.*s", script.problem, STR_ARG(str_take(source, 500)));
	return script.body;
}

static void check(const struct example *examples, size_t count)
{
	for (const struct example *it = examples; it < examples + count; it++) {
		struct buf tree = { .arena = arena };
		show(&tree, parsed(str_of(it->source)));
		assert_string_equal(buf_cstr(&tree), it->tree);
	}
}

TEST(lists_and_pipelines_keep_their_shape)
{
	static const struct example examples[] = {
		{ "", "{}" },
		{ "# only 'this\n\n", "{}" },
		{ "a b; c & d\ne", "{a b; c &; d; e}" },
		{ "a && b ||\n c | d |& e &", "{chain(a; b; ||pipe(c; d; e)) &}" },
		{ "a | b | c\nd -f 2>&1", "{pipe(a; b; c); d -f 2=1}" },
		{ "! a | b; ! ! c; time -p { d; }; time", "{!pipe(a; b); c; {d}; {}}" },
		{ "!(a)", "{!sub({a})}" },
		{ "a#b c #d\\\ne", "{a#b c; e}" },
		{ "gi\\\nt &\\\n& i\\\nf a; then $\\\n(b); fi", "{chain(git; if({a}; {$({b})}))}" },
		{ "a\r\nb 'c'\r\n", "{a\r; b 'c'\r}" },
		{ "a if then } ]]; 'if'; v=1 if", "{a if then } ]]; 'if'; v=1 if}" },
	};
	check(examples, COUNT_OF(examples));
}

TEST(compound_commands_keep_their_shape)
{
	static const struct example examples[] = {
		{ "if a; then b; elif c; then d; else e; fi >f", "{if({a}; {b}; {c}; {d}; {e}) 1>f}" },
		{ "while a; do b; done; until c; do d; done", "{while({a}; {b}); while(!{c}; {d})}" },
		{ "for v in a do; do b; done; for v do c; done; select v in; { d; }",
		  "{for v a do({b}); for v \"${@}\"({c}); for v({d})}" },
		{ "for ((i=$(a);;)) do b; done", "{while(test i=$({a});;; {b})}" },
		{ "case a in b|c) d;; (esac) ;& *) e;;& f) g\nesac",
		  "{case a b c esac * f({d}; {}; {e}; {g})}" },
		{ "f() { a; }; function g ( b ); function h() (( 1 ))",
		  "{def f({a}); def g(sub({b})); def h(test  1 )}" },
		{ "[[ a < b && ! ( c =~ (d e)|f ) ]]", "{test a b ! c =~ (d e)|f}" },
		{ "((a) ; b); $((c) )", "{sub({sub({a}); b}); $({sub({c})})}" },
		{ "coproc a b; coproc n { c; }", "{sub(a b) &; sub({c}) &}" },
		{ "{ { a; } }; if (b) then c; fi", "{{{a}}; if({sub({b})}; {c})}" },
	};
	check(examples, COUNT_OF(examples));
}

TEST(words_are_split_into_parts)
{
	static const struct example examples[] = {
		{ "a 'b c'\"d\"\\ e \"\" \"$v\" ''$v", "{a 'b cd 'e '' \"${v}\" ''${v}}" },
		{ "a \"\\a\\$\\\"\" $ a$ \"$\" $\"b\" \\", "{a '\\a$\"' $ a$ '$' 'b' '\\'}" },
		{ "a $'\\x41\\101\\u00e9\\n\\'\\q' $'b\\0c'", "{a 'AAé\n'\\q' 'b'}" },
		{ "a $12 ${12} $? ${#} ${#v} ${!v} ${v[i+1]}",
		  "{a ${1}2 ${12} ${?} ${#} ${v length} ${v !} ${v[i+1]}}" },
		{ "a ${v:-b c} \"${v:-b}\" \"${v%%*.}\" ${v//b/c} ${(f)v}",
		  "{a ${v :- b c} \"${v :- 'b'}\" \"${v %% *.}\" ${v // b/c} ${ unknown '(f)v'}}" },
		{ "a <(b) x>(c) $((1+(2))) $[3] ${ d; }", "{a <({b}) x>({c}) $((1+(2))) $((3)) $({d})}" },
		{ "a `b \\`c\\`` \"`d \\\"e f\\\"`\"", "{a $({b $({c})}) \"$({d 'e f'})\"}" },
		{ "a @(b|c d) !(e)*", "{a @(b|c d) !(e)*}" },
		{ "v=a w+=b x[1 + 2]= y=(c\n# d\n[4]=e) f g=h", "{v=a w+=b x[1 + 2]= y=(c [4]=e) f g=h}" },
		{ "local v=(a $(b)) w", "{local v=(a $({b})) w}" },
	};
	check(examples, COUNT_OF(examples));
}

TEST(redirections_know_their_kind)
{
	static const struct example examples[] = {
		{ "a <b >c 2>>d &>e &>>f >|g 3<>h {v}>i", "{a 0<b 1>c 2>>d 1>e 1>>f 1>g 3>>h -1>i}" },
		{ "a 2>&1 >&f <&3 4>&- b 5 >c 6x>d", "{a b 5 6x 2=1 1>f 0=3 4=- 1>c 1>d}" },
		{ "a <<<b$v", "{a 0<<'b'\"${v}\"'\n'}" },
		{ "a <<A <<-'B' | b\n$v \"\\$\\\"\nA\n\t$v\n\tB\nc",
		  "{pipe(a 0<<\"${v}\"' \"$\\\"\n' 0<<'$v\n'; b); c}" },
		{ "a <<E\n E\nEx\nb\\\nE\nE\\\n\nc", "{a 0<<' E\nEx\nbE\n'; c}" },
		{ "a <<E\nno end", "{a 0<<'no end\n'}" },
		{ "a <<E", "{a 0<<''}" },
		{ "a <<E\r\nb\r\nE\r\nc", "{a 0<<'b\r\n'; c}" },
		{ "a $(b <<E\n)'\nE) c", "{a $({b 0<<')'\n'}) c}" },
		{ "a <<E $(b\nc)\nd\nE", "{a $({b; c}) 0<<'d\n'}" },
		{ "v=$(a <<E)\nb\nE\nc", "{v=$({a 0<<'b\n'}); c}" },
	};
	check(examples, COUNT_OF(examples));
}

TEST(a_source_is_the_text_without_blanks_or_comment)
{
	const struct statement *list = parsed(str_of("  a 'b'  >c # d\n{ e; } 2>f  && g | h ;"));
	assert_str(list->children.items[0]->source, "a 'b'  >c");
	assert_str(list->children.items[0]->words.items[1].source, "'b'");
	const struct statement *chain = list->children.items[1];
	assert_str(chain->source, "{ e; } 2>f  && g | h");
	assert_str(chain->children.items[0]->source, "{ e; } 2>f");
	assert_str(chain->children.items[1]->source, "g | h");
}

static size_t count_named(const struct commands *commands, const char *name)
{
	size_t count = 0;
	vec_each(command, commands)
		count += str_is((*command)->words.items[0].source, name);
	return count;
}

TEST(a_command_is_found_wherever_bash_would_run_it)
{
	static const char *const sources[] = {
		"a \"${v:-'$(x)'}\"",
		"a $(( '$(x)' ))",
		"v['$(x)']=1",
		"a ${v:-<(x)}",
		"a ${v:`x`}",
		"a <<E\n  '$(x)'\nE",
		"a <<E\n${v:-`x`}\nE",
		"a[ #]; x",
		">&-x",
		"a # \\\nx",
		"a <<'E'\n\\\nE\nx",
		"a <<$v\n$v\nx",
		"a <<''\n\nx",
		"a $(case v in v) x;; esac)",
		"a $(b # )\nx)",
		"a ${v:-{}; x; b }",
		"a @($(x))",
		"[[ v =~ ($(x)) ]]",
		"v=([$(x)]=1)",
		"a $'\\''; x # '",
		"a <<E\nE\\\n\nx",
	};
	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		struct commands commands = { 0 };
		collect(parsed(str_of(sources[i])), &commands);
		if (count_named(&commands, "x") != 1)
			fail_msg("x is lost in: %s", sources[i]);
	}
}

TEST(what_is_not_understood_is_a_problem_with_a_line)
{
	static const struct {
		const char *source;
		int line;
		const char *problem;
	} examples[] = {
		{ "a\nb 'c\nd", 2, "a quote is never closed" },
		{ "a \"b", 1, "a quote is never closed" },
		{ "a $'b\\'", 1, "a quote is never closed" },
		{ "a `b", 1, "a backtick is never closed" },
		{ "a ${b", 1, "a brace is never closed" },
		{ "a $((1", 1, "a bracket is never closed" },
		{ "a $(b", 1, "')' is missing" },
		{ "if a; then\nb", 2, "'fi' is missing" },
		{ "a\n\ndone", 3, "'done' is unexpected" },
		{ "a |", 1, "the command ends too early" },
		{ "a >\nb", 1, "a line ends too early" },
		{ "{ }", 1, "'}' is unexpected" },
		{ "if a; then b; fi\r\n", 2, "'fi' is missing" },
		{ "a\nb `\n\n(`", 2, "the command ends too early" },
		{ "a >&'$(x)'", 1, "a quoted substitution" },
		{ "v=([\\`x\\`]=1)", 1, "a quoted substitution" },
		{ "v=1 >f a[ ; x ; ]", 1, "the end of a subscript" },
		{ "((x; ${v:-(}))", 1, "the end of a bracket" },
		{ "v=(*(\nx\n))", 1, "a bracket is never closed" },
		{ "a <<$(b)\n$(b)", 1, "the delimiter" },
		{ "a $(b <<E) '\nE\n'\nx", 1, "a here-document is not closed" },
	};
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		struct script script = shell_parse(arena, str_of(examples[i].source));
		if (script.body || script.past_limit || script.line != examples[i].line ||
		    !str_starts(str_of(script.problem), examples[i].problem))
			fail_msg("%s gives line %d: %s", examples[i].source, script.line,
				 str_of(script.problem).ptr);
	}
	assert_null(shell_parse(arena, (struct str){ "a\0b", 3 }).body);
}

static struct str nest(const char *opener, const char *core, const char *closer, size_t count)
{
	struct buf out = { .arena = arena };
	for (size_t i = 0; i < count; i++)
		buf_puts(&out, opener);
	buf_puts(&out, core);
	for (size_t i = 0; i < count; i++)
		buf_puts(&out, closer);
	return buf_str(&out);
}

TEST(size_and_depth_are_limited)
{
	static const char *const pairs[][2] = {
		{ "( ", " )" },	     { "{ ", "; }" },	{ "\"$(", ")\"" },
		{ "${v:-", "}" },    { "$((", "))" },	{ "$[", "]" },
		{ "${v[", "]}" },    { "v=(<(", "))" }, { "if a; then ", "; fi" },
		{ "f() { ", "; }" }, { "(", ") " },
	};
	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		parsed(nest(pairs[i][0], "a", pairs[i][1], SHELL_MAX_DEPTH));
		assert_true(shell_parse(arena, nest(pairs[i][0], "a", pairs[i][1], SHELL_MAX_DEPTH + 1))
				    .past_limit);
		assert_true(shell_parse(arena, nest(pairs[i][0], "a", pairs[i][1], 50000)).past_limit);
	}
	parsed(nest("a", "", "", SHELL_MAX_SIZE));
	assert_true(shell_parse(arena, nest("a", "", "", SHELL_MAX_SIZE + 1)).past_limit);
}

TEST(arithmetic_that_turns_out_to_be_a_subshell_is_not_retried_without_end)
{
	parsed(nest("$((", "a", ") )", 6));
	assert_true(shell_parse(arena, nest("$((", "a", ") )", 30)).past_limit);
}

static clock_t time_to_parse(const char *link, size_t count)
{
	struct str source = nest(link, "a", "", count);
	clock_t start = clock();
	parsed(source);
	clock_t taken = clock() - start;
	arena_free(arena);
	return taken;
}

/* Thirty times the length would take 900 times as long if the time were quadratic. */
TEST(a_flat_chain_is_not_depth_and_takes_linear_time)
{
	static const char *const links[] = { "a && ", "a | ", "a;",    "a ",   "! ",	     "v=1 ",
					     "\\ ",   "'a'b", "a\\\n", "<<E ", "a <<E\nE\n", "$((a) )" };
	for (size_t i = 0; i < COUNT_OF(links); i++)
		assert_true(time_to_parse(links[i], 60000) <
			    200 * (time_to_parse(links[i], 2000) + CLOCKS_PER_SEC / 2000));
}

TEST(every_command_of_a_generated_script_is_found_once)
{
	struct generator generator = { .seed = 1 };
	for (int round = 0; round < 3000; round++, arena_free(arena)) {
		struct commands commands = { 0 };
		collect(parsed(generate(&generator)), &commands);
		assert_int_equal(commands.len, generator.commands);
		for (size_t i = 0; i < generator.commands; i++)
			assert_int_equal(count_named(&commands, str_format(arena, "c%zu", i)), 1);
	}
}

TEST(a_damaged_script_gives_a_tree_or_a_problem)
{
	static const char signs[] = "'\"`\\$(){}[]<>|&;#\n ";
	struct generator generator = { .seed = 2 };
	for (int round = 0; round < 10000; round++, arena_free(arena)) {
		struct str whole = generate(&generator);
		size_t length = round % 2 ? whole.len : 1 + next_random(&generator.seed) % whole.len;
		char *text = memcpy(arena_alloc(arena, length, 1), whole.ptr, length);
		text[next_random(&generator.seed) % length] =
			signs[next_random(&generator.seed) % strlen(signs)];
		struct script script = shell_parse(arena, (struct str){ text, length });
		assert_true(!script.body != !script.problem);
		if (script.body)
			show(&(struct buf){ .arena = arena }, script.body);
		else
			assert_in_range(script.line, 1, length + 1);
	}
}

RUN_TESTS(CASE(lists_and_pipelines_keep_their_shape), CASE(compound_commands_keep_their_shape),
	  CASE(words_are_split_into_parts), CASE(redirections_know_their_kind),
	  CASE(a_source_is_the_text_without_blanks_or_comment),
	  CASE(a_command_is_found_wherever_bash_would_run_it),
	  CASE(what_is_not_understood_is_a_problem_with_a_line), CASE(size_and_depth_are_limited),
	  CASE(arithmetic_that_turns_out_to_be_a_subshell_is_not_retried_without_end),
	  CASE(a_flat_chain_is_not_depth_and_takes_linear_time),
	  CASE(every_command_of_a_generated_script_is_found_once),
	  CASE(a_damaged_script_gives_a_tree_or_a_problem))
