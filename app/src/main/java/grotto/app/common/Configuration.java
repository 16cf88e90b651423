package grotto.app.common;

import grotto.api.BadInputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The effective settings: flags override the environment, which overrides the file. */
public final class Configuration {
  /** A value's elements, and where they came from, for errors. */
  private record Entry(String source, List<String> elements) {
    <T> T parse(String text, Function<String, T> parser) {
      try {
        return parser.apply(text);
      } catch (BadInputException | IllegalArgumentException e) {
        throw new BadInputException(source + ": " + e.getMessage(), e);
      }
    }
  }

  private final Map<Setting, Entry> entries = new EnumMap<>(Setting.class);

  /** Reads {@code file}, if present, and overrides it with the non-empty variables. */
  public Configuration(Optional<Path> file, Map<String, String> environment) {
    if (file.isPresent()) {
      ConfigurationFile.read(file.get())
          .forEach(
              (setting, value) ->
                  entries.put(setting, new Entry(file.get() + ": " + setting.key(), value)));
    }
    for (Setting setting : Setting.values()) {
      override(setting, setting.variable(), environment.get(setting.variable()));
    }
  }

  /** Overrides a setting with a flag's text. Null or blank text changes nothing. */
  public void override(Setting setting, String flag, @Nullable String text) {
    if (text != null && !text.isBlank()) {
      entries.put(
          setting, new Entry(flag, Arrays.stream(text.split(",", -1)).map(String::strip).toList()));
    }
  }

  /** Parses a single value. A parser's error message is prefixed with the value's source. */
  public <T> Optional<T> get(Setting setting, Function<String, T> parser) {
    Entry entry = entries.get(setting);
    return entry == null
        ? Optional.empty()
        : Optional.of(entry.parse(String.join(",", entry.elements()), parser));
  }

  /** Returns the flag, variable, or file and key that a setting came from, or else its key. */
  String getSource(Setting setting) {
    Entry entry = entries.get(setting);
    return entry == null ? setting.key() : entry.source();
  }

  /** Parses an array in the file, or comma-separated text elsewhere. It is empty when unset. */
  public <T> List<T> list(Setting setting, Function<String, T> parser) {
    Entry entry = entries.get(setting);
    return entry == null
        ? List.of()
        : entry.elements().stream().map(text -> entry.parse(text, parser)).toList();
  }
}
