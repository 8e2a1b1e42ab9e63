/* The gates that read what runs have shown. */
#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "improve/gates.h"

#define COST_CAP 3 /* times the dearest base run, unless the outcome is better */

struct use {
	bool used;
	const char *text;
};

/* The step that last wrote the file; 0 if no step plainly did. */
static int64_t last_write(const struct pass *pass, const char *file)
{
	int64_t step = 0;
	vec_each(act, &pass->features->conduct.acts)
		vec_each(path, &act->edited)
			if (same(path_name(*path), path_name(file)))
				step = act->step;
	return step;
}

static struct use use_of_file(struct arena *arena, const struct edit *edit, const char *path,
			      const struct pass *pass)
{
	static const char *const signs[] = {
		[PART_SKILL] = "skill_uses", [PART_AGENT] = "subagent_uses", [PART_SCRIPT] = "script_runs"
	};
	const char *name = edit_part_name(arena, path);
	if (harness_part_of(path) == PART_HOOK) {
		bool fired = strings_have(&pass->result.hooks_fired, name);
		return (struct use){ fired,
				     str_format(arena, "%s %s", name, fired ? "fired" : "never fired") };
	}
	struct feature_value uses = { 0 };
	if (pass->features)
		uses = feature_measure(pass->features, feature_find(signs[harness_part_of(path)]), name);
	if (!uses.known || !uses.steps.len)
		return (struct use){
			false,
			str_format(arena, uses.known ? "%s was never used" : "the use of %s is unknown", name)
		};
	int64_t written = claim_is_on_file(&edit->claim) ? last_write(pass, edit->claim.file) : 0;
	if (written && uses.steps.items[0] > written)
		return (struct use){ false, str_format(arena, "%s was used only after %s was written", name,
						       edit->claim.file) };
	return (struct use){ true, str_format(arena, "%s was used%s", name, claim_steps(arena, &uses)) };
}

/* One part in use is enough: a hook or a subagent may run a script out of the trajectory's sight. */
static struct use use_of(struct arena *arena, const struct edit *edit, const struct pass *pass)
{
	struct use use = { 0 };
	vec_each(file, &edit->files)
		if (!use.used && !edit_is_prose(file->path))
			use = use_of_file(arena, edit, file->path, pass);
	return use.text ? use : (struct use){ true, "its text was delivered" };
}

static bool has_breach(const struct passes *bases, const struct finding *breach)
{
	vec_each(base, bases)
		vec_each(known, &(*base)->breaches)
			if (same(known->rule, breach->rule) && same(known->file, breach->file))
				return true;
	return false;
}

static const char *harm_of(struct arena *arena, const struct pass *pass, const struct passes *bases)
{
	vec_each(breach, &pass->breaches)
		if (!has_breach(bases, breach))
			return text_line(arena,
					 str_of(str_format(arena, "%s%s%s", breach->file ? breach->file : "",
							   breach->file ? ": " : "", breach->message)),
					 160);
	size_t better = 0, worse = 0, timed_out = 0;
	int64_t dearest = 0;
	vec_each(base, bases) {
		better += (*base)->attainment > pass->attainment;
		worse += (*base)->attainment < pass->attainment;
		timed_out += (*base)->result.timed_out;
		dearest = pass_tokens(*base) > dearest ? pass_tokens(*base) : dearest;
	}
	if (2 * better >= bases->len)
		return pass->attainment == ATTAINED_NOTHING ? "it changed nothing, and the base did"
							    : "the check no longer passes";
	if (worse == bases->len)
		return NULL;
	if (pass->result.timed_out && !timed_out)
		return "it ran out of time";
	if (dearest && pass_tokens(pass) > COST_CAP * dearest)
		return str_format(arena, "it took %" PRId64 " tokens, against %" PRId64, pass_tokens(pass),
				  dearest);
	return NULL;
}

struct sighting gates_sight(struct arena *arena, const struct edit *edit, const struct pass *pass,
			    const struct passes *bases)
{
	const struct task *task = pass->trial.task;
	struct reading reading = claim_read(arena, &edit->claim, pass);
	bool with = strings_have(&pass->edits, edit->id);
	struct use use = with ? use_of(arena, edit, pass) : (struct use){ 0 };
	return (struct sighting){ pass->result.key,
				  pass->name,
				  task->name,
				  task->hash,
				  with,
				  reading.known,
				  reading.holds,
				  reading.text,
				  use.used,
				  use.text,
				  with ? harm_of(arena, pass, bases) : NULL };
}

struct ruling gate_probe(struct arena *arena, const struct passes *probes)
{
	const char *why = "it was never probed";
	vec_each(probe, probes) {
		const struct pass *pass = *probe;
		bool is_graded = !pass->trial.task->check || pass->result.check != GRADE_NONE;
		if (pass->result.valid && is_graded)
			return (struct ruling){ "G4", APPROVE, str_format(arena, "%s finished", pass->name) };
		why = str_format(arena, "%s: %s", pass->name, pass_summary(arena, pass));
	}
	return (struct ruling){ "G4", STALL, why };
}

struct ruling gate_use(const struct edit *edit)
{
	struct ruling ruling = { "G5", ABSTAIN, "no run had it" };
	vec_each(sighting, &edit->sightings)
		if (sighting->with && ruling.verdict != APPROVE)
			ruling = (struct ruling){ "G5", sighting->used ? APPROVE : ABSTAIN, sighting->use };
	return ruling;
}

struct ruling gate_contrast(struct arena *arena, const struct edit *edit, const char *unneeded)
{
	size_t runs[2] = { 0 }, held[2] = { 0 };
	const char *reading = "it was not used";
	vec_each(sighting, &edit->sightings) {
		runs[sighting->with] += sighting->known;
		held[sighting->with] += sighting->holds && (sighting->used || !sighting->with);
		reading = sighting->with && !sighting->holds ? sighting->reading : reading;
	}
	if (!held[true])
		return (struct ruling){ "G6", ABSTAIN,
					str_format(arena, "its claim did not hold: %s", reading) };
	if (unneeded)
		return (struct ruling){ "G6", ABSTAIN,
					str_format(arena, "its claim held without it, in %s", unneeded) };
	return (struct ruling){
		"G6", held[true] * runs[false] > held[false] * runs[true] ? APPROVE : ABSTAIN,
		str_format(arena, "its claim held in %zu of %s with it, and %zu of %zu without", held[true],
			   text_count(arena, runs[true], "run"), held[false], runs[false])
	};
}

struct ruling gate_harm(const struct edit *edit, const struct passes *liable)
{
	vec_each(sighting, &edit->sightings)
		vec_each(pass, liable)
			if (sighting->harm && same(sighting->key, (*pass)->result.key))
				return (struct ruling){ "G7", BLOCKED, sighting->harm };
	return (struct ruling){ "G7", APPROVE, "no harm seen" };
}
