#include <stdio.h>

#include "cli/cli.h"
#include "core/schema.h"

static int run(struct call *call)
{
	fputs(schema_json(call->arena), stdout);
	return 0;
}

const struct cli_command command_schema = {
	.name = "schema",
	.run = run,
	.summary = "print the config's JSON Schema, for editors",
	.details = "Prints the JSON Schema of .harness/config.yaml.",
	.example = "rein schema >rein.schema.json",
};
