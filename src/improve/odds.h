/* What a count of runs allows one to say. */
#ifndef REIN_IMPROVE_ODDS_H
#define REIN_IMPROVE_ODDS_H

#include <stdint.h>

#define ODDS_LEVEL 0.05 /* how often a claim may be wrong */

struct interval {
	double low, high;
};

/* Wilson's 95% interval for a rate that was seen in `count` independent tries; `count` is above 0. */
struct interval odds_interval(double rate, double count);

/* The exact two-sided sign test: how often a fair coin gives a split at least this uneven. */
double odds_of_split(int64_t wins, int64_t losses);

#endif
