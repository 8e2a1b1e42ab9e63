/* A run's commits, which pass the project's own git hooks. */
#include <ctype.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "flow/flow.h"

#define MAX_SUBJECT 72
#define COMMIT_TIMEOUT_MS 600000

static struct outcome commit_staged(struct flow *flow, const char *subject, const char *body)
{
	struct arena *arena = flow->arena;
	const char *line = text_line(arena, str_of(subject), MAX_SUBJECT);
	struct str rest = str_trim(text_plain(arena, str_of(body)));
	struct proc_spec spec = git_spec(arena, flow->repo->root,
					 WORDS("commit", "--quiet", "--cleanup=whitespace", "--file=-"));
	spec.input = str_of(
		str_format(arena, "%s\n\n%.*s\n\nRein-Change: %s\n", line, STR_ARG(rest), flow->run.change));
	spec.merge_output = true;
	spec.timeout_ms = COMMIT_TIMEOUT_MS;
	/* git writes this file once the pre-commit hook has passed the content. */
	const char *draft = path_join(arena, flow->repo->git_dir, "COMMIT_EDITMSG");
	unlink(draft);
	struct proc_result result = proc_run(arena, &spec);
	if (proc_ok(&result))
		return (struct outcome){ 0 };
	/* Neither is the agent's to mend. */
	struct error err;
	struct str author;
	if ((result.end != PROC_EXITED && !git_succeeded(arena, &result, &err)) ||
	    !git_run(arena, flow->repo->root, WORDS("var", "GIT_AUTHOR_IDENT"), &author, &err))
		return outcome_of_error(arena, STALL, "git", &err);
	struct str said = str_trim(text_tail(text_plain(arena, result.out), 40, 3 * KB));
	if (file_exists(draft))
		return outcome_of(
			arena, STALL, "commit-message",
			"Have the commit-msg hook accept a message with a Rein-Change trailer, or mend what else git says.",
			"git refused the commit, though not for its content: %.*s", STR_ARG(said));
	return outcome_of(arena, REVISE, "commit", "Mend what git or its hook complains of.",
			  "git refused the commit: %.*s", STR_ARG(said));
}

/* commitlint also refuses a capital at the start, a full stop at the end, and a body with long lines. */
static const char *conventional(struct arena *arena, const char *type, const char *subject)
{
	char *text = str_dup(arena, text_head(str_of(subject), MAX_SUBJECT - strlen(type) - 2));
	text[0] = (char)tolower((unsigned char)text[0]);
	struct str words = str_of(text);
	while (str_ends(words, ".") || str_ends(words, " "))
		words.len--;
	return str_format(arena, "%s: %.*s", type, STR_ARG(words));
}

struct outcome flow_commit(struct flow *flow, const char *type, const char *subject, const char *body)
{
	struct arena *arena = flow->arena;
	const char *root = flow->repo->root;
	struct str staged;
	struct error err;
	if (!git_run(arena, root, WORDS("add", "--all"), &staged, &err) ||
	    !git_run(arena, root, WORDS("diff", "--cached", "--name-only", "--ignore-submodules=none"),
		     &staged, &err))
		return outcome_of_error(arena, STALL, "git", &err);
	struct outcome outcome = staged.len ? commit_staged(flow, subject, body) : (struct outcome){ 0 };
	if (same(outcome.rule, "commit-message"))
		outcome = commit_staged(flow, conventional(arena, type, subject), NULL);
	const char *head = outcome_ok(&outcome) ? flow_git(flow, WORDS("rev-parse", "HEAD")) : NULL;
	if (head)
		flow->run.head = head;
	return outcome;
}
