#include "core/verdict.h"

static const struct {
	char name[8];
	int exit_status;
} verdicts[] = {
	[APPROVE] = { "APPROVE", 0 }, [ABSTAIN] = { "ABSTAIN", 3 }, [REVISE] = { "REVISE", 1 },
	[STALL] = { "STALL", 5 },     [BLOCKED] = { "BLOCKED", 4 },
};

const char *verdict_name(enum verdict verdict)
{
	return verdicts[verdict].name;
}

int verdict_exit_status(enum verdict verdict)
{
	return verdicts[verdict].exit_status;
}
