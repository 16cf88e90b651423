package grotto.prover.groth16;

import com.google.common.base.Suppliers;
import grotto.api.Checkpoint;
import grotto.api.backend.Bases;
import grotto.api.backend.Device;
import grotto.api.backend.DeviceMatrices;
import grotto.api.backend.Reuse;
import grotto.api.backend.SparseBases;
import grotto.prover.key.KeySection;
import grotto.prover.key.KeySections;
import grotto.prover.key.ProofPlan;
import java.util.function.Supplier;

/** The matrices and points of a {@link ProofPlan}, loaded on a device. */
record DeviceKey(
    ProofPlan plan,
    DeviceMatrices matrices,
    Bases h,
    LoadedSection l,
    LoadedSection a,
    LoadedSection b) {
  record LoadedSection(KeySection section, SparseBases bases) {}

  /** Adds each handle to {@code owner} as soon as it is loaded. */
  static DeviceKey load(ProofPlan plan, Device device, Reuse reuse, Handles owner) {
    KeySections sections = plan.sections();
    // A GPU allocates the matrices first. Elsewhere a caller may read them while the points load.
    Supplier<DeviceMatrices> matrices =
        Suppliers.memoize(() -> owner.add(device.vectors().load(plan.rows().get())));
    if (device.info().gpu()) {
      var _ = matrices.get();
    }
    // H has the first claim on device memory: each witness of a batch reads all of it.
    KeySection hSection = sections.h();
    Bases h =
        owner.add(hSection.withErrorContext(() -> device.msm().load(hSection.points(), reuse)));
    LoadedSection l = loadSection(sections.l(), device, reuse, owner);
    LoadedSection a = loadSection(sections.a(), device, reuse, owner);
    LoadedSection b = loadSection(sections.b(), device, reuse, owner);
    return new DeviceKey(plan, matrices.get(), h, l, a, b);
  }

  private static LoadedSection loadSection(
      KeySection section, Device device, Reuse reuse, Handles owner) {
    Checkpoint.pass();
    SparseBases bases =
        section.withErrorContext(
            () -> device.msm().load(section.points(), section.indices(), reuse));
    return new LoadedSection(section, owner.add(bases));
  }
}
