// Butterflies, several stages per pass, on a tile in shared memory.
//
// Stage s splits the vector into 2^s blocks, and every butterfly of block k uses twiddle k: the
// root to the power of k's reversed bits. So passes need no factors between them, and block 0 needs
// no product. Twiddles are in Montgomery form, which leaves the data canonical.
//
// The inverse transform goes from natural to bit-reversed order (Cooley and Tukey), and the
// `forward` one from bit-reversed to natural order (Gentleman and Sande).

#include "powers.h"
#include "scalars.h"

#define TILE (4 * GROUP_SIZE)

INLINE fp tile_load(SHARED_POINTER const quad* tile, u32 position) {
  quad a = tile[position], b = tile[position + TILE];
  fp r = {{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}};
  return r;
}

INLINE void tile_store(SHARED_POINTER quad* tile, u32 position, fp a) {
  tile[position] = make_quad(a.w[0], a.w[1], a.w[2], a.w[3]);
  tile[position + TILE] = make_quad(a.w[4], a.w[5], a.w[6], a.w[7]);
}

INLINE u32 insert_zeros(u32 value, u32 position, u32 count) {
  return (value >> position << (position + count)) | (value & ((1u << position) - 1));
}

// Twiddle k is low[k] if k is below 2^low_bits. A device with little memory has a shorter `low`, and
// the other twiddles are products with high[k >> low_bits].
typedef struct { GLOBAL const quad *low, *high; u32 low_bits; } twiddle_tables;

#define TWIDDLE_TABLES GLOBAL const quad* low_twiddles, GLOBAL const quad* high_twiddles, u32 twiddle_bits
#define JOIN_TABLES twiddle_tables twiddles = {low_twiddles, high_twiddles, twiddle_bits}

// Takes y below 2p, and returns it reduced.
INLINE fp multiply_by_twiddle(fp y, twiddle_tables twiddles, u32 k) {
  GLOBAL const quad* table = twiddles.low;
  NO_UNROLL do {
    y = fp_mul_unreduced(fp_load(table, k & ((1u << twiddles.low_bits) - 1)), y);
    table = twiddles.high;
    k >>= twiddles.low_bits;
  } while (k != 0);
  return fp_reduce_once(y);
}

INLINE void butterfly(SHARED_POINTER quad* tile, u32 lower, u32 upper, twiddle_tables twiddles,
                      u32 block, u32 forward) {
  fp x = tile_load(tile, lower), y = tile_load(tile, upper);
  if (forward) {
    tile_store(tile, lower, fp_add(x, y));
    u32 unused_borrow;
    y = limbs_sub(limbs_add(x, fp_modulus()), y, &unused_borrow);
    tile_store(tile, upper, block == 0 ? fp_reduce_once(y) : multiply_by_twiddle(y, twiddles, block));
  } else {
    // The inverse of twiddle k is minus the twiddle that mirrors k within its power of two.
    if (block != 0) y = multiply_by_twiddle(y, twiddles, block ^ (0x7fffffffu >> leading_zeros(block)));
    tile_store(tile, block == 0 ? lower : upper, fp_add(x, y));
    tile_store(tile, block == 0 ? upper : lower, fp_sub(x, y));
  }
}

// A tile of `size` elements from index `origin`. It takes the lowest `columns` bits of an index, so
// that it reads whole runs, and then the bits after the next `skipped`.
typedef struct { u32 origin, size, columns, skipped; } tile_shape;

// Two adjacent threads copy one element.
INLINE void copy_tile(SHARED_POINTER quad* tile, tile_shape shape, scalar_array data, bool to_tile) {
  UNROLL for (u32 j = 0; j < 8; j++) {
    u32 position = (j * GROUP_SIZE + local_index()) / 2, part = local_index() % 2;
    u32 index = shape.origin + insert_zeros(position, shape.columns, shape.skipped);
    if (position >= shape.size) continue;
    if (to_tile) tile[position + part * TILE] = locate_scalar(data, index)[part];
    else locate_scalar(data, index)[part] = tile[position + part * TILE];
  }
}

INLINE void compute_stage(SHARED_POINTER quad* tile, tile_shape shape, twiddle_tables twiddles,
                          u32 bit, u32 forward) {
  UNROLL for (u32 iteration = 0; iteration < 2; iteration++) {
    u32 pair = local_index() + iteration * GROUP_SIZE;
    if (pair >= shape.size / 2) continue;
    u32 lower = insert_zeros(pair, bit, 1);
    u32 block = (shape.origin >> (bit + shape.skipped + 1)) + (pair >> bit);
    butterfly(tile, lower, lower + (1u << bit), twiddles, block, forward);
  }
}

