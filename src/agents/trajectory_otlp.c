/* Writing OTLP as JSON, by version 1.41.1 of OpenTelemetry's GenAI conventions. */
#include <inttypes.h>

#include "agents/trajectory.h"
#include "base/hash.h"
#include "base/json.h"
#include "core/secret.h"

#define TRACE_ID_LEN 32
#define SPAN_ID_LEN 16
#define STATUS_ERROR 2
#define MAX_SPAN_MS (INT64_MAX / 1000000)

enum span_kind {
	KIND_INTERNAL = 1,
	KIND_CLIENT = 3,
};

struct tracer {
	struct arena *arena;
	const struct trajectory *trajectory;
	json_object *spans;
	const char *session, *trace, *root;
};

struct span {
	const char *operation, *subject; /* which may be NULL */
	enum span_kind kind;
	const char *id, *parent;
	int64_t start, end;
};

/* From names alone, so that a second export gives the same IDs, and a subagent finds its parent. */
static const char *id_of(struct arena *arena, size_t len, const char *session, const char *part)
{
	return str_dup(arena, str_take(str_of(hash_words(arena, WORDS(session, part))), len));
}

static json_object *put_value(json_object *attributes, const char *key)
{
	json_object *attribute = json_put_object(attributes, NULL);
	json_put_string(attribute, "key", key);
	return json_put_object(attribute, "value");
}

static const char *masked(struct arena *arena, const char *text)
{
	return str_dup(arena, secret_mask(arena, str_of(text)));
}

static void put_text(struct arena *arena, json_object *attributes, const char *key, const char *text)
{
	if (text)
		json_put_string(put_value(attributes, key), "stringValue", masked(arena, text));
}

static void put_number(struct arena *arena, json_object *attributes, const char *key, int64_t number)
{
	json_put_string(put_value(attributes, key), "intValue", str_format(arena, "%" PRId64, number));
}

static const char *nanoseconds(struct arena *arena, int64_t ms)
{
	return str_format(arena, "%" PRId64, ms > MAX_SPAN_MS ? 0 : ms * 1000000);
}

/* Returns the span, which has "attributes". */
static json_object *put_span(const struct tracer *tracer, const struct span *span)
{
	struct arena *arena = tracer->arena;
	json_object *item = json_put_object(tracer->spans, NULL);
	json_put_string(item, "traceId", tracer->trace);
	json_put_string(item, "spanId", span->id);
	if (span->parent)
		json_put_string(item, "parentSpanId", span->parent);
	json_put_string(item, "name",
			span->subject
				? str_format(arena, "%s %s", span->operation, masked(arena, span->subject))
				: span->operation);
	json_put_int(item, "kind", span->kind);
	json_put_string(item, "startTimeUnixNano", nanoseconds(arena, span->start));
	json_put_string(item, "endTimeUnixNano",
			nanoseconds(arena, span->end > span->start ? span->end : span->start));
	json_object *attributes = json_put_array(item, "attributes");
	put_text(arena, attributes, "gen_ai.operation.name", span->operation);
	put_text(arena, attributes, "gen_ai.conversation.id", tracer->trajectory->session);
	return item;
}

/* Transcripts name the model, and seldom who served it. */
static const char *provider_of(const char *model)
{
	struct str name = str_of(model);
	return str_contains(name, "claude")				  ? "anthropic"
	       : str_contains(name, "gemini")				  ? "gcp.gemini"
	       : str_contains(name, "gpt") || str_contains(name, "codex") ? "openai"
									  : "unknown";
}

static void put_model(struct arena *arena, json_object *span, const char *model, const struct usage *usage)
{
	json_object *attributes = json_get(span, "attributes");
	put_text(arena, attributes, "gen_ai.provider.name", provider_of(model));
	put_text(arena, attributes, "gen_ai.request.model", model);
	if (!usage->known)
		return;
	put_number(arena, attributes, "gen_ai.usage.input_tokens", usage->input + usage->cached);
	put_number(arena, attributes, "gen_ai.usage.cache_read.input_tokens", usage->cached);
	put_number(arena, attributes, "gen_ai.usage.output_tokens", usage->output);
}

static const char *next_id(const struct tracer *tracer)
{
	return id_of(tracer->arena, SPAN_ID_LEN, tracer->session,
		     str_format(tracer->arena, "%zu", json_length(tracer->spans)));
}

static void put_call(const struct tracer *tracer, const struct trajectory_call *call, int64_t start)
{
	struct arena *arena = tracer->arena;
	json_object *span =
		put_span(tracer, &(struct span){ "execute_tool", call->name, KIND_INTERNAL, next_id(tracer),
						 tracer->root, start, call->ended });
	json_object *attributes = json_get(span, "attributes");
	put_text(arena, attributes, "gen_ai.tool.name", call->name);
	put_text(arena, attributes, "gen_ai.tool.call.id", call->id);
	if (call->status != TRAJECTORY_NO_STATUS)
		put_number(arena, attributes, "process.exit.code", call->status);
	if (call->end == CALL_FAILED || call->end == CALL_DENIED) {
		put_text(arena, attributes, "error.type", call_end_name(call->end));
		json_put_int(json_put_object(span, "status"), "code", STATUS_ERROR);
	}
}

static void put_steps(const struct tracer *tracer)
{
	int64_t now = tracer->trajectory->started;
	vec_each(step, &tracer->trajectory->steps) {
		int64_t asked = now, answered = now = step->time > now ? step->time : now;
		if (step->source != SOURCE_AGENT)
			continue;
		struct span chat = { "chat",	   step->model, KIND_CLIENT, next_id(tracer),
				     tracer->root, asked,	answered };
		put_model(tracer->arena, put_span(tracer, &chat), step->model, &step->usage);
		vec_each(call, &step->calls) {
			put_call(tracer, call, answered);
			now = call->ended > now ? call->ended : now;
		}
	}
}

json_object *trajectory_to_otlp(struct arena *arena, const struct trajectory *trajectory)
{
	json_object *root = json_new(arena),
		    *resource = json_put_object(json_put_array(root, "resourceSpans"), NULL);
	json_object *attributes = json_put_array(json_put_object(resource, "resource"), "attributes");
	put_text(arena, attributes, "service.name", trajectory->agent);
	put_text(arena, attributes, "service.version", trajectory->version);
	json_object *scoped = json_put_object(json_put_array(resource, "scopeSpans"), NULL);
	json_object *scope = json_put_object(scoped, "scope");
	json_put_string(scope, "name", "rein");
	json_put_string(scope, "version", REIN_VERSION);

	const char *session = trajectory->session ? trajectory->session : trajectory->source,
		   *parent = trajectory->parent;
	struct tracer tracer = { arena,
				 trajectory,
				 json_put_array(scoped, "spans"),
				 session,
				 id_of(arena, TRACE_ID_LEN, parent ? parent : session, "trace"),
				 id_of(arena, SPAN_ID_LEN, session, "root") };
	struct span whole = { "invoke_agent",
			      trajectory->agent,
			      KIND_INTERNAL,
			      tracer.root,
			      parent ? id_of(arena, SPAN_ID_LEN, parent, "root") : NULL,
			      trajectory->started,
			      trajectory->ended };
	json_object *span = put_span(&tracer, &whole);
	put_text(arena, json_get(span, "attributes"), "gen_ai.agent.name", trajectory->agent);
	put_model(arena, span, trajectory->model, &trajectory->usage);
	put_steps(&tracer);
	return root;
}
