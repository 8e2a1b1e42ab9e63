/*
 * The parser against its peers: it accepts what `bash -n` accepts, and finds the commands and words that
 * shfmt finds. Nothing is executed. Arguments name JSONL files, whose lines each hold a further "command" to
 * compare.
 * Expect differences where backticks hold a backslash: shfmt 3.6 keeps some that bash removes.
 */
#include <json-c/json_tokener.h>
#include <stdlib.h>

#include "shell_parse.h"

#include "base/file.h"
#include "base/json.h"
#include "base/proc.h"

#define GENERATED 300

static const char *const samples[] = {
	"git commit -m \"$(cat <<'EOF'\nFix parser\n\nIt's done (mostly) `x` $HOME \"q\"\nEOF\n)\"",
	"git add -A && git commit -m \"$(cat <<'EOF'\n1) first :)\ndon't\nEOF\n)\" && git push",
	"git commit -m \"$(cat <<EOF\nmsg\nEOF)\"",
	"gh pr create --title \"x\" --body \"$(cat <<'EOF'\n## Summary\n- a\n```sh\nls\n```\nEOF\n)\"",
	"cat <<EOF | grep a\ntext\nEOF\n",
	"cat <<EOF|grep a\ntext\nEOF\n",
	"python3 - <<'EOF' | sort | head -5\nprint(1)\nEOF\n",
	"python3 - <<'EOF' 2>&1 | tail -5\nprint(1)\nEOF\n",
	"cat <<EOF > notes && make\ntext\nEOF\n",
	"cat > notes <<'EOF'\ntext\nEOF\nmake test",
	"cat <<EOF && echo done\ntext\nEOF\n",
	"cat <<EOF; echo done\ntext\nEOF\n",
	"python3 <<EOF &\nprint(1)\nEOF\nwait",
	"cat <<A <<B\n1\nA\n2\nB\n",
	"cat > a <<A && cat > b <<B\n1\nA\n2\nB\n",
	"cat <<-EOF\n\ttext\n\tEOF\nls",
	"cat <<EOF\nEOF_MARK is text\nmake clean\nEOF\nls",
	"cat <<'EOF'\n  EOF\nmake clean\nEOF\nls",
	"cat <<EOF\nnow $(date)\nEOF\n",
	"cat <<EOF\n  $(date)\nEOF\n",
	"cat <<EOF\nnow `date`\nEOF\n",
	"cat > a.tex <<'EOF'\n\\section{x}\nEOF\nls",
	"cat <<EOF -n\ntext\nEOF\n",
	"echo \"a $(echo \"b $(echo \"c\")\") d\"",
	"echo 'it'\\''s' \"x\"'y'z",
	"bash -c \"cd x && echo \\\"hi\\\"\"",
	"printf $'a\\'b\\n'",
	"find . -name '*.o' -exec ls {} \\; -o \\( -type d \\)",
	"diff <(sort a) <(sort b) > >(tee log)",
	"git push 2>/dev/null --force origin",
	"echo a > f b c",
	"cd x && make > log 2>&1",
	"for f in *.c; do gcc -c \"$f\" || break; done",
	"git ls-files | while IFS= read -r f; do wc -l \"$f\"; done",
	"x=$(case $a in a) echo 1;; esac)",
	"[[ $x =~ ^(a|b)+$ ]] && echo y",
	"echo $(( (1+2)*3 )); ((i++))",
	"echo ${x:-$(pwd)} ${f%.*} ${a[@]/#/-I} ${#x}",
	"echo ${x:-`pwd`}",
	"FOO=1 BAR=\"a b\" npm test -- --grep 'x y'",
	"time make -j2",
	"time { make; make test; }",
	"docker run \\\n  --rm \\\n  img",
	"git pu\\\nsh",
	"mkdir -p src/{a,b}/{x,y} && echo {1..3}",
	"grep -E \"foo$\" f | grep a$|wc -l",
	"git show HEAD^{tree} stash@{0} @{u}..HEAD",
	"curl -s localhost:80/a?b=1#c",
	"jq . <<< \"$x\" | head",
	"cat > f <<< hi",
	"exec 3<>file",
	"echo `date` `pwd`",
	"ls | sort | head\nmake > log",
	"ls | sort | head\ncd x && make 2>&1",
	"awk -F: '{print $1}' f | sed -e 's/a/b/' -e \"s|$x|y|\"",
	"echo === done ==; echo ==",
	"[ -f x -a ! -d y ] && echo ok",
	"f() { local a=1; echo $a; }; f",
	"echo 'a",
	"echo \"a",
	"echo $(a",
	"echo ${a",
	"a |",
	"a && ;",
	"if a; then fi",
	"{ a }",
	"a; ; b",
	"(a) b",
	"a (b)",
	"for x in a do b; done",
	"case a in b) c",
	"a >",
	"f() a",
	"done",
};

