#include "records/approval.h"

#include <ctype.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/secret.h"

#define APPROVAL_VERSION 1
#define ID_LENGTH 8
#define MAX_KEPT 500

static const char *file_of(struct arena *arena, const struct repo *repo, const char *id, const char *state)
{
	return str_format(arena, "%s/approvals/%.*s.%s.json", repo->state_dir, ID_LENGTH, id, state);
}

static const char *paths_file(struct arena *arena, const struct repo *repo, const char *session)
{
	return str_format(arena, "%s/sessions/%s.approved.json", repo->state_dir, session);
}

static json_object *new_record(struct arena *arena)
{
	json_object *record = json_new(arena);
	json_put_int(record, "version", APPROVAL_VERSION);
	return record;
}

/* What a later rein wrote may hold conditions that this one cannot see, so it approves nothing. */
static json_object *load(struct arena *arena, const char *path)
{
	json_object *record = json_read(arena, path, NULL);
	return json_get_int(record, "version") == APPROVAL_VERSION ? record : NULL;
}

static bool store(struct arena *arena, const char *path, json_object *record, struct error *err)
{
	return file_store(path, str_of(json_compact(arena, record)), err);
}

const char *approval_id(struct arena *arena, const char *fingerprint)
{
	return str_format(arena, "%.*s", ID_LENGTH, fingerprint);
}

static const char *for_person(struct arena *arena, const char *text)
{
	return text_plain(arena, text_head(secret_mask(arena, text_head(str_of(text), 8 * KB)), 4 * KB)).ptr;
}

bool approval_request(struct arena *arena, const struct repo *repo, const struct approval *approval)
{
	const char *path = file_of(arena, repo, approval->fingerprint, "refused");
	json_object *record = new_record(arena);
	json_put_string(record, "fingerprint", approval->fingerprint);
	json_put_string(record, "session", approval->session);
	json_put_string(record, "subject", for_person(arena, approval->subject));
	json_put_string(record, "reason", for_person(arena, approval->reason));
	json_put_strings(record, "paths", &approval->paths);
	/* One refusal in sixteen pays for the tidying. */
	if (approval->fingerprint[0] == '0')
		dir_trim(path_parent(arena, path), MAX_KEPT, 16 * MB);
	return store(arena, path, record, NULL);
}

bool approval_find(struct arena *arena, const struct repo *repo, const char *id, struct approval *approval)
{
	if (strlen(id) != ID_LENGTH || strspn(id, "0123456789abcdefABCDEF") != ID_LENGTH)
		return false;
	char *lower = str_dup(arena, str_of(id));
	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	json_object *record = json_read(arena, file_of(arena, repo, lower, "refused"), NULL);
	*approval = (struct approval){
		.id = lower,
		.fingerprint = json_get_string(record, "fingerprint"),
		.session = json_get_string(record, "session"),
		.subject = json_get_str(record, "subject").ptr,
		.reason = json_get_str(record, "reason").ptr,
		.paths = json_get_strings(arena, record, "paths"),
		.is_later = json_get_int(record, "version") > APPROVAL_VERSION,
	};
	return approval->is_later || (approval->fingerprint && approval->session);
}

bool approval_grant(struct arena *arena, const struct repo *repo, const struct approval *approval,
		    struct error *err)
{
	if (approval->is_later)
		return error_fail(err, "the refusal %s was written by a later rein; upgrade rein",
				  approval->id);
	if (approval->paths.len) {
		struct strings paths = approval_paths(arena, repo, approval->session);
		strings_add_all(arena, &paths, &approval->paths);
		strings_sort(&paths);
		json_object *record = new_record(arena);
		json_put_strings(record, "paths", &paths);
		if (!store(arena, paths_file(arena, repo, approval->session), record, err))
			return false;
	}
	json_object *record = new_record(arena);
	json_put_string(record, "fingerprint", approval->fingerprint);
	json_put_int(record, "granted", time(NULL));
	return store(arena, file_of(arena, repo, approval->id, "granted"), record, err);
}

bool approval_use(struct arena *arena, const struct repo *repo, const char *fingerprint)
{
	const char *path = file_of(arena, repo, fingerprint, "granted");
	json_object *record = load(arena, path);
	if (!same(json_get_string(record, "fingerprint"), fingerprint) || unlink(path) != 0)
		return false;
	unlink(file_of(arena, repo, fingerprint, "refused"));
	int64_t age = time(NULL) - json_get_int(record, "granted");
	return age >= 0 && age <= APPROVAL_MINUTES * 60;
}

struct strings approval_paths(struct arena *arena, const struct repo *repo, const char *session)
{
	return json_get_strings(arena, load(arena, paths_file(arena, repo, session)), "paths");
}

/* People copy the backticks along, phones add a capital, and one agent puts quotes around its prompt. */
const char *approval_in_prompt(struct arena *arena, struct str prompt)
{
	if (prompt.len > 300 || !str_contains(prompt, "pprove"))
		return NULL;
	struct regex_match match = { 0 };
	struct regex *whole = regex_builtin(arena, "(?i)\\A[\\s`\"']*rein +approve +([\\w-]+)[\\s`\"'.]*\\z");
	return regex_next(whole, prompt, &match) ? str_dup(arena, match.groups[1]) : NULL;
}
