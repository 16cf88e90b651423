package grotto.app;

import grotto.api.BackendException;
import grotto.api.BadInputException;
import grotto.api.FalseStatementException;
import grotto.api.internal.Futures;
import grotto.app.common.ExitCodes;
import grotto.app.common.Reports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Converts a command's exception to one line on standard error and an exit code. */
final class Failures {
  private Failures() {}

  static int reportUsage(ParameterException e) {
    String hint = "see '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    if (e instanceof UnmatchedArgumentException unmatched) {
      List<String> suggestions = unmatched.getSuggestions();
      if (!suggestions.isEmpty()) {
        hint = "did you mean " + String.join(" or ", suggestions) + "?";
      }
    }
    return printError(e.getMessage() + "; " + hint, ExitCodes.BAD_INPUT);
  }

  static int report(Throwable failure) {
    Throwable cause = unwrapCause(failure);
    LoggerFactory.getLogger(Failures.class).debug("The command failed", cause);
    String message = String.valueOf(cause.getMessage());
    return switch (cause) {
      case FalseStatementException _ -> printError(message, ExitCodes.FALSE_STATEMENT);
      case BadInputException _ -> printError(message, ExitCodes.BAD_INPUT);
      case NoSuchFileException e ->
          printError(e.getFile() + ": no such file or directory", ExitCodes.BAD_INPUT);
      case AccessDeniedException e ->
          printError(e.getFile() + ": permission denied", ExitCodes.BAD_INPUT);
      case FileSystemException _ -> printError(message, ExitCodes.BAD_INPUT);
      case BackendException _, IOException _ -> printError(message, ExitCodes.MACHINE_FAILED);
      case OutOfMemoryError _ ->
          printError(
              "out of memory ("
                  + message
                  + "); GROTTO_JAVA_OPTS=-Xmx<size> sets the Java heap's limit",
              ExitCodes.MACHINE_FAILED);
      default ->
          printError(
              "internal error: " + cause + "; --log-level debug shows the stack trace",
              ExitCodes.MACHINE_FAILED);
    };
  }

  private static Throwable unwrapCause(Throwable failure) {
    Throwable unwrapped = Futures.unwrap(failure);
    Throwable cause = unwrapped.getCause();
    boolean isWrapper =
        unwrapped instanceof UncheckedIOException
            || unwrapped instanceof CommandLine.ExecutionException;
    return isWrapper && cause != null ? unwrapCause(cause) : unwrapped;
  }

  private static int printError(String message, int exitCode) {
    System.err.println("grotto: " + Reports.toSingleLine(message));
    return exitCode;
  }
}
