/* What the parts of the guides sensor share. See docs/reference/guides.md. */
#ifndef REIN_SENSORS_GUIDES_H
#define REIN_SENSORS_GUIDES_H

#include "agents/guide.h"
#include "sensors/sensor.h"
#include "sensors/source.h"

enum mention_kind {
	MENTION_LINK,
	MENTION_IMPORT,
	MENTION_CODE, /* a span, which may be a path or a command */
	MENTION_SCRIPT, /* a block of shell lines */
};

struct mention {
	enum mention_kind kind;
	const char *text;
	int line;
	bool hedged; /* the words around it make it an example, or something that need not exist */
};

struct mentions {
	struct mention *items;
	size_t len, cap;
};

struct guide {
	const char *path; /* from the root, as is `folder` */
	const char *folder;
	const struct guide_kind *kind;
	bool is_doc; /* a page for people, which names the reader's files and commands too */
};

/* A path that was not found, and is a fault unless git ignores it. */
struct suspect {
	struct finding finding;
	struct strings places; /* where it would be, from the root */
	bool doubtful; /* it may be no path at all, so it counts only if such a file was deleted */
	const char *written;
};

struct guides {
	struct arena *arena;
	const struct sensor_input *input;
	const struct strings *files; /* see guides_files */
	struct patterns patterns;
	VEC(struct suspect) suspects;
	VEC(struct runner_file {
		const char *path;
		struct strings names; /* of the scripts or targets that it defines */
	}) runner_files;
	struct sensor_result result;
};

void guides_check_mentions(struct guides *guides, const struct guide *guide, const struct guide_text *text);

struct mentions guides_mentions(struct guides *guides, const struct guide_text *text);

/* The files of the work tree. After an edit, git is asked only once they are needed. */
const struct strings *guides_files(struct guides *guides);

bool guides_match(struct guides *guides, const char *pattern, const char *text);

/* These note suspects, and guides_settle makes findings of those that are faults. */
void guides_check_link(struct guides *guides, const struct guide *guide, const struct mention *link);
void guides_check_path(struct guides *guides, const struct guide *guide, const char *path, int line,
		       bool is_run);
void guides_settle(struct guides *guides);

void guides_check_commands(struct guides *guides, const struct guide *guide, const struct mention *script);

#endif
