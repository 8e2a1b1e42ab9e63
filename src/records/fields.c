#include "records/fields.h"

void fields_read(struct arena *arena, json_object *object, const struct stored_field *fields, void *record)
{
	for (const struct stored_field *field = fields; field->key; field++) {
		void *member = (char *)record + field->offset;
		switch (field->type) {
		case FIELD_TEXT:
			*(const char **)member = json_get_string(object, field->key);
			break;
		case FIELD_TEXTS:
			*(struct strings *)member = json_get_strings(arena, object, field->key);
			break;
		case FIELD_INTEGER:
			*(int64_t *)member = json_get_int(object, field->key);
			break;
		case FIELD_NUMBER:
			*(double *)member = json_get_number(object, field->key);
			break;
		case FIELD_FLAG:
			*(bool *)member = json_get_bool(object, field->key);
			break;
		}
	}
}

void fields_write(json_object *object, const struct stored_field *fields, const void *record)
{
	for (const struct stored_field *field = fields; field->key; field++) {
		const void *member = (const char *)record + field->offset;
		switch (field->type) {
		case FIELD_TEXT:
			json_put_string(object, field->key, *(const char *const *)member);
			break;
		case FIELD_TEXTS:
			json_put_strings(object, field->key, member);
			break;
		case FIELD_INTEGER:
			json_put_int(object, field->key, *(const int64_t *)member);
			break;
		case FIELD_NUMBER:
			json_put_number(object, field->key, *(const double *)member);
			break;
		case FIELD_FLAG:
			json_put_bool(object, field->key, *(const bool *)member);
			break;
		}
	}
}
