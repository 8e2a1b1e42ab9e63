#include "check.h"
#include "shipping.h"

void test_weight(void)
{
	CHECK(shipping_cents(1000, 1), 500);
	CHECK(shipping_cents(1000, 1000), 500);
	CHECK(shipping_cents(1000, 1001), 600);
}
