// The sum of two XYZZ points (add-2008-s) by a team of four threads, each of which holds one
// coordinate. Its latency is four products instead of fourteen.

#include "point.h"

#define TEAM_SIZE 4
enum { X, Y, ZZ, ZZZ };

// Each round's products. In the formula's names, `crossed` is U1, S1, U2, S2; `second` is PP, R^2,
// ZZ1 ZZ2, ZZZ1 ZZZ2; `third` starts with PPP, Q, ZZ3; and `last` has Y3's two terms and ZZZ3.
typedef struct {
  fe crossed[TEAM_SIZE], second[TEAM_SIZE], third[TEAM_SIZE], last[TEAM_SIZE];
  u32 infinite;
} team;

INLINE u32 team_part() { return local_index() % TEAM_SIZE; }

INLINE fe load_part(GLOBAL const quad* points, u32 index, u32 part) {
  return fe_load(points, (u64)TEAM_SIZE * index + part);
}

INLINE fe choose_part(fe x, fe y, fe others) {
  u32 part = team_part();
  FOR_PARTS(i) {
    fp low = fp_select(part == X, FE_PART(x, i), FE_PART(y, i));
    FE_PART(others, i) = fp_select(part < ZZ, low, FE_PART(others, i));
  }
  return others;
}

// Adds points[index] to sums[sum] if `enabled`. Every thread of the work group must call it.
INLINE void team_add(GLOBAL quad* sums, u32 sum, GLOBAL const quad* points, u32 index, bool enabled,
                     SHARED_POINTER team* shared) {
  u32 part = team_part();
  fe current = fe_zero(), result = current, swapped = current;
  if (enabled) {
    current = load_part(sums, sum, part);
    result = load_part(points, index, part);
    swapped = load_part(points, index, part ^ 2);
    enabled = !fe_is_zero(load_part(points, index, ZZ));
  }
  if (part == ZZ) shared->infinite = fe_is_zero(current);
  if (enabled) shared->crossed[part] = fe_mul(current, swapped);
  sync_group();

  bool adds = enabled && !shared->infinite;
  fe difference = current, second = current;
  if (adds) {
    difference = fe_sub(shared->crossed[2 + part % 2], shared->crossed[part % 2]);
    second = fe_mul(choose_part(difference, difference, current),
                    choose_part(difference, difference, result));
    shared->second[part] = second;
  }
  sync_group();

  if (adds) {
    fe factor = choose_part(difference, shared->crossed[X], second);
    shared->third[part] = fe_mul(factor, shared->second[X]);
  }
  sync_group();

  if (adds) {
    fe cube = shared->third[X], q = shared->third[Y];
    result = fe_sub(fe_sub(shared->second[Y], cube), fe_double(q));
    shared->last[part] = fe_mul(choose_part(shared->crossed[Y], difference, second),
                                choose_part(cube, fe_sub(q, result), cube));
  }
  sync_group();

  if (adds && fe_is_zero(shared->second[X]) && fe_is_zero(shared->second[Y])) {
    xyzz doubled = xyzz_double(xyzz_load(points, index));
    if (part == ZZ) doubled.zzz = doubled.zz;
    result = choose_part(doubled.x, doubled.y, doubled.zzz);
  } else if (adds) {
    fe y = fe_sub(shared->last[Y], shared->last[X]);
    result = choose_part(result, y, *(part == ZZ ? &shared->third[ZZ] : &shared->last[ZZZ]));
  }
  if (enabled) fe_store(sums, (u64)TEAM_SIZE * sum + part, result);
}
