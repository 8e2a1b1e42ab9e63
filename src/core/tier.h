/* How much harm a tool call can do. */
#ifndef REIN_CORE_TIER_H
#define REIN_CORE_TIER_H

enum tier {
	READ_ONLY,
	WRITE_SAFE,
	WRITE_DANGEROUS,
	IRREVERSIBLE,
};

/* Indexed by tier; ends with NULL. */
extern const char *const tier_names[];

#endif
