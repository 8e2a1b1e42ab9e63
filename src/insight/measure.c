#include "insight/measure.h"

#include "base/date.h"

void measure_set(struct measure *measure, double value, const char *basis)
{
	measure->measured = true;
	measure->value = value;
	measure->basis = basis;
}

static const char *rate_text(struct arena *arena, double per_week)
{
	double per_year = per_week * 365.25 / 7;
	if (per_week >= 1)
		return str_format(arena, "%.1f a week", per_week);
	return per_year >= 12 ? str_format(arena, "%.1f a month", per_year / 12)
			      : str_format(arena, "%.1f a year", per_year);
}

const char *measure_text(struct arena *arena, const struct measure *measure)
{
	double value = measure->value;
	if (!measure->measured)
		return "not measured";
	switch (measure->unit) {
	case UNIT_PERCENT:
		/* Rounding must not turn a few into none, or most into all. */
		return str_format(arena, "%.*f%%", (value > 0 && value < 1) + (value > 99 && value < 100),
				  value);
	case UNIT_HOURS:
		return value * 60 < 2 ? "under 2 min" : date_span(arena, (int64_t)(value * HOUR_MS));
	case UNIT_PER_WEEK:
		return rate_text(arena, value);
	default:
		return str_format(arena, "%.0f", value);
	}
}

json_object *measure_to_json(struct arena *arena, json_object *parent, const struct measure *measure)
{
	static const char *const units[] = { "count", "percent", "hours", "per_week" };
	json_object *item = json_put_object(parent, measure->key);
	const char *digits = str_format(arena, "%.*f", measure->unit == UNIT_COUNT ? 0 : 3, measure->value);
	json_object_object_add(item, "value",
			       measure->measured ? json_object_new_double_s(measure->value, digits) : NULL);
	json_put_string(item, "unit", units[measure->unit]);
	json_put_bool(item, "estimate", measure->is_estimate);
	json_put_string(item, measure->measured ? "basis" : "not_measured", measure->basis);
	return item;
}
