package grotto.tests.filecoin;

import com.google.common.base.Suppliers;
import grotto.tests.Launcher;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The harness around Filecoin's own library, which Cargo builds on first use. */
public final class FilecoinPeer {
  /** The requests that it made from really sealed sectors. */
  public static final Path SEALED = Launcher.FIXTURES.resolve("filecoin");

  private static final Supplier<Path> PROGRAM = Suppliers.memoize(FilecoinPeer::build);

  private FilecoinPeer() {}

  public static Launcher.Result run(Object... arguments) {
    return Launcher.program(PROGRAM.get()).run(arguments);
  }

  private static Path build() {
    Path crate = Launcher.ROOT.resolve("module-tests/peers/filecoin");
    Launcher.program("cargo").in(crate).run("build", "--release", "--locked").succeeds();
    String target = System.getenv().getOrDefault("CARGO_TARGET_DIR", "target");
    return crate.resolve(target).resolve("release/filecoin-peer");
  }
}
