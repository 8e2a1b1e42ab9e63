/* What the files that read a config share. */
#ifndef REIN_CORE_CONFIG_READER_H
#define REIN_CORE_CONFIG_READER_H

#include "base/node.h"
#include "core/config.h"

struct config_reader {
	struct arena *arena;
	struct config *config;
	struct findings *errors;
};

void config_complain(struct config_reader *reader, int line, const char *fix, const char *format, ...)
	PRINTF(4, 5);

void config_read_rules(struct config_reader *reader, const struct node *rules);
void config_read_tracks(struct config_reader *reader, const struct node *tracks);
void config_read_workflow(struct config_reader *reader, const struct node *root);

#endif
