CFLAGS = -std=c11 -Wall -Wextra -Isrc -Itests
SOURCES = $(wildcard src/*.c tests/*.c tests/acceptance/*.c)

.PHONY: test lint

test:
	@mkdir -p build
	@$(CC) $(CFLAGS) $(SOURCES) -o build/tests
	@build/tests

lint:
	@$(CC) $(CFLAGS) -Werror -fsyntax-only $(SOURCES)
