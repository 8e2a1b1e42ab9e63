/* Lists what a guide's Markdown names, and tells from the words around each whether it must exist. */
#define CMARK_NO_SHORT_NAMES /* its NODE_TEXT is not ours */
#include <cmark.h>

#include "sensors/guides.h"

#define EXAMPLE "e\\.g\\b|examples?|for instance|such as|samples?|suppose|imagine|hypothetical"

static const char hedged_sentence[] =
	"(?i)\\b(?:" EXAMPLE
	"|like|say|etc|creat\\w++|generat\\w++|writes|written|write (?:\\w++ ){0,4}(?:to|in|into)"
	"|sav(?:e|es|ed)|outputs?|produc(?:e|es|ed)|emits?|new|add (?:an?|`)|never|not|no|\\w+n(?:'|\xE2\x80\x99)t|avoid|instead of"
	"|rather than|removed|deleted|renamed|moved|replac\\w++|former(?:ly)?|previously|legacy|old|deprecated"
	"|if (?:\\S++ ){0,6}(?:exists?|present|any|available|missing|has)|when present|optional(?:ly)?"
	"|will|would|planned|future|todo|upstream|(?:other|another|their|that|separate|sibling|user's) (?:\\S++ )?(?:repo|project)\\w*"
	"|(?<!this |the |our )(?<=\\w )repo(?:sitory)?(?! root)"
	"|(?:git-?)?ignored|ex|exemples?|beispiel|ejemplo)\\b|` or `|\xE4\xBE\x8B|\xEC\x98\x88\xEC\x8B\x9C|\xEC\x98\x88:";

/* A heading, or the sentence that ends in a colon before a list or a block. */
static const char hedged_title[] =
	"(?i)\\b(?:" EXAMPLE
	"|templates?|outputs?|bad|wrong|incorrect|avoid|never|don't|do not|removed|planned|deprecated"
	"|create|creating|option(?:al)?|alternative)\\b";

struct reader {
	struct guides *guides;
	int lines_before;
	struct mentions mentions;
	int hedged_level; /* of the heading that makes its section an example, or 0 */
	struct buf sentence; /* so far, with a backtick for each span of code */
	size_t first; /* of the sentence's mentions */
	int line;
	bool in_table;
};

static const char *literal_of(cmark_node *node)
{
	return str_of(cmark_node_get_literal(node)).ptr;
}

static void add(struct reader *reader, enum mention_kind kind, struct str text, bool hedged)
{
	struct arena *arena = reader->guides->arena;
	vec_push(arena, &reader->mentions,
		 { kind, str_dup(arena, text), reader->lines_before + reader->line, hedged });
}

static const char *words_of(struct arena *arena, cmark_node *block)
{
	struct buf words = { .arena = arena };
	cmark_iter *iter = cmark_iter_new(block);
	while (cmark_iter_next(iter) != CMARK_EVENT_DONE)
		if (cmark_node_get_type(cmark_iter_get_node(iter)) == CMARK_NODE_TEXT)
			buf_printf(&words, "%s ", literal_of(cmark_iter_get_node(iter)));
	cmark_iter_free(iter);
	return buf_cstr(&words);
}

static bool introduces_example(struct guides *guides, cmark_node *before)
{
	if (cmark_node_get_type(before) != CMARK_NODE_PARAGRAPH)
		return false;
	const char *words = words_of(guides->arena, before), *last = words;
	for (const char *stop; (stop = strstr(last, ". ")) && stop[2] >= 'A' && stop[2] <= 'Z';)
		last = stop + 2;
	return str_ends(str_trim(str_of(last)), ":") && guides_match(guides, hedged_sentence, last);
}

static bool is_in_example(const struct reader *reader, cmark_node *block)
{
	for (int depth = 0; block && depth < 8 && !reader->hedged_level; depth++) {
		if (introduces_example(reader->guides, cmark_node_previous(block)))
			return true;
		block = cmark_node_parent(block);
	}
	return reader->hedged_level;
}

/* cmark reads a table as a paragraph, whose first text is then the row of titles. */
static bool is_table_of_examples(struct guides *guides, cmark_node *table)
{
	return guides_match(guides, hedged_title, literal_of(cmark_node_first_child(table)));
}

/* A name alone above a block of code says where that code is to go. */
static bool is_caption(struct guides *guides, cmark_node *block)
{
	return cmark_node_get_type(cmark_node_next(block)) == CMARK_NODE_CODE_BLOCK &&
	       guides_match(guides, "\\A(?:[\\s:]|\xEF\xBC\x9A)*\\z", words_of(guides->arena, block));
}

static void end_sentence(struct reader *reader)
{
	if (reader->first < reader->mentions.len &&
	    guides_match(reader->guides, hedged_sentence, buf_cstr(&reader->sentence)))
		for (size_t i = reader->first; i < reader->mentions.len; i++)
			reader->mentions.items[i].hedged = true;
	reader->first = reader->mentions.len;
	reader->sentence.len = 0;
}

