/* What a task leaves for the next one, and for the person who may adopt its edits. */
#include "base/text.h"
#include "improve/attempt.h"
#include "improve/editor.h"

static bool accepts(const struct attempt *attempt, const char *answer, struct lesson_learned *lesson,
		    struct error *why)
{
	if (!reflector_read(attempt->arena, answer, &attempt->result->edits, lesson, why))
		return false;
	struct str text = str_of(str_format(attempt->arena, "%s\n%s", lesson->cue, lesson->text));
	struct phrases answers = attempt_answers(attempt, text);
	return !(attempt_repeats(text, str_of(attempt->result->task->instruction)) ||
		 phrases_find(&answers, text).len) ||
	       error_fail(why, "repeats the task or its answer");
}

static bool ask_reflector(struct attempt *attempt, const char *prompt)
{
	static const struct harness bare;
	struct arena *arena = attempt->arena;
	struct error why;
	progress_say(&attempt->lab->progress, "  asking the reflector");
	for (int tries = 0; tries < 2; tries++) {
		if (tries)
			prompt = str_format(arena, "%s\nYour first answer %s. This is your one retry.\n",
					    prompt, why.message);
		struct trial trial = { editor_task(arena, attempt->result->task, prompt), &bare, "reflector",
				       1 };
		struct trial_result result;
		struct lesson_learned lesson;
		if (!lab_run(attempt->lab, &trial, 1, &result, attempt->stall))
			return false;
		if (!result.valid) {
			error_set(&why, 0, "never came: %s", result.why);
			break;
		}
		if (accepts(attempt, result.answer, &lesson, &why)) {
			attempt->result->lesson = lesson;
			return true;
		}
	}
	attempt_note(attempt, "There is no lesson: the reflector's answer %s.",
		     text_line(arena, str_of(why.message), 200));
	return true;
}

static bool keep_records(struct attempt *attempt)
{
	struct improvement *result = attempt->result;
	struct error err;
	vec_each(entry, &result->edits) {
		struct edit *edit = *entry, earlier;
		const struct ruling *ruling = edit_ruling(edit);
		if (!edit->sightings.len)
			continue;
		if (!attempt_journal(attempt,
				     (struct journal_entry){ "judge-edit", .subject = edit->id,
							     .verdict = ruling->verdict, .rule = ruling->gate,
							     .message = ruling->detail }))
			return false;
		/* What tells against an edit that another task kept belongs in its record too. */
		if (!edit_is_kept(edit) && !library_find_edit(&attempt->library, edit->id, &earlier, NULL))
			continue;
		struct edit *record = library_keep_edit(&attempt->library, edit, &err);
		if (!record)
			return attempt_fail(attempt, &err);
		if (edit_is_kept(edit))
			vec_push(attempt->arena, &result->records, record);
	}
	return true;
}

bool attempt_reflect(struct attempt *attempt, const struct strings *defects)
{
	struct improvement *result = attempt->result;
	const char *prompt = reflector_prompt(attempt->arena, result->task, &result->edits);
	struct error err;
	if (!result->edits.len)
		return true;
	if (!keep_records(attempt) || (prompt && !ask_reflector(attempt, prompt)))
		return false;
	result->experience = library_add(&attempt->library, attempt->key, result->task, defects,
					 &result->edits, &result->lesson, &err);
	return result->experience || attempt_fail(attempt, &err);
}