static char **files;

struct tally {
	size_t compared, wrong;
};

/* An expansion is shown by its kind alone; the commands within it are listed in their own right. */
static void add_word(struct buf *out, const struct word *word)
{
	static const char *const marks[] = { [PART_COMMAND] = "$(..)",
					     [PART_PROCESS] = "<(..)",
					     [PART_ARITHMETIC] = "$((..))",
					     [PART_ARRAY] = "(..)" };
	vec_each(part, &word->parts) {
		if (part->kind == PART_TEXT)
			buf_add(out, part->text);
		else if (part->kind == PART_VARIABLE)
			buf_printf(out, "${%.*s}", STR_ARG(part->text));
		else
			buf_puts(out, marks[part->kind]);
	}
}

/* shfmt takes the arguments of these apart, so only the name is compared. */
static bool is_clause(struct str name)
{
	return str_among(name, "declare local export readonly typeset nameref let");
}

static struct strings our_commands(const struct statement *body)
{
	struct commands commands = { 0 };
	struct strings lines = { 0 };
	collect(body, &commands);
	vec_each(command, &commands) {
		struct buf line = { .arena = arena };
		vec_each(word, &(*command)->words) {
			add_word(&line, word);
			buf_putc(&line, '|');
			if (is_clause((*command)->words.items[0].source))
				break;
		}
		strings_add(arena, &lines, buf_cstr(&line));
	}
	return lines;
}

static void add_unescaped(struct buf *out, const char *text, bool in_quotes)
{
	for (; *text; text++) {
		bool escapes = text[0] == '\\' && text[1] && (!in_quotes || strchr("$`\"\\\n", text[1]));
		text += escapes;
		if (!escapes || *text != '\n')
			buf_putc(out, *text);
	}
}

/* shfmt leaves the escapes of $'...' as they are, so bash is asked. */
static void add_decoded(struct buf *out, const char *text)
{
	const char *script = str_format(arena, "printf %%s $'%s'", text);
	struct proc_spec spec = { WORDS("bash", "-c", script), .env = WORDS("LC_ALL=C.UTF-8"),
				  .timeout_ms = 60000, .max_output = MB };
	buf_add(out, proc_run(arena, &spec).out);
}

static void add_peer_parts(struct buf *out, json_object *parts, bool in_quotes, struct str source)
{
	for (size_t i = 0; i < json_length(parts); i++) {
		json_object *part = json_at(parts, i);
		const char *type = json_get_string(part, "Type"),
			   *value = str_of(json_get_string(part, "Value")).ptr;
		if (same(type, "Lit"))
			add_unescaped(out, value, in_quotes);
		else if (same(type, "SglQuoted"))
			(json_get_bool(part, "Dollar") ? add_decoded : buf_puts)(out, value);
		else if (same(type, "DblQuoted"))
			add_peer_parts(out, json_get(part, "Parts"), true, source);
		else if (same(type, "ParamExp"))
			buf_printf(out, "${%s}", json_get_string(json_get(part, "Param"), "Value"));
		else if (same(type, "ExtGlob"))
			buf_printf(out, "%c(%s)", source.ptr[json_get_int(json_get(part, "Pos"), "Offset")],
				   json_get_string(json_get(part, "Pattern"), "Value"));
		else
			buf_puts(out, same(type, "CmdSubst")	? "$(..)"
				      : same(type, "ProcSubst") ? "<(..)"
								: "$((..))");
	}
}

static void add_peer_commands(struct strings *lines, json_object *node, struct str source)
{
	const char *type = json_get_string(node, "Type");
	json_object *words = json_get(node, "Args");
	struct buf line = { .arena = arena };
	if (same(type, "DeclClause"))
		buf_printf(&line, "%s|", json_get_string(json_get(node, "Variant"), "Value"));
	if (same(type, "LetClause"))
		buf_puts(&line, "let|");
	for (size_t i = 0; same(type, "CallExpr") && i < json_length(words); i++) {
		add_peer_parts(&line, json_get(json_at(words, i), "Parts"), false, source);
		buf_putc(&line, '|');
	}
	if (line.len)
		strings_add(arena, lines, buf_cstr(&line));

	for (size_t i = 0; i < json_length(node); i++)
		add_peer_commands(lines, json_at(node, i), source);
	struct strings keys = json_keys(arena, node);
	vec_each(key, &keys)
		add_peer_commands(lines, json_get(node, *key), source);
}

