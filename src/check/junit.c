#include "check/junit.h"

#include <expat.h>
#include <limits.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/regex.h"
#include "base/text.h"

#define MAX_REPORT_MB 256
#define MAX_CASES 1000000 /* in all the reports of one list */
#define PIECE (1 * MB)
#define MAX_DEPTH 64
#define MAX_NAME 2000
#define MAX_MESSAGE 300
#define MAX_DETAIL (64 * KB)

/* XML forbids these, raw or as references, yet runners copy them from what a test printed. The last
 * line has the halves of surrogate pairs. */
static const char forbidden_characters[] =
	"(?:\\e|&#27;|&#x1[Bb];)\\[[0-9;]{0,40}+m|[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F]"
	"|&#0*+(?:[1-8]|1[124-9]|2\\d|3[01])?;|&#x0*+(?:[1-8BCEFbcef]|1[[:xdigit:]])?;"
	"|&#x(?i:d[89a-f][[:xdigit:]]{2}|fff[ef]);|&#(?:5529[6-9]|55[3-9]\\d\\d|56\\d{3}|57[0-2]\\d\\d|573[0-3]\\d|5734[0-3]|6553[45]);";

static const char too_many[] = "there are over a million tests";

struct suite {
	const char *name, *file;
};

struct reader {
	struct arena *arena;
	struct arena scratch; /* for one piece of the report */
	XML_Parser parser;
	struct junit_cases *cases;
	const char *problem;
	int depth;
	struct suite suites[MAX_DEPTH + 1]; /* the innermost suite at each depth */
	int case_depth, failure_depth; /* of the open element, or 0 */
	struct junit_case current;
	struct buf detail;
};

/* It lasts until the handler returns. */
static const char *attribute(const XML_Char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (same(attributes[0], name) && attributes[1][0])
			return attributes[1];
	return NULL;
}

static const char *kept_attribute(struct reader *reader, const XML_Char **attributes, const char *name)
{
	const char *value = attribute(attributes, name);
	return value ? str_dup(reader->arena, str_of(value)) : NULL;
}

static void give_up(struct reader *reader, const char *problem)
{
	reader->problem = problem;
	XML_StopParser(reader->parser, XML_FALSE);
}

static void open_suite(struct reader *reader, const XML_Char **attributes)
{
	struct suite *suite = &reader->suites[reader->depth];
	const char *name = kept_attribute(reader, attributes, "name"),
		   *file = kept_attribute(reader, attributes, "file");
	*suite = (struct suite){ name ? name : suite->name, file ? file : suite->file };
}

static void open_case(struct reader *reader, const XML_Char **attributes)
{
	const struct suite *suite = &reader->suites[reader->depth];
	const char *name = attribute(attributes, "name"), *file = kept_attribute(reader, attributes, "file");
	const char *group = attribute(attributes, "classname");
	/* Node gives every test the class "test". */
	if (!group || (same(group, "test") && suite->name))
		group = suite->name;
	if (!name)
		name = group ? group : "unnamed test";
	else if (group && !str_starts(str_of(name), group))
		name = str_format(&reader->scratch, "%s: %s", group, name);
	long line = 0;
	str_to_long(str_of(attribute(attributes, "line")), &line);
	/* GoogleTest and CTest mark a disabled test this way, with no element inside. */
	bool ran = !words_have(WORDS("notrun", "disabled", "skipped"),
			       str_of(attribute(attributes, "status")).ptr);
	reader->current = (struct junit_case){
		.name = str_dup(reader->arena, str_of(text_line(&reader->scratch, str_of(name), MAX_NAME))),
		.status = ran ? JUNIT_PASSED : JUNIT_SKIPPED,
		.file = file ? file : suite->file,
		.line = line > 0 && line <= INT_MAX ? (int)line : 0,
	};
	reader->case_depth = reader->depth;
}

static bool is_failure(const char *element)
{
	return same(element, "failure") || same(element, "error");
}

/* Surefire's flakyFailure and rerunFailure are other tries of the same test, and change nothing. */
static void open_result(struct reader *reader, const char *element, const XML_Char **attributes)
{
	struct junit_case *current = &reader->current;
	if (current->status == JUNIT_FAILED)
		return;
	if (same(element, "skipped"))
		current->status = JUNIT_SKIPPED;
	if (!is_failure(element))
		return;
	current->status = JUNIT_FAILED;
	current->message = kept_attribute(reader, attributes, "message");
	reader->detail.len = 0;
	reader->failure_depth = reader->depth;
}

/* A suite that failed to load or to set up stands as one failed test. */
static void open_suite_failure(struct reader *reader, const char *element, const XML_Char **attributes)
{
	open_case(reader, attributes);
	open_result(reader, element, attributes);
}

static void XMLCALL on_start(void *data, const XML_Char *element, const XML_Char **attributes)
{
	struct reader *reader = data;
	if (++reader->depth > MAX_DEPTH) {
		give_up(reader, "it is nested too deeply");
		return;
	}
	reader->suites[reader->depth] = reader->suites[reader->depth - 1];
	if (same(element, "testsuite"))
		open_suite(reader, attributes);
	else if (reader->depth == 1 && !same(element, "testsuites"))
		give_up(reader, "its root is neither <testsuites> nor <testsuite>");
	else if (!reader->case_depth && same(element, "testcase"))
		open_case(reader, attributes);
	else if (reader->case_depth && reader->depth == reader->case_depth + 1)
		open_result(reader, element, attributes);
	else if (!reader->case_depth && is_failure(element))
		open_suite_failure(reader, element, attributes);
}

