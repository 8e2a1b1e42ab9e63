#include "cli/term.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

static bool is_capable(int fd)
{
	return isatty(fd) && !same(getenv("TERM"), "dumb");
}

const char *term_paint(struct arena *arena, enum verdict verdict, const char *text)
{
	if (!is_capable(STDOUT_FILENO) || str_of(getenv("NO_COLOR")).len)
		return text;
	int colour = verdict == APPROVE ? 32 : verdict == ABSTAIN ? 33 : 31;
	return str_format(arena, "\033[%dm%s\033[0m", colour, text);
}

void term_progress(const char *text)
{
	if (!is_capable(STDERR_FILENO))
		return;
	struct winsize size;
	bool measured = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1;
	struct arena scratch = { 0 };
	fflush(stdout);
	fprintf(stderr, "\r%s\033[K", text_line(&scratch, str_of(text), measured ? size.ws_col - 1U : 79));
	arena_free(&scratch);
}

void term_progress_clear(void)
{
	term_progress("");
}

bool term_is_interactive(void)
{
	return isatty(STDIN_FILENO);
}

/* The first characters of the next line, less blanks around them. The rest of a long one is dropped. */
static bool read_answer(char *line, size_t size, struct str *answer)
{
	size_t len = 0;
	int c;
	while ((c = getchar()) != EOF && c != '\n')
		if (len < size)
			line[len++] = (char)c;
	*answer = str_trim((struct str){ line, len });
	return c != EOF || answer->len;
}

bool term_confirm(const char *question, bool usual)
{
	for (;;) {
		fflush(stdout);
		fprintf(stderr, "%s [%s] ", question, usual ? "Y/n" : "y/N");
		char line[64];
		struct str answer;
		if (!read_answer(line, sizeof line, &answer))
			return false;
		if (!answer.len)
			return usual;
		if (strncasecmp(answer.ptr, "yes", answer.len) == 0)
			return true;
		if (strncasecmp(answer.ptr, "no", answer.len) == 0)
			return false;
	}
}
