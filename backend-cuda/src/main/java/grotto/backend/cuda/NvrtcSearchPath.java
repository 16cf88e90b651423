package grotto.backend.cuda;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The directories in which the CUDA toolkit, conda and pip install NVRTC, and which the dynamic
 * loader does not search.
 *
 * @param home the user's home directory
 * @param systemPrefix {@code /usr}
 */
record NvrtcSearchPath(Map<String, String> environment, Path home, Path systemPrefix) {
  static NvrtcSearchPath ofProcess() {
    return new NvrtcSearchPath(
        System.getenv(), Path.of(System.getProperty("user.home")), Path.of("/usr"));
  }

  /** Returns the directory that error messages recommend for {@code pip install --target}. */
  Path pipTarget(int majorVersion) {
    return home.resolve(".local/share/grotto/nvrtc-" + majorVersion);
  }

  /** Returns the existing files named {@code libnvrtc.so.<majorVersion>}, in search order. */
  List<Path> findLibraries(int majorVersion) {
    List<Path> prefixes =
        Stream.of(
                readPaths("CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"),
                readPaths("PATH").filter(path -> path.endsWith("bin")).map(Path::getParent),
                expand(systemPrefix, "local/cuda*"),
                Stream.of(home.resolve(".local"), systemPrefix.resolve("local"), systemPrefix))
            .flatMap(paths -> paths)
            .distinct()
            .toList();
    Stream<Path> pythonDirectories =
        Stream.of(
                Stream.of(pipTarget(majorVersion)),
                readPaths("PYTHONPATH"),
                prefixes.stream().flatMap(path -> expand(path, "lib{,64}/python3*/*-packages")))
            .flatMap(paths -> paths);
    return Stream.concat(
            prefixes.stream().flatMap(path -> expand(path, "lib{,64}")),
            pythonDirectories.flatMap(path -> expand(path, "nvidia/cu*/lib")))
        .map(directory -> directory.resolve("libnvrtc.so." + majorVersion))
        .filter(Files::isRegularFile)
        .distinct()
        .toList();
  }

  /** Ignores relative entries, so that no library is loaded from the working directory. */
  private Stream<Path> readPaths(String... variables) {
    return Arrays.stream(variables)
        .flatMap(name -> Arrays.stream(environment.getOrDefault(name, "").split(":")))
        .map(File::new)
        .filter(file -> file.isAbsolute() && file.isDirectory())
        .map(File::toPath);
  }

  /** Returns the paths under {@code root} that match {@code glob}, one component at a time. */
  private static Stream<Path> expand(Path root, String glob) {
    Stream<Path> matches = Stream.of(root);
    for (String component : glob.split("/", -1)) {
      matches = matches.flatMap(directory -> listMatches(directory, component).stream());
    }
    return matches;
  }

  private static List<Path> listMatches(Path directory, String glob) {
    List<Path> matches = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, glob)) {
      entries.forEach(matches::add);
    } catch (IOException | DirectoryIteratorException unreadable) {
      return List.of();
    }
    matches.sort(Comparator.naturalOrder());
    return matches;
  }
}
