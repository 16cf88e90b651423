package grotto.app.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import grotto.api.BadInputException;
import grotto.api.internal.json.JsonErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlFactory;
import tools.jackson.dataformat.toml.TomlMapper;

/** Reads the TOML file, and rejects keys that are not a {@link Setting}. */
final class ConfigurationFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 16;

  private static final Pattern LOOKALIKE = Pattern.compile("[\\p{Zs}\\p{Pi}\\p{Pf}&&[^ ]]");

  private final Path path;
  private final Map<Setting, List<String>> values = new EnumMap<>(Setting.class);

  private ConfigurationFile(Path path) {
    this.path = path;
  }

  /** Returns the text of each setting's value, or of each element where it is an array. */
  static Map<Setting, List<String>> read(Path path) {
    ConfigurationFile file = new ConfigurationFile(path);
    file.readTable("", file.parse());
    return file.values;
  }

  private JsonNode parse() {
    if (Files.isDirectory(path)) {
      throw newBadInputException("this is a directory, not a TOML file");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(path)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (bytes.length > MAX_BYTES) {
      throw newBadInputException("a configuration file may hold at most 1 MiB");
    }
    StreamReadConstraints limits =
        StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build();
    try {
      return new TomlMapper(TomlFactory.builder().streamReadConstraints(limits).build())
          .readTree(bytes);
    } catch (StreamConstraintsException e) {
      throw newBadInputException(String.valueOf(JsonErrors.toBadInputException(e).getMessage()));
    } catch (JacksonException e) {
      throw newBadInputException(describeSyntaxError(e, new String(bytes, UTF_8)));
    }
  }

  /** Names the line's first non-ASCII space or quotation mark, which an editor may not show. */
  private static String describeSyntaxError(JacksonException e, String text) {
    TokenStreamLocation location = e.getLocation();
    if (location == null || location.getLineNr() < 1) {
      return "not TOML in UTF-8: " + e.getOriginalMessage();
    }
    Matcher lookalike =
        LOOKALIKE.matcher(text.lines().skip(location.getLineNr() - 1).findFirst().orElse(""));
    if (!lookalike.find()) {
      return "line " + location.getLineNr() + ": not TOML in UTF-8: " + e.getOriginalMessage();
    }
    int codePoint = lookalike.group().codePointAt(0);
    return "line %d: not TOML: it contains U+%04X %s; use the ASCII character"
        .formatted(location.getLineNr(), codePoint, Character.getName(codePoint));
  }

  private void readTable(String prefix, JsonNode table) {
    for (Map.Entry<String, JsonNode> entry : table.properties()) {
      String key = prefix + entry.getKey();
      JsonNode value = entry.getValue();
      if (value.isObject() && !listChoices(key + ".").isEmpty()) {
        readTable(key + ".", value);
        continue;
      }
      Setting setting =
          Arrays.stream(Setting.values())
              .filter(known -> known.key().equals(key))
              .findAny()
              .orElseThrow(
                  () ->
                      newBadInputException(
                          "unknown key '"
                              + key
                              + "'; choose from "
                              + String.join(", ", listChoices(prefix))));
      List<JsonNode> elements = value.isArray() ? List.copyOf(value.values()) : List.of(value);
      if (elements.stream().anyMatch(JsonNode::isContainer)) {
        throw newBadInputException(key + ": expected a value or a flat list");
      }
      values.put(setting, elements.stream().map(JsonNode::asString).toList());
    }
  }

  /** Lists the keys, and the tables in brackets, that may follow a prefix. */
  private static List<String> listChoices(String prefix) {
    return Arrays.stream(Setting.values())
        .map(Setting::key)
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()).replaceFirst("([^.]*)\\..*", "[$1]"))
        .distinct()
        .toList();
  }

  private BadInputException newBadInputException(String cause) {
    return new BadInputException(path + ": " + cause);
  }
}
