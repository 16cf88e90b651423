// Evaluates the rows of one block, for each of its instances, on a witness of boolean and
// field-valued wires.
//
// `index` holds integers at the offsets that the host gives: the block's row starts; for each
// instance its first row, its first wire and the offset of its imports; and the rows that are too
// long for one thread.

#include "field.h"
#include "masks.h"
#include "scalars.h"

#define COEFFICIENT_ONE 0
#define COEFFICIENT_MINUS_ONE 1

// The sum of every `stride`-th term from `term` up to `end`.
INLINE fp sum_terms(GLOBAL const u32* index, u32 instance, GLOBAL const int2* terms, u32 term, u32 end,
                    u32 stride, GLOBAL const quad* coefficients, GLOBAL const u32* ones,
                    GLOBAL const u32* field_wires, GLOBAL const u32* ranks, scalar_array values) {
  u32 first_wire = index[instance + 1], imports = index[instance + 2];
  // A Montgomery product of two canonical values lacks a factor R, which is applied once to the
  // sum.
  fp sum = fp_zero(), products = fp_zero();
  NO_UNROLL for (; term < end; term += stride) {
    int2 t = terms[term];
    u32 wire = t.x >= 0 ? first_wire + t.x : index[imports + ~t.x];
    if (has_bit(field_wires, wire)) {
      fp value = load_scalar(values, find_rank(field_wires, ranks, wire));
      if (t.y == COEFFICIENT_ONE) sum = fp_add(sum, value);
      else if (t.y == COEFFICIENT_MINUS_ONE) sum = fp_sub(sum, value);
      else products = fp_add(products, fp_mul(value, fp_load(coefficients, t.y)));
    } else if (has_bit(ones, wire)) {
      sum = fp_add(sum, fp_load(coefficients, t.y));
    }
  }
  return fp_is_zero(products) ? sum : fp_add(sum, fp_to_montgomery(products));
}

// Sets out[row] to the value, or if `multiplies` to its product with the value.
INLINE void store_row(scalar_array out, u32 row, fp value, u32 multiplies) {
  if (multiplies && !fp_is_zero(value)) {
    value = fp_mul(fp_to_montgomery(value), load_scalar(out, row));
  }
  store_scalar(out, row, value);
}

// Adjacent threads evaluate the same row of different instances, so their loops have equal length.
KERNEL evaluate_rows(GLOBAL const u32* index, u32 starts, u32 instances, u32 instance_count,
                     GLOBAL const int2* terms, u32 first_term, GLOBAL const quad* coefficients,
                     GLOBAL const u32* ones, GLOBAL const u32* field_wires, GLOBAL const u32* ranks,
                     SCALAR_ARRAY(values), SCALAR_ARRAY(out), u32 multiplies, u32 row_count,
                     u32 max_terms) {
  JOIN_PARTS(values);
  JOIN_PARTS(out);
  u32 row = thread_index() / instance_count;
  u32 instance = instances + 3 * (thread_index() % instance_count);
  if (row >= row_count) return;
  u32 term = index[starts + row], end = index[starts + row + 1];
  if (end - term > max_terms) return;
  fp value = sum_terms(index, instance, terms + first_term, term, end, 1, coefficients, ones,
                       field_wires, ranks, values);
  store_row(out, index[instance] + row, value, multiplies);
}

// A work group evaluates one long row of one instance.
KERNEL evaluate_long_rows(GLOBAL const u32* index, u32 starts, u32 instances, u32 instance_count,
                          GLOBAL const int2* terms, u32 first_term,
                          GLOBAL const quad* coefficients, GLOBAL const u32* ones,
                          GLOBAL const u32* field_wires, GLOBAL const u32* ranks,
                          SCALAR_ARRAY(values), SCALAR_ARRAY(out), u32 multiplies, u32 long_rows) {
  SHARED fp sums[GROUP_SIZE];
  JOIN_PARTS(values);
  JOIN_PARTS(out);
  u32 row = index[long_rows + group_index() / instance_count], thread = local_index();
  u32 instance = instances + 3 * (group_index() % instance_count);
  sums[thread] = sum_terms(index, instance, terms + first_term, index[starts + row] + thread,
                           index[starts + row + 1], GROUP_SIZE, coefficients, ones, field_wires,
                           ranks, values);
  NO_UNROLL for (u32 distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
    sync_group();
    if (thread < distance) sums[thread] = fp_add(sums[thread], sums[thread + distance]);
  }
  if (thread == 0) store_row(out, index[instance] + row, sums[0], multiplies);
}

// Zeroes rows that no instance covers.
KERNEL clear_rows(SCALAR_ARRAY(out), u32 first, u32 count) {
  JOIN_PARTS(out);
  if (thread_index() < count) store_scalar(out, first + thread_index(), fp_zero());
}
