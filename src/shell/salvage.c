/* What might run of a command that does not parse: bash runs the lines before the error, and zsh may run it
 * all. */
#include "base/buf.h"
#include "shell/effect.h"

static const char keywords[] =
	"if then else elif fi while until for do done case esac select function in ! { } [[ ]] time coproc";

/* One plain command a line: only words and redirections of output, which always parse. */
static void add_piece(struct buf *out, struct str piece)
{
	bool started = false;
	for (struct str word; str_next(&piece, ' ', &word);) {
		if (!word.len || (!started && str_among(word, keywords)))
			continue;
		started = true;
		for (size_t i = 0; i < word.len; i++) {
			struct str rest = str_trim(i + 1 < word.len ? str_drop(word, i + 1) : piece);
			if (word.ptr[i] != '>' || (rest.len && rest.ptr[0] != '>'))
				buf_putc(out, word.ptr[i]);
		}
		buf_putc(out, ' ');
	}
	buf_putc(out, '\n');
}

static void add_pieces(struct buf *out, struct str command, const char *separators)
{
	struct buf piece = { .arena = out->arena };
	for (size_t i = 0; i <= command.len; i++) {
		char c = i < command.len ? command.ptr[i] : '\n';
		if (strchr(separators, c)) {
			add_piece(out, buf_str(&piece));
			piece.len = 0;
		} else if (!strchr("\"'\\{}[]#", c)) {
			buf_putc(&piece, strchr("<\t\r", c) ? ' ' : c);
		}
	}
}

struct str effects_salvage(struct arena *arena, struct str command)
{
	/* A quote may open a word of this command, or the text of another. */
	struct buf out = { .arena = arena };
	add_pieces(&out, command, ";&|()`\n");
	add_pieces(&out, command, ";&|()`\n\"'");
	return buf_str(&out);
}
