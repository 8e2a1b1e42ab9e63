/* The one answer that every part of rein gives. */
#ifndef REIN_CORE_VERDICT_H
#define REIN_CORE_VERDICT_H

/* From the mildest to the strictest. */
enum verdict {
	APPROVE,
	ABSTAIN,
	REVISE,
	STALL,
	BLOCKED,
};

/* The exit status of a wrong call or a wrong config. */
#define EXIT_USAGE 2

const char *verdict_name(enum verdict verdict);
int verdict_exit_status(enum verdict verdict);

static inline enum verdict verdict_strictest(enum verdict a, enum verdict b)
{
	return a > b ? a : b;
}

#endif
