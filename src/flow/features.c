#include "flow/features.h"

#include "base/file.h"
#include "base/text.h"
#include "spec/create.h"

static struct outcome write_files(struct arena *arena, const char *root, const char *change, struct str brief)
{
	struct spec_start start = { .skips_specs = true };
	vec_push(arena, &start.files, { FRAMING_FEATURES, str_of("[]\n") });
	vec_push(arena, &start.files, { "proposal.md", brief });
	struct error err;
	if (spec_create_change(arena, root, change, &start, &err))
		return (struct outcome){ 0 };
	return (struct outcome){ ABSTAIN, "features", str_format(arena, "%s", err.message), .misuse = true };
}

static struct str as_proposal(struct arena *arena, struct str brief)
{
	return str_of(
		str_format(arena, "%.*s\n", STR_ARG(str_trim(text_plain(arena, str_without_bom(brief))))));
}

static bool is_made_from(const struct flow *flow, struct str brief)
{
	struct arena *arena = flow->arena;
	struct str proposal;
	return flow->framing.has_features &&
	       file_read(arena, flow_path(flow, "proposal.md"), MB, &proposal, NULL) &&
	       str_equal(as_proposal(arena, proposal), as_proposal(arena, brief));
}

bool features_is_brief(const struct flow *flow, const char *path)
{
	struct str text;
	return flow->framing.has_features && file_read(flow->arena, path, FEATURES_MAX_BRIEF, &text, NULL) &&
	       is_made_from(flow, text);
}

struct outcome features_open(struct arena *arena, const struct repo *repo, const char *change,
			     struct str brief)
{
	struct flow flow;
	struct outcome outcome = flow_open(arena, repo, change, FLOW_READ, &flow);
	if (same(outcome.rule, "change"))
		return write_files(arena, repo->root, change, as_proposal(arena, brief));
	if (!outcome_ok(&outcome) || is_made_from(&flow, brief))
		return outcome;
	const char *quoted = text_shell_quote(arena, change);
	return outcome_of(arena, BLOCKED, "features",
			  str_format(arena,
				     "Go on with it: rein implement %s --frame\n"
				     "Or name a new one: rein implement NAME --features BRIEF",
				     quoted),
			  "there is a change %s already, and it was not made from this brief", change);
}
