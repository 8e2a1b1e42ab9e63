#ifndef CHECK_H
#define CHECK_H

#define CHECK(actual, expected) check(__FILE__, __LINE__, #actual, actual, expected)

void check(const char *file, int line, const char *expression, int actual, int expected);

void test_weight(void);
void test_free_shipping(void);

#endif
