package grotto.circom.witness;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grotto.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputReaderTest {
  @TempDir Path tempDirectory;

  private String read(byte[] json) throws IOException {
    StringJoiner pairs = new StringJoiner(" ");
    InputReader.read(
        Files.write(tempDirectory.resolve("input.json"), json),
        (name, value) -> pairs.add(name + "=" + value));
    return pairs.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a": 9007199254740993} | a=9007199254740993
          {"a": 123456789012345678901234567890} | a=123456789012345678901234567890
          {"a": ["-7", -7, "0xfF", "-0X10", "0b101", " 010 "]} | a=-7 a=-7 a=255 a=-16 a=5 a=10
          {"a": ["0o77", "0O10", "+3"]} | a=63 a=8 a=3
          {"a": [true, false, 2.0, 1e3]} | a=1 a=0 a=2 a=1000
          {"m": [[1, 2], [3, [4]]], "none": []} | m=1 m=2 m=3 m=4
          {"p": {"x": 1, "q": [[{"y": [2, 3]}]]}} | p.x=1 p.q[0][0].y=2 p.q[0][0].y=3
          """)
  void readsValuesExactly(String json, String pairs) throws IOException {
    assertThat(read(json.getBytes(UTF_8))).isEqualTo(pairs);
    assertThat(read(("\ufeff" + json + "\r\n").getBytes(UTF_8))).isEqualTo(pairs);
    assertThat(read(json.getBytes(UTF_16))).isEqualTo(pairs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"a": [1, 1.5]} | a[1] is 1.5, not an integer
          {"a": 2.1888242871839275e+76} | rounded
          {"a": 1e999999999} | rounded
          {"a": 1e-999999999} | not an integer
          {"a": ""} | a is ''
          {"a": null} | a is 'null'
          {"a": "1,000"} | a is '1,000'
          {"a": "ff"} | 0x, 0o or 0b
          {"a": "0o8"} | a is '0o8'
          {"a": 1, "a": 2} | the key "a" appears twice
          {"a": 1, "b": NaN} | NaN is not an integer or any other JSON value, at b
          /* exported */ {"a": 1} | JSON has no comments
          {"a": 1} {"a": 2} | unexpected content
          {"a": [1 | line 1
          [1, 2] | expected a JSON object
          """)
  void namesTheInvalidValue(String json, String message) {
    assertThatThrownBy(() -> read(json.getBytes(UTF_8)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("input.json", message);
  }

  @Test
  void rejectsDeepNestingAndLongNumbers() {
    for (String value :
        new String[] {"[".repeat(100_000), "9".repeat(100_000), '"' + "9".repeat(100_000) + '"'}) {
      assertThatThrownBy(() -> read(("{\"a\": " + value + "}").getBytes(UTF_8)))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("exceeds the maximum");
    }
  }
}
