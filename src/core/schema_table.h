/* The table behind schema.h. */
#ifndef REIN_CORE_SCHEMA_TABLE_H
#define REIN_CORE_SCHEMA_TABLE_H

#include <stdbool.h>

enum shape {
	SHAPE_ANY,
	SHAPE_TEXT,
	SHAPE_TEXTS, /* one text, or a list of them */
	SHAPE_PATTERNS, /* the same, and each a valid glob */
	SHAPE_LAYERS, /* a list of SHAPE_PATTERNS */
	SHAPE_INTEGER,
	SHAPE_NUMBER,
	SHAPE_BOOLEAN,
	SHAPE_RECORD, /* a map with the keys in `fields` */
	SHAPE_NAMED, /* a map from names of the user's to records */
	SHAPE_LIST, /* a list of records */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that reads best in the table */
struct field {
	const char *key;
	enum shape shape;
	const char *doc;
	const struct field *fields; /* ends with a NULL key */
	const char *const *choices; /* for texts; letter case is ignored */
	long min, max; /* for numbers */
	bool required;
	bool shorthand; /* a record may be written as the text of its first field */
};

extern const struct field schema_root;

#endif
