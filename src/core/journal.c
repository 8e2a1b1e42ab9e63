#include "core/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/tape.h"
#include "base/text.h"
#include "core/secret.h"

/* The chain's fields have fixed places, so that appending and verifying need no JSON parser. */
#define ID_KEY "{\"id\":"
#define VERSION_KEY "\"version\":"
#define PREVIOUS_KEY ",\"prev\":\""
#define HASH_KEY "\",\"hash\":\""
#define SEAL_LEN (sizeof HASH_KEY - 1 + HASH_HEX_LEN + 2)
#define TRAILER_LEN (sizeof PREVIOUS_KEY - 1 + HASH_HEX_LEN + SEAL_LEN)

#define FILE_NAME "journal.jsonl"
#define MAX_TEXT (4 * KB)
#define MAX_NAME 200
#define MAX_DIGITS 17
#define MAX_FINDINGS 20

static const char origin[] = "0000000000000000000000000000000000000000000000000000000000000000";

static struct error unreported;

static bool take_number(struct str *rest, long *number)
{
	struct str digits;
	return str_next(rest, ',', &digits) && digits.len <= MAX_DIGITS && str_to_long(digits, number) &&
	       *number > 0;
}

static bool parse_record(struct str line, struct journal_record *record)
{
	struct str head = line;
	if (line.len <= TRAILER_LEN || !str_skip(&head, ID_KEY) || !str_ends(line, "\"}"))
		return false;
	struct str trailer = str_drop(line, line.len - TRAILER_LEN),
		   seal = str_drop(line, line.len - SEAL_LEN);
	if (!str_skip(&trailer, PREVIOUS_KEY) || !str_skip(&seal, HASH_KEY))
		return false;
	*record = (struct journal_record){ .line = line,
					   .previous = str_take(trailer, HASH_HEX_LEN),
					   .hash = str_take(seal, HASH_HEX_LEN) };
	return take_number(&head, &record->id) && str_skip(&head, VERSION_KEY) &&
	       take_number(&head, &record->version);
}

bool journal_pop(struct str *journal, struct journal_record *record)
{
	while (journal->len) {
		size_t start = journal->len - 1;
		while (start && journal->ptr[start - 1] != '\n')
			start--;
		struct str line = str_trim(str_drop(*journal, start));
		journal->len = start;
		if (parse_record(line, record))
			return true;
	}
	return false;
}

static void put_text(struct arena *arena, json_object *record, const char *key, const char *text, size_t max)
{
	if (!text)
		return;
	/* Masking comes before the final cut, which could otherwise leave half a secret unrecognised. */
	struct str whole = str_of(text), masked = text_head(whole, 2 * max);
	if (max == MAX_TEXT)
		masked = secret_mask(arena, masked);
	bool cut = masked.len > max || whole.len > 2 * max;
	const char *kept = str_dup(arena, text_head(masked, max));
	json_put_string(record, key,
			cut ? str_format(arena, "%s[cut from %zu bytes]", kept, whole.len) : kept);
}

static void put_call(struct arena *arena, json_object *record, const struct journal_call *call)
{
	put_text(arena, record, "role", call->role, MAX_NAME);
	put_text(arena, record, "model", call->model, MAX_NAME);
	if (call->counted) {
		json_object *usage = json_put_object(record, "usage");
		json_put_int(usage, "input", call->input);
		json_put_int(usage, "cached", call->cached);
		json_put_int(usage, "output", call->output);
	}
	json_put_int(record, "ms", call->ms);
	put_text(arena, record, "answer", call->answer, MAX_NAME);
}

static void put_checks(struct arena *arena, json_object *record, const struct journal_entry *entry)
{
	json_object *list = json_put_array(record, "checks");
	vec_each(check, &entry->checks) {
		json_object *item = json_put_object(list, NULL);
		put_text(arena, item, "name", check->name, MAX_NAME);
		put_text(arena, item, "component", check->component, MAX_NAME);
		json_put_string(item, "verdict", verdict_name(check->verdict));
		json_put_int(item, "ms", check->ms);
		if (check->cached)
			json_put_bool(item, "cached", true);
	}
	json_put_int(record, "ms", entry->checks_ms);
}

