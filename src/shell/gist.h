/* The simple commands of a line, as written. Unlike effect.h it expands nothing and reads no disk. */
#ifndef REIN_SHELL_GIST_H
#define REIN_SHELL_GIST_H

#include "base/list.h"

struct gist_command {
	struct strings words; /* at least one; a word that is not plain text stays as its source */
	struct strings inner; /* the same without wrappers such as `sudo` and `uv run` */
	const char *program; /* the first of those, without its folder */
	struct strings written; /* the files that its output is sent to */
	bool piped; /* into another, without pipefail, so its status is lost */
	bool guards; /* `&&` follows it, or the pipeline that it is in */
};

struct gist {
	struct gist_command *items;
	size_t len, cap;
};

/* In the order of the line, without those in substitutions. None if the line does not parse. */
struct gist gist_of(struct arena *arena, struct str line);

/* wrappers.c: the words of the program that `words` start; `words` themselves if the first is no wrapper. */
struct strings wrapper_inner(struct arena *arena, struct strings words);

#endif