static void read_words(struct reader *reader, const char *text)
{
	reader->in_table |= !reader->sentence.len && text[0] == '|';
	for (const char *at = text; *at; at++) {
		if (*at == '@' && (at == text ? !reader->sentence.len ||
							reader->sentence.ptr[reader->sentence.len - 1] == ' '
					      : at[-1] == ' '))
			add(reader, MENTION_IMPORT, (struct str){ at + 1, strcspn(at + 1, " \t") }, false);
		buf_putc(&reader->sentence, *at);
		struct str so_far = { reader->sentence.ptr, reader->sentence.len };
		if (*at == '.' && (!at[1] || at[1] == ' ') && !reader->in_table &&
		    !str_ends(so_far, "e.g.") && !str_ends(so_far, "i.e."))
			end_sentence(reader);
	}
}

static void read_inline(struct reader *reader, cmark_node *node)
{
	cmark_node_type type = cmark_node_get_type(node);
	if (type == CMARK_NODE_TEXT) {
		read_words(reader, literal_of(node));
	} else if (type == CMARK_NODE_CODE) {
		/* As the text of a link, it names what the link leads to, perhaps in another repository. */
		if (cmark_node_get_type(cmark_node_parent(node)) != CMARK_NODE_LINK)
			add(reader, MENTION_CODE, str_trim(str_of(literal_of(node))), false);
		buf_putc(&reader->sentence, '`');
		reader->line += cmark_node_get_end_line(node) - cmark_node_get_start_line(node);
	} else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
		add(reader, MENTION_LINK, str_of(cmark_node_get_url(node)), false);
	} else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) {
		reader->line++;
		if (reader->in_table)
			end_sentence(reader);
		else
			buf_putc(&reader->sentence, ' ');
	}
}

static void read_paragraph(struct reader *reader, cmark_node *block)
{
	size_t first = reader->first = reader->mentions.len;
	reader->line = cmark_node_get_start_line(block);
	reader->in_table = false;
	cmark_iter *iter = cmark_iter_new(block);
	for (cmark_event_type event; (event = cmark_iter_next(iter)) != CMARK_EVENT_DONE;)
		if (event == CMARK_EVENT_ENTER)
			read_inline(reader, cmark_iter_get_node(iter));
	cmark_iter_free(iter);
	end_sentence(reader);
	if (first < reader->mentions.len &&
	    (is_in_example(reader, block) || is_caption(reader->guides, block) ||
	     (reader->in_table && is_table_of_examples(reader->guides, block))))
		for (size_t i = first; i < reader->mentions.len; i++)
			reader->mentions.items[i].hedged = true;
}

static void read_heading(struct reader *reader, cmark_node *heading)
{
	int level = cmark_node_get_heading_level(heading);
	if (reader->hedged_level && level > reader->hedged_level)
		return;
	/* The title of the whole file may well be "The example app". */
	bool hedged = level > 1 &&
		      guides_match(reader->guides, hedged_title, words_of(reader->guides->arena, heading));
	reader->hedged_level = hedged ? level : 0;
}

static void read_code_block(struct reader *reader, cmark_node *block)
{
	struct str language;
	str_cut(str_of(cmark_node_get_fence_info(block)), " ", &language, NULL);
	if (language.len && !str_among(language, "sh bash zsh shell console shell-session terminal"))
		return;
	/* cmark does not say whether a block is fenced, but only then does it span more lines than it holds.
	 */
	int lines = 0;
	for (const char *at = literal_of(block); (at = strchr(at, '\n')); at++)
		lines++;
	int start = cmark_node_get_start_line(block);
	reader->line = start + (language.len || cmark_node_get_end_line(block) - start == lines + 1);
	add(reader, MENTION_SCRIPT, str_of(literal_of(block)), is_in_example(reader, block));
}

struct mentions guides_mentions(struct guides *guides, const struct guide_text *text)
{
	struct reader reader = { guides, text->lines_before, .sentence = { .arena = guides->arena } };
	cmark_node *document = arena_require(cmark_parse_document(text->body.len ? text->body.ptr : "",
								  text->body.len, CMARK_OPT_SOURCEPOS));
	cmark_iter *iter = cmark_iter_new(document);
	for (cmark_event_type event; (event = cmark_iter_next(iter)) != CMARK_EVENT_DONE;) {
		cmark_node *node = cmark_iter_get_node(iter);
		cmark_node_type type =
			event == CMARK_EVENT_ENTER ? cmark_node_get_type(node) : CMARK_NODE_NONE;
		if (type == CMARK_NODE_HEADING)
			read_heading(&reader, node);
		if (type == CMARK_NODE_HEADING || type == CMARK_NODE_PARAGRAPH)
			read_paragraph(&reader, node);
		else if (type == CMARK_NODE_CODE_BLOCK)
			read_code_block(&reader, node);
	}
	cmark_iter_free(iter);
	cmark_node_free(document);
	return reader.mentions;
}
