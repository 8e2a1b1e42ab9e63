/* The tasks and the scripted agent of `rein improve --demo`, from kit/demo/. */
#ifndef REIN_IMPROVE_DEMO_H
#define REIN_IMPROVE_DEMO_H

#include "improve/lab.h"

#define DEMO_K 2

/* Lays them out in a folder that goes with the lab's arena, and gives the lab that agent and store. */
bool demo_set_up(struct lab *lab, struct tasks *tasks, struct error *err);

#endif
