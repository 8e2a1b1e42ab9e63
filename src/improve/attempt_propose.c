/* Asking the editors, and putting what they propose through the gates that cost no run. */
#include "base/text.h"
#include "improve/attempt.h"
#include "improve/editor.h"
#include "improve/gates.h"

struct seat {
	const char *scope, *name;
	const char *prompt; /* NULL once it has nothing more to be asked */
	long replicate;
	struct edits *admitted;
};

static struct cited cite(const struct attempt *attempt, const struct round *round, const struct edit *edit)
{
	const struct motive *motive = &edit->motive;
	const struct task *task = attempt->result->task;
	struct cited cited = { 0 };
	vec_each(base, &round->bases)
		if (same((*base)->name, motive->run))
			cited.run = *base;
	if (!cited.run)
		return cited;
	if (!motive->file)
		cited.text = pass_step_text(attempt->arena, cited.run, motive->step);
	else if (same(motive->file, "task"))
		cited.text = str_of(task->instruction);
	else if (!pass_read_before(attempt->arena, task, motive->file, &cited.text))
		cited.text = str_of("");
	cited.claim = claim_read(attempt->arena, &edit->claim, cited.run);
	return cited;
}

static void examine(const struct attempt *attempt, const struct round *round, const struct seat *seat,
		    struct edit *edit)
{
	struct arena *arena = attempt->arena;
	const struct task *task = attempt->result->task;
	struct str text = edit_text(arena, edit);
	struct phrases answers = attempt_answers(attempt, text);
	vec_push(arena, &edit->rulings, gate_form(arena, edit, round->parent, task, seat->admitted));
	/* Even of a malformed edit, so that one that is out of bounds gets no second try. */
	vec_push(arena, &edit->rulings, gate_bounds(arena, edit, attempt->lab->config, task, &answers));
	if (edit_ruling(edit)->verdict == APPROVE) {
		struct cited cited = cite(attempt, round, edit);
		vec_push(arena, &edit->rulings, gate_motive(arena, edit, &cited));
	}
	edit->task_only = attempt_repeats(text, str_of(task->instruction));
	edit->experience = attempt->key;
	strings_add(arena, &edit->origins, task->hash);
}

static struct edit **slot_of(const struct edits *edits, const char *id)
{
	vec_each(edit, edits)
		if (same((*edit)->id, id))
			return edit;
	return NULL;
}

/* Editors may propose the same files. The edit is then listed once, as the first that got through has it. */
static void enlist(struct attempt *attempt, struct round *round, struct seat *seat, struct edit *edit)
{
	struct arena *arena = attempt->arena;
	struct edit **listed = slot_of(&attempt->result->edits, edit->id),
		    **admitted = slot_of(&round->edits, edit->id);
	bool passes = edit_ruling(edit)->verdict == APPROVE;
	if (!listed)
		vec_push(arena, &attempt->result->edits, edit);
	else if (edit_ruling(*listed)->verdict == REVISE)
		*listed = edit;
	else if (!admitted)
		return;
	if (passes && !admitted)
		vec_push(arena, &round->edits, edit);
	if (passes && !slot_of(seat->admitted, edit->id))
		vec_push(arena, seat->admitted, admitted ? *admitted : edit);
}

static bool take_proposal(struct attempt *attempt, struct round *round, struct seat *seat,
			  const struct trial_result *result, bool may_retry)
{
	struct arena *arena = attempt->arena;
	const char *prompt = seat->prompt;
	seat->prompt = NULL;
	if (!result->valid) {
		attempt_note(attempt, "The editor %s failed: %s.", seat->name,
			     text_line(arena, str_of(result->why), 200));
		return true;
	}
	struct proposal proposal = editor_read(arena, result, seat->scope);
	struct edits returned = { 0 };
	vec_each(entry, &proposal.edits) {
		struct edit *edit = *entry;
		examine(attempt, round, seat, edit);
		enlist(attempt, round, seat, edit);
		const struct ruling *ruling = edit_ruling(edit);
		if (ruling->verdict == REVISE)
			vec_push(arena, &returned, edit);
		const char *message = str_format(arena, "sha256 %s claims %s; %s", edit->hash,
						 claim_text(arena, &edit->claim), ruling->detail);
		if (!attempt_journal(attempt,
				     (struct journal_entry){ "propose", .subject = edit->id,
							     .verdict = ruling->verdict, .rule = ruling->gate,
							     .message = message }))
			return false;
	}
	if (may_retry && (proposal.unreadable || returned.len))
		seat->prompt = editor_prompt_again(arena, prompt, proposal.unreadable, &returned);
	else if (proposal.unreadable)
		attempt_note(attempt, "The editor %s gave nothing readable on its retry: %s.", seat->name,
			     proposal.unreadable);
	else if (!proposal.edits.len && may_retry)
		attempt_note(attempt, "The editor %s declined.", seat->name);
	return true;
}

static bool ask_editors(struct attempt *attempt, struct round *round, struct seat *seats, bool may_retry)
{
	static const struct harness bare;
	struct arena *arena = attempt->arena;
	size_t count = SCOPES * round->width, asked = 0;
	struct trial *trials = arena_alloc(arena, count, sizeof *trials);
	struct trial_result *results = arena_alloc(arena, count, sizeof *results);
	for (struct seat *seat = seats; seat < seats + count; seat++)
		if (seat->prompt)
			trials[asked++] =
				(struct trial){ editor_task(arena, attempt->result->task, seat->prompt),
						&bare, "editor", seat->replicate };
	if (!asked)
		return true;
	progress_say(&attempt->lab->progress, "  asking %s%s", text_count(arena, asked, "editor"),
		     may_retry ? "" : " again");
	if (!lab_run(attempt->lab, trials, asked, results, attempt->stall))
		return false;
	for (struct seat *seat = seats; seat < seats + count; seat++)
		if (seat->prompt && !take_proposal(attempt, round, seat, results++, may_retry))
			return false;
	return true;
}

bool attempt_propose(struct attempt *attempt, struct round *round)
{
	struct arena *arena = attempt->arena;
	size_t count = SCOPES * round->width;
	struct seat *seats = arena_alloc(arena, count, sizeof *seats);
	round->admitted = arena_alloc(arena, count, sizeof *round->admitted);
	for (size_t i = 0; i < count; i++) {
		const char *scope = attempt_scopes[i % SCOPES];
		size_t number = round->first + i / SCOPES;
		struct editor_brief brief = { scope, round->parent, &round->bases, &attempt->result->edits,
					      attempt->lessons };
		seats[i] = (struct seat){ scope, str_format(arena, "%.3s%zu", scope, number),
					  editor_prompt(arena, &brief), (long)number, &round->admitted[i] };
	}
	return ask_editors(attempt, round, seats, true) && ask_editors(attempt, round, seats, false);
}
