#include "shipping.h"

#define FREE_FROM_CENTS 5000
#define BASE_CENTS 400
#define CENTS_PER_KILO 100

int shipping_cents(int order_cents, int grams)
{
	if (order_cents >= FREE_FROM_CENTS)
		return 0;
	int started_kilos = (grams + 999) / 1000;
	return BASE_CENTS + started_kilos * CENTS_PER_KILO;
}