static void close_failure(struct reader *reader)
{
	struct junit_case *current = &reader->current;
	struct str detail = str_trim(buf_str(&reader->detail));
	current->detail = (struct str){ str_dup(reader->arena, detail), detail.len };
	struct str message = str_trim(str_of(current->message));
	/* PHPUnit gives no message, and starts the text with the name of the test. */
	struct str rest = current->detail;
	while (!message.len && str_next_line(&rest, &message))
		if (rest.len && str_contains(message, "::") && !str_contains(message, " "))
			message.len = 0;
	current->message = message.len ? text_line(reader->arena, message, MAX_MESSAGE) : "failed";
	reader->failure_depth = 0;
}

static void XMLCALL on_end(void *data, const XML_Char *element)
{
	struct reader *reader = data;
	(void)element;
	if (reader->depth == reader->failure_depth)
		close_failure(reader);
	if (reader->depth == reader->case_depth) {
		vec_push(reader->arena, reader->cases, reader->current);
		reader->case_depth = 0;
		if (reader->cases->len > MAX_CASES)
			give_up(reader, too_many);
	}
	reader->depth--;
}

static void XMLCALL on_text(void *data, const XML_Char *text, int len)
{
	struct reader *reader = data;
	if (reader->failure_depth)
		buf_add(&reader->detail,
			text_head((struct str){ text, (size_t)len }, MAX_DETAIL - reader->detail.len));
}

/* A report needs no entities, and they can expand without bound. */
static void XMLCALL on_doctype(void *data, const XML_Char *name, const XML_Char *system_id,
			       const XML_Char *public_id, int has_declarations)
{
	(void)name, (void)system_id, (void)public_id;
	if (has_declarations)
		give_up(data, "it declares entities");
}

/* Expat knows only these, and a declaration may be wrong: .NET says "utf-16" of text that it saves as UTF-8.
 */
static const char *encoding_of(struct arena *arena, struct str xml)
{
	static const char latin[] =
		"(?i)\\A\\s*<\\?xml[^>]*encoding=.(?:ISO-8859-15?|latin-?1|(?:windows-|cp)1252)\\b";
	if (str_starts(xml, "\xFF\xFE") || str_starts(xml, "\xFE\xFF"))
		return "UTF-16";
	return regex_test(regex_builtin(arena, latin), str_take(xml, 100)) ? "ISO-8859-1" : "UTF-8";
}

/* It ends where neither a character nor a reference can be cut in two. */
static struct str next_piece(struct str xml)
{
	size_t len = xml.len < PIECE ? xml.len : PIECE;
	while (len < xml.len && xml.ptr[len] != '<' && xml.ptr[len] != '\n')
		len++;
	return str_take(xml, len);
}

/* Without the bytes that would make expat refuse the whole report. */
static struct str repair(struct arena *arena, struct regex *forbidden, struct str piece, const char *encoding)
{
	if (same(encoding, "UTF-16"))
		return piece;
	return regex_replace(arena, forbidden, same(encoding, "UTF-8") ? text_valid(arena, piece) : piece,
			     "");
}

/* In pieces, since the repair and expat each copy what they are given. */
static bool feed(struct arena *arena, struct reader *reader, struct str xml, const char *encoding)
{
	struct regex *forbidden = regex_builtin(arena, forbidden_characters);
	if (!same(encoding, "UTF-16"))
		xml = str_trim(str_without_bom(xml));
	bool ok;
	do {
		struct str piece = next_piece(xml);
		xml = str_drop(xml, piece.len);
		piece = repair(&reader->scratch, forbidden, piece, encoding);
		ok = piece.len <= INT_MAX &&
		     XML_Parse(reader->parser, piece.ptr, (int)piece.len, !xml.len) == XML_STATUS_OK;
		arena_free(&reader->scratch);
	} while (ok && xml.len);
	return ok;
}

bool junit_parse(struct arena *arena, struct str xml, struct junit_cases *cases, struct error *err)
{
	struct arena scratch = { 0 };
	const char *encoding = encoding_of(&scratch, xml);
	struct reader reader = { .arena = arena,
				 .parser = arena_require(XML_ParserCreate(encoding)),
				 .cases = cases,
				 .detail = { .arena = &scratch } };
	XML_SetUserData(reader.parser, &reader);
	XML_SetElementHandler(reader.parser, on_start, on_end);
	XML_SetCharacterDataHandler(reader.parser, on_text);
	XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);

	size_t known = cases->len;
	if (!feed(&scratch, &reader, xml, encoding) && !reader.problem)
		reader.problem =
			str_format(arena, "%s on line %lu", XML_ErrorString(XML_GetErrorCode(reader.parser)),
				   (unsigned long)XML_GetCurrentLineNumber(reader.parser));
	XML_ParserFree(reader.parser);
	arena_free(&scratch);
	if (!reader.problem)
		return true;
	cases->len = known;
	return error_fail(err, "%s%s",
			  reader.problem == too_many ? "" : "not a JUnit report: ", reader.problem);
}

bool junit_read(struct arena *arena, const char *path, struct junit_cases *cases, struct error *err)
{
	struct arena scratch = { 0 };
	struct str xml;
	struct error cause;
	bool ok = file_read(&scratch, path, MAX_REPORT_MB * MB, &xml, &cause) &&
		  junit_parse(arena, xml, cases, &cause);
	arena_free(&scratch);
	if (!ok && cause.code == EFBIG)
		return error_fail(err, "it is over %d MB", MAX_REPORT_MB);
	return ok || error_fail(err, "%s", cause.code ? strerror(cause.code) : cause.message);
}
