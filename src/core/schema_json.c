#include "core/schema.h"
#include "core/schema_table.h"

static void describe(json_object *out, const struct field *field);

static void describe_text(json_object *out, const struct field *field)
{
	json_put_string(out, "type", "string");
	json_put_int(out, "minLength", 1);
	json_object *choices = field->choices ? json_put_array(out, "enum") : NULL;
	for (const char *const *choice = field->choices; choice && *choice; choice++)
		json_put_string(choices, NULL, *choice);
}

static void describe_record(json_object *out, const struct field *record)
{
	if (record->shorthand) {
		json_object *forms = json_put_array(out, "anyOf");
		describe_text(json_put_object(forms, NULL), record->fields);
		out = json_put_object(forms, NULL);
	}
	json_put_string(out, "type", "object");
	json_put_bool(out, "additionalProperties", false);
	json_object *properties = json_put_object(out, "properties"), *required = NULL;
	for (const struct field *field = record->fields; field->key; field++) {
		describe(json_put_object(properties, field->key), field);
		if (!field->required)
			continue;
		required = required ? required : json_put_array(out, "required");
		json_put_string(required, NULL, field->key);
	}
}

static void describe_texts(json_object *out, const struct field *field)
{
	json_object *forms = json_put_array(out, "anyOf");
	describe_text(json_put_object(forms, NULL), field);
	json_object *list = json_put_object(forms, NULL);
	json_put_string(list, "type", "array");
	describe_text(json_put_object(list, "items"), field);
}

static void describe(json_object *out, const struct field *field)
{
	json_put_string(out, "description", field->doc);
	switch (field->shape) {
	case SHAPE_ANY:
		break;
	case SHAPE_TEXT:
		describe_text(out, field);
		break;
	case SHAPE_TEXTS:
	case SHAPE_PATTERNS:
		describe_texts(out, field);
		break;
	case SHAPE_LAYERS:
		json_put_string(out, "type", "array");
		describe_texts(json_put_object(out, "items"), field);
		break;
	case SHAPE_INTEGER:
	case SHAPE_NUMBER:
		json_put_string(out, "type", field->shape == SHAPE_INTEGER ? "integer" : "number");
		json_put_int(out, "minimum", field->min);
		json_put_int(out, "maximum", field->max);
		break;
	case SHAPE_BOOLEAN:
		json_put_string(out, "type", "boolean");
		break;
	case SHAPE_RECORD:
		describe_record(out, field);
		break;
	case SHAPE_NAMED:
		json_put_string(out, "type", "object");
		describe_record(json_put_object(out, "additionalProperties"), field);
		break;
	case SHAPE_LIST:
		json_put_string(out, "type", "array");
		describe_record(json_put_object(out, "items"), field);
		break;
	}
}

const char *schema_json(struct arena *arena)
{
	json_object *schema = json_new(arena);
	json_put_string(schema, "$schema", "http://json-schema.org/draft-07/schema#");
	json_put_string(schema, "title", "rein config");
	describe(schema, &schema_root);
	return str_format(arena, "%s\n", json_pretty(arena, schema));
}