static struct proc_result ask(const char *const *argv, struct str source)
{
	struct proc_spec spec = { argv, .input = source, .timeout_ms = 60000, .max_output = 256 * MB };
	struct proc_result result = proc_run(arena, &spec);
	if (result.end == PROC_NOT_STARTED) {
		print_message("# %s is not installed\n", argv[0]);
		skip();
	}
	assert_int_equal(result.end, PROC_EXITED);
	return result;
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* NULL if both hold the same lines, as often. */
static const char *difference(struct strings ours, struct strings theirs)
{
	strings_add(arena, &ours, "\xff");
	strings_add(arena, &theirs, "\xff");
	qsort(ours.items, ours.len, sizeof *ours.items, by_text);
	qsort(theirs.items, theirs.len, sizeof *theirs.items, by_text);
	for (size_t i = 0; i < ours.len && i < theirs.len; i++)
		if (!same(ours.items[i], theirs.items[i]))
			return str_format(arena, "we find %.200s where shfmt finds %.200s", ours.items[i],
					  theirs.items[i]);
	return NULL;
}

static const char *disagreement(struct str source, struct tally *tally)
{
	struct script script = shell_parse(arena, source);
	if (ask(WORDS("bash", "-O", "extglob", "-n"), source).status != 0)
		return script.body ? "bash refuses it" : NULL;
	if (!script.body)
		return str_format(arena, "bash accepts it, but line %d: %s", script.line, script.problem);
	struct proc_result peer = ask(WORDS("shfmt", "-ln", "bash", "--to-json"), source);
	if (peer.status != 0)
		return NULL;

	struct json_tokener *tokener = json_tokener_new_ex(1 << 12);
	json_object *tree = json_tokener_parse_ex(tokener, peer.out.ptr, (int)peer.out.len);
	struct strings theirs = { 0 };
	add_peer_commands(&theirs, tree, source);
	json_object_put(tree);
	json_tokener_free(tokener);
	tally->compared++;
	return difference(our_commands(script.body), theirs);
}

static void compare(struct str source, struct tally *tally)
{
	const char *fault = disagreement(source, tally);
	if (fault) {
		print_error("%s\n%.*s\n\n", fault, STR_ARG(str_take(source, 500)));
		tally->wrong++;
	}
	arena_free(arena);
}

/* Where shfmt refuses what bash accepts there is nothing to compare, but that must stay the exception. */
static void conclude(struct tally tally, size_t count)
{
	print_message("# of %zu scripts, %zu were compared with shfmt\n", count, tally.compared);
	assert_int_equal(tally.wrong, 0);
	assert_true(tally.compared * 3 >= count * 2);
}

TEST(awkward_commands_are_read_as_the_peers_read_them)
{
	struct tally tally = { 0 };
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		compare(str_of(samples[i]), &tally);
	conclude(tally, COUNT_OF(samples));
}

TEST(generated_scripts_are_read_as_the_peers_read_them)
{
	struct tally tally = { 0 };
	struct generator generator = { .seed = 7 };
	for (size_t i = 0; i < GENERATED; i++)
		compare(generate(&generator), &tally);
	conclude(tally, GENERATED);
}

TEST(the_commands_in_the_files_are_read_as_the_peers_read_them)
{
	struct tally tally = { 0 };
	struct arena lasting = { 0 };
	struct error err = { 0 };
	size_t count = 0;
	for (char **file = files; *file; file++, arena_free(&lasting)) {
		struct str text;
		if (!file_read(&lasting, *file, 256 * MB, &text, &err))
			fail_msg("cannot read %s", *file);
		for (struct str line; str_next_line(&text, &line); count++) {
			json_object *record = json_parse(arena, line, &err);
			assert_non_null(json_get_string(record, "command"));
			compare(json_get_str(record, "command"), &tally);
		}
	}
	conclude(tally, count);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest own[] = {
		CASE(awkward_commands_are_read_as_the_peers_read_them),
		CASE(generated_scripts_are_read_as_the_peers_read_them),
	};
	const struct CMUnitTest given[] = { CASE(the_commands_in_the_files_are_read_as_the_peers_read_them) };
	files = argv + 1;
	cmocka_set_message_output(CM_OUTPUT_TAP);
	return argc > 1 ? cmocka_run_group_tests(given, NULL, NULL) : cmocka_run_group_tests(own, NULL, NULL);
}
