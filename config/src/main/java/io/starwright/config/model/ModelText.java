package io.starwright.config.model;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A project's files as written, with no environment value filled in. {@code starwright.yaml} is the
 * first.
 *
 * <p>Lines are numbered on through all files, so that one number names a place wherever the model
 * keeps one. {@link #place} gives the file and its own line.
 */
public record ModelText(List<File> files) {

  private static final String HEADING = "#### model file: ";
  private static final Pattern HEADINGS = Pattern.compile("\n" + HEADING + "([^\n]+)\n");

  /** One file, by its path from the project's folder. */
  public record File(String name, String text) {
    /** No fewer than it has lines, however they end. */
    private int span() {
      return (int) text.chars().filter(c -> c == '\n' || c == '\r').count() + 1;
    }
  }

  public static ModelText ofOneFile(String text) {
    return new ModelText(List.of(new File(Project.FILE_NAME, text)));
  }

  /** The files that a {@link #joined} text holds. */
  public static ModelText split(String joined) {
    List<File> files = new ArrayList<>();
    String name = Project.FILE_NAME;
    int start = 0;
    for (Matcher heading = HEADINGS.matcher(joined); heading.find(); start = heading.end()) {
      files.add(new File(name, joined.substring(start, heading.start())));
      name = heading.group(1);
    }
    files.add(new File(name, joined.substring(start)));
    return new ModelText(List.copyOf(files));
  }

  /** All files as one text, to be kept. A comment of the user's cannot pass for a heading. */
  public String joined() {
    return files.stream()
        .map(file ->
            (file.equals(files.get(0)) ? "" : "\n" + HEADING + file.name() + "\n")
                + file.text().replace("\n" + HEADING, "\n#" + HEADING))
        .collect(joining());
  }

  public ModelText map(UnaryOperator<String> change) {
    return new ModelText(
        files.stream().map(file -> new File(file.name(), change.apply(file.text()))).toList());
  }

  /** The number of a file's first line. */
  public int firstLineOf(String name) {
    return 1
        + files.stream().takeWhile(file -> !file.name().equals(name)).mapToInt(File::span).sum();
  }

  /** A line as people look for it: {@code models/sales.yaml:12}. */
  public String place(int line) {
    int index = 0;
    int own = line;
    while (index < files.size() - 1 && own > files.get(index).span()) {
      own -= files.get(index++).span();
    }
    return files.get(index).name() + ":" + own;
  }
}
