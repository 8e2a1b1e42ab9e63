#include "check.h"
#include "shipping.h"

/* Orders of 50.00 or more ship free. */
void test_free_shipping(void)
{
	CHECK(shipping_cents(4999, 1000), 500);
	CHECK(shipping_cents(5000, 1000), 0);
}
