package grotto.app.common;

/** The exit codes. A command usually throws a {@link grotto.api.GrottoException} instead. */
public final class ExitCodes {
  public static final int DONE = 0;
  public static final int FALSE_STATEMENT = 1;
  public static final int BAD_INPUT = 2;
  public static final int MACHINE_FAILED = 3;

  private ExitCodes() {}
}