/* The members between the time and the chain, without braces. */
static struct str format_members(struct arena *arena, const struct journal_entry *entry)
{
	static const char actors[][8] = { "code", "person", "model" };
	json_object *record = json_new(arena);
	json_put_string(record, "event", entry->event);
	put_text(arena, record, "agent", entry->agent, MAX_NAME);
	put_text(arena, record, "session", entry->session, MAX_NAME);
	json_put_string(record, "actor", actors[entry->actor]);
	put_text(arena, record, "subject", entry->subject, MAX_TEXT);
	json_put_string(record, "verdict", verdict_name(entry->verdict));
	put_text(arena, record, "rule", entry->rule, MAX_NAME);
	json_object *also = entry->also.len ? json_put_array(record, "also") : NULL;
	vec_each(rule, &entry->also)
		put_text(arena, also, NULL, *rule, MAX_NAME);
	put_text(arena, record, "source", entry->source, MAX_NAME);
	put_text(arena, record, "message", entry->message, MAX_TEXT);
	put_text(arena, record, "config", entry->config_hash, MAX_NAME);
	if (entry->call)
		put_call(arena, record, entry->call);
	if (entry->checks.len)
		put_checks(arena, record, entry);
	struct str text = str_of(json_compact(arena, record));
	return str_take(str_drop(text, 1), text.len - 2);
}

static bool is_known(const struct journal_record *last, const char *path, struct error *err)
{
	return last->version <= JOURNAL_VERSION ||
	       error_fail(err, "%s is of version %ld, from a later rein; upgrade rein", path, last->version);
}

struct tail {
	struct journal_record last;
	off_t size;
	bool is_torn;
};

/* Finds the last record, looking further back until there is one. Sets errno on failure. */
static bool read_tail(struct arena *arena, int fd, struct tail *tail)
{
	*tail = (struct tail){ .last.hash = str_of(origin), .size = lseek(fd, 0, SEEK_END) };
	for (off_t window = KB; tail->size > 0; window *= 8) {
		size_t len = (size_t)(window < tail->size ? window : tail->size);
		char *bytes = arena_alloc(arena, len, 1);
		if (pread(fd, bytes, len, tail->size - (off_t)len) != (ssize_t)len)
			return false;
		tail->is_torn = bytes[len - 1] != '\n';
		struct journal_record found;
		if (journal_pop(&(struct str){ bytes, len }, &found))
			tail->last = found;
		if (tail->last.id || window >= tail->size)
			break;
	}
	return tail->size >= 0;
}

static struct str format_line(struct arena *arena, const struct tail *tail, struct str members)
{
	const char *body =
		str_format(arena, ID_KEY "%ld," VERSION_KEY "%d,\"time\":\"%s\",%.*s" PREVIOUS_KEY "%.*s",
			   tail->last.id + 1, JOURNAL_VERSION, clock_timestamp(arena), STR_ARG(members),
			   STR_ARG(tail->last.hash));
	return str_of(str_format(arena, "%s%s" HASH_KEY "%s\"}\n", tail->is_torn ? "\n" : "", body,
				 hash_of(arena, str_of(body))));
}

/* Returns the record's id, or 0. */
static long append(struct arena *arena, int fd, const char *path, struct str members, struct error *err)
{
	struct tail tail;
	if (fd < 0 || flock(fd, LOCK_EX) != 0 || !read_tail(arena, fd, &tail)) {
		error_set(err, errno, "cannot write %s", path);
		return 0;
	}
	if (!is_known(&tail.last, path, err))
		return 0;
	if (file_write_fd(fd, format_line(arena, &tail, members)))
		return tail.last.id + 1;
	error_set(err, errno, "cannot write %s", path);
	/* A disk that fills up takes part of the line. If that must stay, it is only a torn line. */
	while (ftruncate(fd, tail.size) != 0 && errno == EINTR)
		continue;
	return 0;
}

static long open_and_append(struct arena *arena, const struct repo *repo, const struct journal_entry *entry,
			    struct error *err)
{
	struct str members = format_members(arena, entry);
	const char *path = repo_state_path(arena, repo, FILE_NAME);
	const int flags = O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC;
	int fd = open(path, flags, 0600);
	if (fd < 0 && errno == ENOENT) {
		if (!dir_make(repo->state_dir, err))
			return 0;
		fd = open(path, flags, 0600);
	}
	long id = append(arena, fd, path, members, err);
	if (fd >= 0)
		close(fd);
	return id;
}

