#include "cli/improve_view.h"

#include <stdio.h>

#include "base/text.h"
#include "cli/term.h"

static const char *plain(struct arena *arena, const char *text)
{
	return text_line(arena, str_of(text), 400);
}

static void print_json(const struct lab *lab, const struct improvements *done,
		       const struct experiment *record, enum verdict verdict, const struct findings *findings)
{
	json_object *report = cli_json_report(lab->arena, verdict, findings);
	experiment_to_json(report, record);
	for (size_t i = 0; i < done->len; i++) {
		const struct improvement *improvement = &done->items[i];
		json_object *task = json_at(json_get(report, "tasks"), i);
		json_put_string(task, "patch",
				record->scripted ? NULL : improvement->arms[ARM_IMPROVED]->result.diff);
		json_put_string(task, "experience", record->scripted ? NULL : improvement->experience);
		json_put_string(task, "lesson", improvement->lesson.text);
		json_put_bool(task, "informed", improvement->is_informed);
		json_put_strings(task, "notes", &improvement->notes);
	}
	lab_view_to_json(report, lab);
	cli_print_json(lab->arena, report);
}

static void print_edit(struct arena *arena, const struct improvement *done, const struct edit *edit)
{
	const struct edit *record = improvement_record_of(done, edit);
	const struct ruling *ruling = edit_ruling(edit);
	printf("  %s  %s %s: %s\n", edit->id, edit->scope, edit_component(edit),
	       plain(arena, edit->why ? edit->why : edit->name));
	if (!record) {
		printf("    %s at %s: %s\n",
		       term_paint(arena, ruling->verdict, verdict_name(ruling->verdict)), ruling->gate,
		       plain(arena, ruling->detail));
		return;
	}
	printf("    %s, %s%s: %s\n", term_paint(arena, APPROVE, "kept"), level_names[edit_level(record)],
	       record->task_only ? ", for this task only" : "", claim_text(arena, &edit->claim));
	vec_each(gate, &edit->rulings)
		if (same(gate->gate, "G6"))
			printf("    %s\n", gate->detail);
}

static void print_task(struct arena *arena, const struct improvement *done,
		       const struct experiment_task *task, bool is_demo)
{
	const struct trial_result *selected = &done->arms[ARM_IMPROVED]->result;
	printf("\n%s: %s%s\n", plain(arena, task->name), text_count(arena, done->passes.len, "run"),
	       done->is_informed ? ", with the experience of earlier tasks" : "");
	vec_each(note, &done->notes)
		printf("  %s\n", plain(arena, *note));
	vec_each(edit, &done->edits)
		print_edit(arena, done, *edit);
	printf("  Selected %s%s: %s.\n", task->selected,
	       task->verified ? "" : ", unverified by any visible check", task->reason);
	if (task->improved)
		printf("  Hidden tests: the base %s, the selected run %s%s%s.\n",
		       task->base ? task->base : "has no score", task->improved,
		       task->control ? ", the best plain retry " : "", task->control ? task->control : "");
	if (done->lesson.text)
		printf("  Lesson: %s\n", done->lesson.text);
	if (!is_demo && (selected->changed.len || selected->deleted.len))
		printf("  To take its work: git apply %s\n", text_shell_quote(arena, selected->diff));
}

static void print_adoptable(struct arena *arena, const struct improvements *done)
{
	struct strings ids = { 0 };
	vec_each(improvement, done)
		vec_each(record, &improvement->records)
			if (!(*record)->task_only)
				strings_add_new(arena, &ids, (*record)->id);
	if (ids.len)
		puts("Your harness is unchanged. To see an edit with its evidence, and adopt it:");
	vec_each(id, &ids)
		printf("  rein approve %s\n", *id);
}

void improve_print(const struct call *call, const struct lab *lab, const struct improvements *done,
		   const struct experiment *record, enum verdict verdict, const struct findings *findings)
{
	struct arena *arena = call->arena;
	if (cli_flag(call, "json")) {
		print_json(lab, done, record, verdict, findings);
		return;
	}
	for (size_t i = 0; i < done->len; i++)
		print_task(arena, &done->items[i], &record->tasks.items[i], record->scripted);
	struct buf text = { .arena = arena };
	findings_format(&text, findings, 20);
	printf("\n%s: %s, with %s\n%s%s\n", term_paint(arena, verdict, verdict_name(verdict)),
	       text_count(arena, done->len, "task"), lab->agent, buf_cstr(&text), record->summary);
	if (lab->repo)
		print_adoptable(arena, done);
	printf("Spent: %s\n", lab_view_spent(lab));
}
