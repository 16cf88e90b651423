package grotto.app;

import static org.assertj.core.api.Assertions.assertThat;

import grotto.app.bench.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class BenchTest {
  @TempDir Path tempDirectory;

  @Test
  void everyKindOfMsmIsTimedAndPlotted() throws Exception {
    Path svg = tempDirectory.resolve("plot.svg");
    List<Row> rows =
        runBenchmark(
            "msm --curves bn254 --groups g1,g2 --sizes 2^4,21 --scalars uniform,equal,64-bit"
                + " --bases half-infinite,distinct --svg",
            svg);
    assertThat(rows).hasSize(24).allMatch(row -> row.millis().size() == 2);
    assertThat(rows.getLast().work()).isEqualTo("msm bn254 G2 64-bit half-infinite");
    assertThat(rows.getLast().size()).isEqualTo(21);
    var plot = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg.toFile());
    assertThat(plot.getElementsByTagName("polyline").getLength()).isEqualTo(12);
    assertThat(plot.getElementsByTagName("circle").getLength()).isEqualTo(24);
  }

  @Test
  void aggregationAndItsVerifierAreTimed() throws IOException {
    assertThat(runBenchmark("aggregate --sizes 2"))
        .extracting(Row::work)
        .containsExactly("aggregate", "verify aggregate");
  }

  @Test
  void everyCeremonyStepIsTimed() throws IOException {
    assertThat(runBenchmark("ceremony --curves bn254 --sizes 16 --prepare"))
        .extracting(row -> row.work().split(" ", -1)[1])
        .containsExactly("prepare", "setup", "contribute", "verify");
  }

  @Test
  void everyKindOfTransformIsTimed() throws IOException {
    assertThat(runBenchmark("ntt --sizes 1,2^6 --kinds forward,inverse,extend")).hasSize(12);
  }

  @Test
  void everyPointVectorOperationIsTimed() throws IOException {
    assertThat(runBenchmark("points --curves bn254 --sizes 2^8 --operations transposed"))
        .hasSize(1);
    assertThat(
            runBenchmark("points --curves bn254 --groups g2 --sizes 8 --operations scale,add,ntt"))
        .extracting(Row::work)
        .containsExactly("points bn254 G2 scale", "points bn254 G2 add", "points bn254 G2 ntt");
    assertThat(Run.grotto("bench", "points", "--sizes", "6").failsWith(2))
        .contains("powers of two");
  }

  @Test
  void theChainFillsItsDomainAndItsKeptFilesAgree() throws IOException {
    Row row =
        runBenchmark("proof poseidon --curves bls12-381 --sizes 2^8 --keep", tempDirectory)
            .getFirst();
    assertThat(row.size()).isEqualTo(256);
    assertThat(row.details()).containsKeys("H MSM ms", "verification ms", "setup ms");
    assertThat(row.details().get("wires")).isGreaterThan(245);
    assertThat(row.details().get("share in B")).isBetween(0.65, 0.68);
    String stem = tempDirectory.resolve("poseidon-bls12-381-256").toString();
    Run.grotto("check", stem + ".r1cs", stem + ".wtns").succeeds();
  }

  @Test
  void preparedKeysAreTimedSeparatelyFromPlainKeys() throws IOException {
    String arguments = "proof poseidon --curves bn254 --sizes 2^6 %s--keep";
    Row prepared = runBenchmark(arguments.formatted("--prepared "), tempDirectory).getFirst();
    Row plain = runBenchmark(arguments.formatted(""), tempDirectory).getFirst();
    assertThat(prepared.by()).isEqualTo(plain.by() + " prepared");
  }

  @Test
  void everyCallOfTheApiIsTimed() throws IOException {
    assertThat(runBenchmark("api --curves bn254 --sizes 20"))
        .extracting(Row::work)
        .contains("api compile bn254", "api TestSetup.write bn254", "api verify bn254");
  }

  @Test
  void aReportDividesMediansByTheFirst() throws IOException {
    String row =
        "{'work':'sum','size':1024,'by':'%s','millis':%s,'details':{}}\n".replace('\'', '"');
    Path ours =
        Files.writeString(tempDirectory.resolve("a.json"), row.formatted("us", "[90, 1, 2]"));
    Path theirs =
        Files.writeString(tempDirectory.resolve("b.json"), row.formatted("them", "[4, 6]"));
    assertThat(Run.grotto("bench", "report", ours, theirs).succeeds())
        .isEqualToNormalizingWhitespace("sum 2^10 | us 2.00 ms | them 5.00 ms 2.50x");
  }

  @Test
  void badUsageIsRejectedInOneLine() throws IOException {
    assertThat(Run.grotto("bench", "msm", "--sizes", "2^64").failsWith(2)).contains("'2^64'");
    assertThat(Run.grotto("bench", "ntt", "--sizes", "3").failsWith(2)).contains("power of two");
    assertThat(Run.grotto("bench", "proof", "sha256", "--sizes", "9").failsWith(2))
        .contains("needs a domain");
    Run.grotto("bench", "proof", "porep-3k").failsWith(2);
    for (String text : List.of("", "null", "{}", "rows")) {
      Path file = Files.writeString(tempDirectory.resolve("bad.json"), text);
      assertThat(Run.grotto("bench", "report", file).failsWith(2)).contains("bad.json");
    }
    Run.grotto("bench", "report", tempDirectory.resolve("missing.json")).failsWith(2);
  }

  private List<Row> runBenchmark(String words, Object... more) throws IOException {
    Path json = tempDirectory.resolve("rows.json");
    Object[] options = {"--backend", "cpu", "--runs", 2, "--seconds", 0, "--json", json};
    Object[] arguments =
        Stream.of(("bench " + words).split(" "), more, options).flatMap(Stream::of).toArray();
    String text = Run.grotto(arguments).succeeds();
    List<String> lines = Files.readAllLines(json);
    assertThat(text).hasLineCount(lines.size() + 1);
    return lines.stream().map(line -> JsonMapper.shared().readValue(line, Row.class)).toList();
  }
}
