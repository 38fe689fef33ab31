package io.starwright.config.reading;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ModelText;
import io.starwright.config.model.Project;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import io.starwright.config.syntax.Variables;
import io.starwright.config.syntax.YamlReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and reads {@code starwright.yaml} and the files that its {@code models} names. */
final class ModelFiles {

  private static final Pattern PIECE = Pattern.compile("\\*\\*/|\\*+|\\?|[^*?]+");

  /** Links between folders can go round in a circle. */
  private static final int DEEPEST = 10;

  /** The parser of YAML takes no more. */
  private static final int MOST_BYTES = 3 << 20;

  private ModelFiles() {}

  /**
   * Takes an absolute folder.
   *
   * @throws InvalidProjectException if a file is not there, or is no text
   */
  static ModelText read(Path folder, Map<String, String> environment) {
    Path main = folder.resolve(Project.FILE_NAME);
    ModelText alone = ModelText.ofOneFile(textOf(main));
    Problems problems = new Problems(alone);
    List<ModelText.File> files = new ArrayList<>(alone.files());
    Set<Path> seen = new HashSet<>(Set.of(main));
    for (Entry entry :
        new YamlReader(alone, new Variables(environment, folder), problems).modelPatterns()) {
      for (Path file :
          entry.text().map(text -> find(folder, text, entry, problems)).orElse(List.of())) {
        if (seen.add(file)) {
          files.add(new ModelText.File(nameOf(folder, file), textOf(file)));
        }
      }
    }
    // Without a file, all that refers to it would be reported too.
    if (!problems.inFileOrder().isEmpty()) {
      throw new InvalidProjectException(problems.inFileOrder());
    }
    return new ModelText(List.copyOf(files));
  }

  private static List<Path> find(Path folder, String written, Entry entry, Problems problems) {
    try {
      List<Path> found = matching(folder, written.replace('\\', '/'));
      if (found.isEmpty()) {
        problems.add(
            entry.line(),
            "no model file matches '" + written + "'",
            "name files from the project's folder, such as models/*.yaml");
      }
      return found;
    } catch (IOException | InvalidPathException e) {
      problems.add(
          entry.line(),
          "'" + written + "' cannot be searched: " + e.getMessage(),
          "name files that can be read");
      return List.of();
    }
  }

  /** A wildcard passes over hidden names, such as editors' lock files and the state folder. */
  private static List<Path> matching(Path folder, String pattern) throws IOException {
    String fixed = pattern.split("[*?]", 2)[0];
    if (fixed.equals(pattern)) {
      return Stream.of(folder.resolve(pattern).normalize()).filter(Files::isRegularFile).toList();
    }
    int cut = fixed.lastIndexOf('/') + 1;
    Path start = folder.resolve(pattern.substring(0, cut)).normalize();
    String rest = pattern.substring(cut);
    if (!Files.isDirectory(start)) {
      return List.of();
    }
    Pattern names = Pattern.compile(regex(rest));
    int depth = rest.contains("**/") ? DEEPEST : rest.split("/", -1).length;
    return filesBelow(start, depth).stream()
        .filter(file -> names.matcher(nameOf(start, file)).matches())
        .sorted()
        .toList();
  }

  private static List<Path> filesBelow(Path folder, int depth) throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "[!.]*")) {
      for (Path entry : entries) {
        if (Files.isRegularFile(entry)) {
          files.add(entry);
        } else if (depth > 1 && Files.isDirectory(entry)) {
          files.addAll(filesBelow(entry, depth - 1));
        }
      }
    }
    return files;
  }

  private static String regex(String pattern) {
    return PIECE
        .matcher(pattern)
        .results()
        .map(piece ->
            switch (piece.group()) {
              case "**/" -> "(.*/)?";
              case "?" -> "[^/]";
              default -> piece.group().startsWith("*") ? "[^/]*" : Pattern.quote(piece.group());
            })
        .collect(joining());
  }

  private static String nameOf(Path folder, Path file) {
    return folder.relativize(file).toString().replace('\\', '/');
  }

  private static String textOf(Path file) {
    try {
      if (Files.size(file) > MOST_BYTES) {
        throw new InvalidProjectException(
            file
                + " has over 3 MB, which is the most for one file of a model. Split it with"
                + " 'models'.");
      }
      return Files.readString(file);
    } catch (NoSuchFileException e) {
      throw new InvalidProjectException(
          "There is no "
              + file.getFileName()
              + " in "
              + file.getParent()
              + ". Name the project's folder with --project.");
    } catch (CharacterCodingException e) {
      throw new InvalidProjectException(
          file + " is not UTF-8 text. Save it with the encoding UTF-8.");
    } catch (IOException e) {
      throw new InvalidProjectException("Cannot read " + file + ": " + e);
    }
  }
}