// Computes the `stages` stages whose partners differ in the index bits from `low` up.
KERNEL butterflies(SCALAR_ARRAY(data), TWIDDLE_TABLES, u32 forward, u32 tile_bits, u32 stages,
                   u32 low, u32 columns) {
  SHARED quad tile[2 * TILE];
  JOIN_PARTS(data);
  JOIN_TABLES;
  u32 skipped = low - columns;
  tile_shape shape = {insert_zeros(group_index(), skipped, tile_bits - columns) << columns,
                      1u << tile_bits, columns, skipped};
  copy_tile(tile, shape, data, true);
  sync_group();
  NO_UNROLL for (u32 stage = 0; stage < stages; stage++) {
    compute_stage(tile, shape, twiddles, columns + (forward ? stage : stages - 1 - stage), forward);
    sync_group();
  }
  copy_tile(tile, shape, data, false);
}

// The last pass of an inverse transform and the first of a forward one, on the same tile. Between
// them, each coefficient is multiplied by its power in the table, or else coefficient k by k / n.
KERNEL scaling_butterflies(SCALAR_ARRAY(data), TWIDDLE_TABLES, u32 bits, u32 tile_bits,
                           GLOBAL const quad* table, u32 low_bits) {
  SHARED quad tile[2 * TILE];
  JOIN_PARTS(data);
  JOIN_TABLES;
  tile_shape shape = {group_index() << tile_bits, 1u << tile_bits, 0, 0};
  copy_tile(tile, shape, data, true);
  sync_group();
  NO_UNROLL for (u32 stage = 0; stage < tile_bits; stage++) {
    compute_stage(tile, shape, twiddles, tile_bits - 1 - stage, false);
    sync_group();
  }
  NO_UNROLL for (u32 position = local_index(); position < shape.size; position += GROUP_SIZE) {
    u32 index = shape.origin + position;
    fp value = tile_load(tile, position);
    tile_store(tile, position, table ? fp_mul(value, compute_power(table, low_bits, index))
                                     : fp_mul_fraction(value, reverse_bits(index, bits), bits));
  }
  sync_group();
  NO_UNROLL for (u32 stage = 0; stage < tile_bits; stage++) {
    compute_stage(tile, shape, twiddles, stage, true);
    sync_group();
  }
  copy_tile(tile, shape, data, false);
}

// The index of a position in a tile of two squares. A square has all values of the top and the
// bottom `edge` bits of an index, and one value of the bits between them.
INLINE u32 square_index(u32 position, u32 edge, u32 bits, u32 middle, u32 mirror) {
  u32 mask = (1u << edge) - 1;
  return (position >> edge & mask) << (bits - edge)
      | (position >> 2 * edge ? mirror : middle) << edge | (position & mask);
}

// The position that has the reversed index.
INLINE u32 square_mirror(u32 position, u32 edge) {
  return (~position & 1u << 2 * edge) | reverse_bits(position, 2 * edge);
}

// Computes the stages of the lowest `edge` bits, with the coefficients in natural order in memory.
// Reversing the bits exchanges the tile's two squares, so the reordering costs no pass of its own.
// Each coefficient is multiplied by its power in the table; without one, the inverse divides by n.
KERNEL reordering_butterflies(SCALAR_ARRAY(data), TWIDDLE_TABLES, u32 forward, u32 bits, u32 edge,
                              GLOBAL const quad* table, u32 low_bits) {
  SHARED quad tile[2 * TILE];
  JOIN_PARTS(data);
  JOIN_TABLES;
  u32 size = 2u << 2 * edge, middle = group_index(), mirror = reverse_bits(middle, bits - 2 * edge);
  if (middle > mirror) return;
  NO_UNROLL for (u32 position = local_index(); position < size; position += GROUP_SIZE) {
    u32 index = square_index(position, edge, bits, middle, mirror);
    fp value = load_scalar(data, index);
    if (forward && table) value = fp_mul(value, compute_power(table, low_bits, index));
    tile_store(tile, forward ? square_mirror(position, edge) : position, value);
  }
  sync_group();

  NO_UNROLL for (u32 stage = 0; stage < edge; stage++) {
    u32 bit = forward ? stage : edge - 1 - stage;
    UNROLL for (u32 iteration = 0; iteration < 2; iteration++) {
      u32 pair = local_index() + iteration * GROUP_SIZE;
      if (pair >= size / 2) continue;
      u32 lower = insert_zeros(pair, bit, 1);
      u32 block = square_index(lower, edge, bits, middle, mirror) >> (bit + 1);
      butterfly(tile, lower, lower + (1u << bit), twiddles, block, forward);
    }
    sync_group();
  }

  NO_UNROLL for (u32 position = local_index(); position < (middle == mirror ? size / 2 : size);
                 position += GROUP_SIZE) {
    u32 index = square_index(position, edge, bits, middle, mirror);
    fp value = tile_load(tile, forward ? position : square_mirror(position, edge));
    if (!forward) {
      value = table ? fp_mul(value, compute_power(table, low_bits, index))
                    : fp_mul_fraction(value, 1, bits);
    }
    store_scalar(data, index, value);
  }
}
