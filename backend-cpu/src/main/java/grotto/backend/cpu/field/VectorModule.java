package grotto.backend.cpu.field;

import grotto.api.internal.OptionalModules;

/** Looks up the Vector API's module on first use, since small jobs do not need it. */
final class VectorModule {
  static final boolean PRESENT =
      OptionalModules.find("jdk.incubator.vector")
          .map(VectorModule.class.getModule()::addReads)
          .isPresent();

  private VectorModule() {}
}
