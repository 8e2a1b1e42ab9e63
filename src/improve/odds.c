#include "improve/odds.h"

#include <math.h>

#define Z 1.959963984540054

struct interval odds_interval(double rate, double count)
{
	double pull = Z * Z / count;
	double centre = (rate + pull / 2) / (1 + pull);
	double reach = Z * sqrt((rate * (1 - rate) + pull / 4) / count) / (1 + pull);
	return (struct interval){ rate > 0 ? centre - reach : 0, rate < 1 ? centre + reach : 1 };
}

double odds_of_split(int64_t wins, int64_t losses)
{
	int64_t count = wins + losses, fewer = wins < losses ? wins : losses;
	/* Each term is a share of the middle one, so that none overflows. */
	double term = 1, all = 0, tails = 0;
	for (int64_t k = count / 2; k >= 0; k--) {
		double both_sides = 2 * k == count ? term : 2 * term;
		all += both_sides;
		tails += k <= fewer ? both_sides : 0;
		term *= (double)k / (double)(count - k + 1);
	}
	return tails / all;
}
