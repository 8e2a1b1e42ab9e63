#include "base/kit.h"

#include <assert.h>

struct str kit_file(const char *name)
{
	const struct kit_entry *entry = kit_entries;
	while (entry->name && !same(entry->name, name))
		entry++;
	assert(entry->name);
	return entry->content;
}
