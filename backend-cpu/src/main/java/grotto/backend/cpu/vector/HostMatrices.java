package grotto.backend.cpu.vector;

import grotto.api.backend.DeviceMatrices;
import grotto.api.r1cs.Block;
import grotto.api.r1cs.Instance;
import grotto.api.r1cs.Shape;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** A shape, read where it is, with its instances in the order of their rows. */
final class HostMatrices implements DeviceMatrices {
  record Run(Block block, Instance instance) {}

  private final Shape shape;
  private final NavigableMap<Long, Run> byFirstRow = new TreeMap<>();
  private volatile boolean closed;

  HostMatrices(Shape shape) {
    this.shape = shape;
    for (Block block : shape.blocks()) {
      for (Instance instance : block.instances()) {
        if (block.rows() > 0) {
          byFirstRow.put(instance.firstRow(), new Run(block, instance));
        }
      }
    }
  }

  Shape shape() {
    if (closed) {
      throw new IllegalStateException("the matrices are closed");
    }
    return shape;
  }

  /** Returns every run that has a row in a range, and perhaps one that ends before it. */
  Collection<Run> findRuns(long from, long to) {
    return byFirstRow
        .subMap(Objects.requireNonNullElse(byFirstRow.floorKey(from), from), to)
        .values();
  }

  @Override
  public void close() {
    closed = true;
  }
}
