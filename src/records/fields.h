/* Storing a struct as a JSON object, by a table of its members. */
#ifndef REIN_RECORDS_FIELDS_H
#define REIN_RECORDS_FIELDS_H

#include <stdint.h>

#include "base/json.h"

enum field_type {
	FIELD_TEXT,
	FIELD_TEXTS,
	FIELD_INTEGER,
	FIELD_NUMBER,
	FIELD_FLAG,
};

/* A table ends with a NULL key. */
struct stored_field {
	const char *key;
	size_t offset;
	enum field_type type;
};

/* The member's name is its key, so renaming one changes a stored format. */
#define FIELD(type, member) \
	{ \
#member, offsetof(type, member), \
			_Generic(((type *)0)->member, const char *: FIELD_TEXT, struct strings: FIELD_TEXTS, \
				 int64_t: FIELD_INTEGER, double: FIELD_NUMBER, bool: FIELD_FLAG) \
	}

/* What the object lacks reads as NULL, empty, 0 or false. Texts borrow from it. */
void fields_read(struct arena *arena, json_object *object, const struct stored_field *fields, void *record);
void fields_write(json_object *object, const struct stored_field *fields, const void *record);

#endif