long journal_append(struct arena *arena, const struct repo *repo, const struct journal_entry *entry,
		    struct error *err)
{
	struct error own = { 0 };
	long id = open_and_append(arena, repo, entry, err ? err : &own);
	if (!id && !err && own.code != EROFS && own.code != EACCES && own.code != EPERM)
		unreported = own;
	return id;
}

const char *journal_unreported_failure(void)
{
	return unreported.message[0] ? unreported.message : NULL;
}

static void unmap(void *object)
{
	struct str *mapping = object;
	munmap((void *)mapping->ptr, mapping->len);
}

/* Sets errno on failure. */
static bool map_file(struct arena *arena, int fd, struct str *content)
{
	/* The size is read under the lock, so it never falls inside a record that is being written. */
	struct stat info;
	if (flock(fd, LOCK_SH) != 0 || fstat(fd, &info) != 0 || flock(fd, LOCK_UN) != 0)
		return false;
	if (!info.st_size)
		return true;
	void *bytes = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		return false;
	struct str *mapping = arena_new(arena, struct str);
	*content = *mapping = (struct str){ bytes, (size_t)info.st_size };
	arena_defer(arena, unmap, mapping);
	return true;
}

bool journal_open(struct arena *arena, const struct repo *repo, struct str *journal, struct error *err)
{
	*journal = str_of("");
	const char *path = repo_state_path(arena, repo, FILE_NAME);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool ok = (fd < 0 ? errno == ENOENT : map_file(arena, fd, journal)) ||
		  error_errno(err, "cannot read %s", path);
	if (fd >= 0)
		close(fd);
	struct str rest = *journal = str_without_bom(*journal);
	struct journal_record last;
	return ok && (!journal_pop(&rest, &last) || is_known(&last, path, err));
}

static bool is_sealed(const struct journal_record *record)
{
	struct arena scratch = { 0 };
	bool sealed =
		str_is(record->hash, hash_of(&scratch, str_take(record->line, record->line.len - SEAL_LEN)));
	arena_free(&scratch);
	return sealed;
}

static const char *find_fault(struct arena *arena, const struct journal_record *last,
			      const struct journal_record *record)
{
	if (!is_sealed(record))
		return str_format(arena, "record %ld was edited", record->id);
	if (record->id != last->id + 1)
		return str_format(arena,
				  "record %ld stands where %ld belongs: records were removed or reordered",
				  record->id, last->id + 1);
	if (!str_equal(record->previous, last->hash))
		return str_format(arena, "the record before %ld was replaced", record->id);
	return NULL;
}

/* Whether a kill in the middle of a write could have left this line. A power cut leaves zeros. */
static bool is_torn(struct arena *arena, struct str line)
{
	return (str_starts(line, ID_KEY) && !tape_parse(arena, line)) ||
	       str_equal(line, str_take(str_of(ID_KEY), line.len)) || line.ptr[0] == '\0';
}

struct journal_audit journal_verify(struct arena *arena, const struct repo *repo, struct str journal)
{
	const char *path = repo_state_path(arena, repo, FILE_NAME), *inside = path_inside(repo->root, path);
	struct journal_audit audit = { 0 };
	struct journal_record last = { .hash = str_of(origin) }, record;
	bool ends_whole = str_ends(journal, "\n");
	int number = 0;
	for (struct str line; str_next_line(&journal, &line);) {
		const char *fault = NULL;
		number++;
		if (parse_record(line, &record)) {
			fault = find_fault(arena, &last, &record);
			last = record;
			audit.records++;
		} else if (line.len && (journal.len ? is_torn(arena, line) : !ends_whole)) {
			audit.torn++;
		} else if (line.len) {
			fault = "this line is not a record";
		}
		if (fault && audit.findings.len < MAX_FINDINGS)
			vec_push(arena, &audit.findings,
				 { "journal", inside ? inside : path, number, fault });
	}
	if (audit.records)
		audit.head = str_dup(arena, last.hash);
	return audit;
}
