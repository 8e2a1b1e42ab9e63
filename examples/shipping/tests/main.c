#include <stdio.h>

#include "check.h"

static int passed, failed;

void check(const char *file, int line, const char *expression, int actual, int expected)
{
	if (actual == expected) {
		passed++;
		return;
	}
	failed++;
	printf("%s:%d: error: %s is %d, not %d\n", file, line, expression, actual, expected);
}

int main(void)
{
	test_weight();
	test_free_shipping();
	printf("%d passed, %d failed\n", passed, failed);
	return failed != 0;
}
