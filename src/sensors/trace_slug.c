/* From the title of a scenario to the slug in its tag. */
#include <ctype.h>

#include "sensors/trace.h"

#define LATIN_START 0xC0U
#define LATIN_MORE_START 0x1E00U

/* The letter under each accent, by Unicode's canonical decomposition; a dot where there is none. */
static const char latin[] = "aaaaaa.ceeeeiiii.nooooo..uuuuy..aaaaaa.ceeeeiiii.nooooo..uuuuy.y"
			    "aaaaaaccccccccdd..eeeeeeeeeegggggggghh..iiiiiiiii...jjkk.llllll."
			    "...nnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz."
			    "................................oo.............uu..............."
			    ".............aaiioouuuuuuuuuu.aaaa....ggkkoooo..j...gg..nnaa...."
			    "aaaaeeeeiiiioooorrrruuuusstt..hh......aaeeooooooooyy............";
static const char latin_more[] = "aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmm"
				 "mmmmnnnnnnnnoooooooopppprrrrrrrrssssssssssttttttttuuuuuuuuuuvvvv"
				 "wwwwwwwwwwxxxxyyzzzzzzhtwy......aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeee"
				 "eeeeeeeeiiiioooooooooooooooooooooooouuuuuuuuuuuuuuyyyyyyyy......";

static const struct spelling {
	unsigned lower, upper;
	const char *ascii;
} spellings[] = {
	{ 0xDF, 0x1E9E, "ss" }, { 0xE6, 0xC6, "ae" },  { 0xF8, 0xD8, "o" },    { 0x111, 0x110, "d" },
	{ 0x131, 0x131, "i" },	{ 0x142, 0x141, "l" }, { 0x153, 0x152, "oe" },
};

struct range {
	unsigned first, last;
};

/* Punctuation, symbols and emoji. */
static const struct range signs[] = {
	{ 0x80, 0xBF },	    { 0xD7, 0xD7 },	  { 0xF7, 0xF7 },     { 0x2B0, 0x2FF },	  { 0x60C, 0x61F },
	{ 0x964, 0x965 },   { 0x2000, 0x2BFF },	  { 0x3000, 0x3004 }, { 0x3008, 0x303F }, { 0x30FB, 0x30FB },
	{ 0xFE00, 0xFE6F }, { 0xFEFF, 0xFF0F },	  { 0xFF1A, 0xFF20 }, { 0xFF3B, 0xFF40 }, { 0xFF5B, 0xFF65 },
	{ 0xFFE0, 0xFFFF }, { 0x1F000, 0x1FFFF },
};

/* Greek and Cyrillic, and how far on their small letters are. */
static const struct capitals {
	struct range range;
	unsigned shift;
} capitals[] = { { { 0x391, 0x3AB }, 0x20 }, { { 0x400, 0x40F }, 0x50 }, { { 0x410, 0x42F }, 0x20 } };

static bool within(struct range range, unsigned code)
{
	return code >= range.first && code <= range.last;
}

/* Takes one character off `*text`, which must not be empty. */
static unsigned take_character(struct str *text)
{
	unsigned code = (unsigned char)text->ptr[0];
	size_t length = code < 0xC0 ? 1 : code < 0xE0 ? 2 : code < 0xF0 ? 3 : 4, taken = 1;
	if (length > 1)
		code &= 0x7FU >> length;
	for (; taken < length && taken < text->len && (text->ptr[taken] & 0xC0) == 0x80; taken++)
		code = code << 6 | ((unsigned char)text->ptr[taken] & 0x3FU);
	*text = str_drop(*text, taken);
	return taken == length ? code : 0xFFFD;
}

static bool is_letter(unsigned code)
{
	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (within(signs[i], code))
			return false;
	return code >= 0x80 || isalnum((int)code);
}

/* A dot if it has none. */
static char base_letter(unsigned code)
{
	if (code < 0x80)
		return isalnum((int)code) ? (char)tolower((int)code) : '.';
	if (code - LATIN_START < sizeof latin - 1)
		return latin[code - LATIN_START];
	return code - LATIN_MORE_START < sizeof latin_more - 1 ? latin_more[code - LATIN_MORE_START] : '.';
}

static void add_other_letter(struct buf *slug, unsigned code, struct str bytes)
{
	for (size_t i = 0; i < COUNT_OF(spellings); i++)
		if (code == spellings[i].lower || code == spellings[i].upper) {
			buf_puts(slug, spellings[i].ascii);
			return;
		}
	for (size_t i = 0; i < COUNT_OF(capitals); i++)
		if (within(capitals[i].range, code)) {
			code += capitals[i].shift;
			buf_printf(slug, "%c%c", 0xC0 | code >> 6, 0x80 | (code & 0x3F));
			return;
		}
	buf_add(slug, bytes);
}

const char *trace_slug(struct arena *arena, struct str title, bool ascii_only)
{
	static const struct range accents = { 0x300, 0x36F };
	struct buf slug = { .arena = arena };
	bool gap = false;
	while (title.len) {
		struct str before = title;
		unsigned code = take_character(&title);
		char base = base_letter(code);
		if (within(accents, code))
			continue;
		if (base == '.' && (ascii_only || !is_letter(code))) {
			gap = slug.len;
			continue;
		}
		buf_puts(&slug, gap ? "-" : "");
		gap = false;
		if (base == '.')
			add_other_letter(&slug, code, str_take(before, before.len - title.len));
		else
			buf_putc(&slug, base);
	}
	return buf_cstr(&slug);
}

struct str trace_tag_head(struct str text)
{
	size_t length = 0;
	for (struct str rest = text; rest.len;) {
		unsigned code = take_character(&rest);
		if (is_letter(code))
			length = text.len - rest.len;
		else if (code != '-' && code != '_' && code != '/' && code != '.')
			break;
	}
	return str_take(text, length);
}
