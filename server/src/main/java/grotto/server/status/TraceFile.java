package grotto.server.status;

import grotto.prover.engine.Span;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes spans as a JSON array of Chrome trace events. The format makes the closing bracket
 * optional, so Perfetto also reads the file of a daemon that still runs or was killed.
 */
public final class TraceFile implements Consumer<Span>, Closeable {
  private final Path path;
  private final Writer out;
  private final ExecutorService writer = Executors.newSingleThreadExecutor();
  private final long originNanos = System.nanoTime();
  private final RowAllocator rows = new RowAllocator();
  private final Set<Integer> namedProcesses = new HashSet<>();
  private String separator = "";
  private boolean hasFailed;

  public TraceFile(Path path) throws IOException {
    this.path = path;
    this.out = Files.newBufferedWriter(path);
    out.write("[");
  }

  @Override
  public void accept(Span span) {
    writer.execute(() -> writeSpan(span));
  }

  private void writeSpan(Span span) {
    int process = span.device() + 2;
    if (namedProcesses.add(process)) {
      ObjectNode name = newEvent("M", "process_name", process);
      name.putObject("args")
          .put("name", span.device() == Span.HOST ? "host" : "device " + span.device());
      writeEvent(name);
    }
    ObjectNode event =
        newEvent("X", span.stage().name().toLowerCase(Locale.ROOT), process)
            .put("tid", process * 1000 + rows.allocateRow(span))
            .put("ts", (span.start() - originNanos) / 1000)
            .put("dur", (span.end() - span.start()) / 1000);
    event.putObject("args").put("job", span.label()).put("partition", span.partition());
    writeEvent(event);
  }

  private static ObjectNode newEvent(String phase, String name, int process) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("ph", phase)
        .put("name", name)
        .put("pid", process);
  }

  private void writeEvent(ObjectNode event) {
    try {
      if (!hasFailed) {
        out.write(separator + "\n" + event);
        out.flush();
        separator = ",";
      }
    } catch (IOException e) {
      hasFailed = true;
      LoggerFactory.getLogger(TraceFile.class)
          .warn("cannot write the trace {}, which is truncated: {}", path, e.toString());
    }
  }

  @Override
  public void close() throws IOException {
    writer.close();
    try (out) {
      out.write("\n]\n");
    }
  }
}
