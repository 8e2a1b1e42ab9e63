/* `--agent LIST`, which takes "a,b", "a, b" and a repeated option alike, or "none". */
#ifndef REIN_CLI_AGENT_OPTION_H
#define REIN_CLI_AGENT_OPTION_H

#include "cli/cli.h"

/* Appends the agents' proper names. Returns 0, or EXIT_USAGE after printing what is wrong. */
int agent_option_read(const struct call *call, struct strings *names);

#endif
