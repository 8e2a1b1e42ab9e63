#ifndef SHIPPING_H
#define SHIPPING_H

/* What it costs to ship an order of this value and weight, in cents. */
int shipping_cents(int order_cents, int grams);

#endif
