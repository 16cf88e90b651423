package grotto.backend.cpu.field;

import static grotto.backend.cpu.field.Operation.BUTTERFLIES;
import static grotto.backend.cpu.field.Operation.COMBINE;
import static grotto.backend.cpu.field.Operation.MULTIPLY;
import static grotto.backend.cpu.field.Operation.MULTIPLY_SUM;
import static grotto.backend.cpu.field.Operation.PACK;
import static grotto.backend.cpu.field.Operation.UNPACK;

import grotto.api.field.PrimeField;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One prime field's batch arithmetic: its constants, and the kernels to use. Threads share it. */
public final class Arithmetic {
  /** A record as the key would take 10 ms to link its methods. */
  private static final Map<List<Object>, Arithmetic> INSTANCES = new ConcurrentHashMap<>();

  private final LimbRepresentation representation;
  private final KernelMode mode;
  private final Kernels initialKernels;
  private final KernelWarmup[] warmups;
  private volatile @Nullable Kernels vectorKernels;

  private Arithmetic(PrimeField field, KernelMode mode) {
    representation = new LimbRepresentation(field);
    this.mode = mode;
    warmups = KernelWarmup.forLimbs(representation.limbs);
    boolean hasSixLimbs = representation.limbs == 6;
    initialKernels =
        switch (mode) {
          case VECTOR -> vectorKernels();
          case ADAPTIVE, SCALAR ->
              hasSixLimbs ? new ScalarKernels6(representation) : new ScalarKernels8(representation);
          case PORTABLE ->
              hasSixLimbs
                  ? new PortableKernels6(representation)
                  : new PortableKernels8(representation);
        };
  }

  /** Returns the arithmetic of a field of one of the curves. */
  public static Arithmetic of(PrimeField field, KernelMode mode) {
    return INSTANCES.computeIfAbsent(List.of(field, mode), _ -> new Arithmetic(field, mode));
  }

  /** Returns the representation of elements. */
  public LimbRepresentation representation() {
    return representation;
  }

  /** Starts compiling the vector product, which is most of the work on points. */
  public void warmUpProduct() {
    warmUp(MULTIPLY);
  }

  /** Starts compiling the vector kernels that points with coordinates in this field need. */
  public void warmUpForPoints() {
    warmUp(MULTIPLY, UNPACK, COMBINE, PACK);
  }

  /** Starts compiling the vector kernel that only the quadratic extension needs. */
  public void warmUpForExtension() {
    warmUp(MULTIPLY_SUM);
  }

  /** Starts compiling the vector kernels that transforms over this field need. */
  public void warmUpForTransforms() {
    warmUp(MULTIPLY, UNPACK, COMBINE, PACK, BUTTERFLIES);
  }

  private void warmUp(Operation... operations) {
    if (mode == KernelMode.ADAPTIVE) {
      for (Operation operation : operations) {
        warmups[operation.index()].start(this);
      }
    }
  }

  /** Returns the kernels on which to run {@code operation} over {@code blocks} blocks. */
  Kernels selectKernels(Operation operation, int blocks) {
    return mode == KernelMode.ADAPTIVE && warmups[operation.index()].isCompiled(this, blocks)
        ? vectorKernels()
        : initialKernels;
  }

  Kernels initialKernels() {
    return initialKernels;
  }

  /** The first call loads the Vector API, which takes longer than a small proof. */
  Kernels vectorKernels() {
    Kernels kernels = vectorKernels;
    if (kernels == null) {
      kernels =
          representation.limbs == 6
              ? new VectorKernels6(representation)
              : new VectorKernels8(representation);
      vectorKernels = kernels;
    }
    return kernels;
  }
}
