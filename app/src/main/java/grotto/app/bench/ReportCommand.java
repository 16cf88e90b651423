package grotto.app.bench;

import grotto.api.BadInputException;
import grotto.api.internal.json.JsonErrors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.json.JsonMapper;

/** {@code grotto bench report}. */
@Command(
    name = "report",
    description = {
      "Print saved rows in columns. A ratio is a median over the first of the same work and size."
    },
    footer = {"%nExample:", "  grotto bench report before.json after.json --svg both.svg"})
final class ReportCommand implements Runnable {
  private record Task(String work, long size) {}

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "What --json wrote.")
  private List<Path> files = List.of();

  @Option(names = "--svg", paramLabel = "FILE", description = "Also plot the rows.")
  private @Nullable Path svg;

  @Option(names = "--processor", description = "Compare CPU time, which other load affects less.")
  private boolean processor;

  @Override
  public void run() {
    List<Row> rows = files.stream().flatMap(file -> readRows(file).stream()).toList();
    Map<Task, List<Row>> table = new LinkedHashMap<>();
    for (Row row : rows) {
      if (!Double.isNaN(selectMillis(row))) {
        table.computeIfAbsent(new Task(row.work(), row.size()), _ -> new ArrayList<>()).add(row);
      }
    }
    table.forEach((task, taskRows) -> System.out.println(formatLine(task, taskRows)));
    if (svg != null) {
      Plot.write(rows, svg);
    }
  }

  private String formatLine(Task task, List<Row> rows) {
    StringBuilder line =
        new StringBuilder("%-44s %7s".formatted(task.work(), Sizes.format(task.size())));
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      line.append(" | %-10s %7s ms".formatted(row.by(), Row.formatNumber(selectMillis(row))));
      if (i > 0) {
        line.append(
            " %6sx".formatted(Row.formatNumber(selectMillis(row) / selectMillis(rows.getFirst()))));
      }
      Double peak = row.details().get("peak bytes");
      if (peak != null) {
        line.append(" %5d MiB".formatted(peak.longValue() >> 20));
      }
    }
    return line.toString();
  }

  private double selectMillis(Row row) {
    return processor ? row.details().getOrDefault(Row.PROCESSOR, Double.NaN) : row.median();
  }

  private static List<Row> readRows(Path file) {
    try (MappingIterator<Row> lines =
        JsonMapper.shared()
            .readerFor(Row.class)
            .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .readValues(file)) {
      List<Row> rows = lines.readAll();
      if (rows.isEmpty() || rows.stream().anyMatch(row -> row == null || row.millis().isEmpty())) {
        throw new BadInputException(file + ": has no timed runs");
      }
      return rows;
    } catch (JacksonException e) {
      throw new BadInputException(file + ": " + JsonErrors.toBadInputException(e).getMessage(), e);
    }
  }
}
