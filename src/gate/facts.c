/* What the gate needs to know of the session. Most calls need none of it, so it is read late. */
#include "gate/judge.h"
#include "records/approval.h"

struct session_facts {
	struct strings approved;
	struct snapshot *marks[MARK_TURN + 1];
};

static const struct session_facts *facts_of(struct judge *judge)
{
	const struct gate_request *request = judge->request;
	if (judge->facts)
		return judge->facts;
	judge->facts = arena_new(judge->arena, struct session_facts);
	if (!request->session)
		return judge->facts;
	struct session session = { judge->repo,
				   session_key(judge->arena, judge->repo, request->agent, request->session) };
	judge->facts->approved = approval_paths(judge->arena, judge->repo, session.key);
	judge->facts->marks[MARK_START] = session_mark(judge->arena, &session, MARK_START);
	judge->facts->marks[MARK_TURN] = session_mark(judge->arena, &session, MARK_TURN);
	return judge->facts;
}

const struct strings *facts_approved_paths(struct judge *judge)
{
	return &facts_of(judge)->approved;
}

bool facts_was_clean(struct judge *judge, enum session_mark mark, const char *path)
{
	const struct snapshot *snapshot = facts_of(judge)->marks[mark];
	return snapshot && !snapshot_find(&snapshot->dirty, path);
}
