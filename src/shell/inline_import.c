/* The names that imports bind. JavaScript's require is an ordinary call. */
#include "base/buf.h"
#include "shell/inline_builtin.h"

const struct value *scan_module(struct scanner *s, const char *name)
{
	if (!name)
		return &value_unknown;
	struct str bare = str_of(name);
	str_skip(&bare, "node:");
	return value_symbol(s->pool, builtin_canonical(s->language, bare.ptr));
}

static const char *take_dotted(struct scanner *s)
{
	struct buf name = { .arena = s->pool->arena };
	while (scanner_peek(s, 0)->kind == TOKEN_NAME) {
		buf_add(&name, s->tokens.items[s->in.at++].text);
		if (!scanner_take(s, "."))
			break;
		buf_putc(&name, '.');
	}
	return buf_cstr(&name);
}

static void read_python_import(struct scanner *s)
{
	do {
		const char *module = take_dotted(s);
		if (scanner_take(s, "as"))
			scanner_variable(s, str_of(take_dotted(s)))->value = scan_module(s, module);
	} while (scanner_take(s, ","));
}

static void read_python_names(struct scanner *s, const struct value *module)
{
	do {
		struct str name = str_of(take_dotted(s));
		const struct value *member = scan_member(s, module, name);
		scanner_variable(s, scanner_take(s, "as") ? str_of(take_dotted(s)) : name)->value = member;
	} while (scanner_take(s, ","));
}

static void open_module(struct scanner *s, const char *module)
{
	if (str_among(str_of(module), "os os.path shutil subprocess glob tempfile FileUtils"))
		strings_add_new(s->pool->arena, &s->open_modules, module);
}

static void read_python_from(struct scanner *s)
{
	const char *module = take_dotted(s);
	if (!scanner_take(s, "import"))
		return;
	if (scanner_take(s, "*")) {
		open_module(s, module);
	} else if (scanner_sees(s, "(")) {
		struct range names = scanner_take_group(s), outer = s->in;
		s->in = names;
		read_python_names(s, scan_module(s, module));
		s->in = outer;
	} else {
		read_python_names(s, scan_module(s, module));
	}
}

/* `import a, * as b, { c as d } from "module"` */
static void read_javascript_import(struct scanner *s)
{
	struct range names = { s->in.at, scanner_find(s, s->in, "from") };
	s->in.at = names.end;
	if (!scanner_take(s, "from"))
		return;
	const struct value *module = scan_module(s, value_constant(s->pool, scan_expression(s)));
	for (size_t at = names.at; at < names.end; at = s->tokens.items[at].close + 1)
		scan_bind(s, (struct range){ at, s->tokens.items[at].close + 1 }, module);
}

bool scan_import(struct scanner *s)
{
	if (s->language == INLINE_PYTHON && scanner_take(s, "import"))
		read_python_import(s);
	else if (s->language == INLINE_PYTHON && scanner_take(s, "from"))
		read_python_from(s);
	else if (s->language == INLINE_JAVASCRIPT && !token_is(scanner_peek(s, 1), "( .") &&
		 scanner_take(s, "import"))
		read_javascript_import(s);
	else if (s->language == INLINE_RUBY && scanner_take(s, "include"))
		open_module(s, take_dotted(s));
	else if (s->language == INLINE_PERL && scanner_take(s, "use"))
		s->in.at = scanner_find(s, s->in, ";");
	else
		return false;
	return true;
}
