package io.starwright.config.syntax;

import static io.starwright.config.syntax.Shapes.choice;

import io.starwright.config.model.Snippet;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value of the model file that has the shape its setting asks for. A value that was left out or
 * malformed is absent: it has no text and no children, so readers can carry on past a mistake.
 */
public final class Entry {

  private enum State {
    LEFT_OUT,
    MALFORMED,
    SOUND
  }

  private final String name;
  private final int line;
  private final State state;
  private final @Nullable String text;
  private final List<Entry> children;
  private @Nullable String unexpanded;

  private Entry(String name, int line, State state, @Nullable String text, List<Entry> children) {
    this.name = name;
    this.line = line;
    this.state = state;
    this.text = text;
    this.children = children;
  }

  static Entry value(String name, int line, String text) {
    return new Entry(name, line, State.SOUND, text, List.of());
  }

  static Entry group(String name, int line, List<Entry> children) {
    return new Entry(name, line, State.SOUND, null, List.copyOf(children));
  }

  /** A value whose mistake has been reported. */
  static Entry malformed(String name, int line) {
    return new Entry(name, line, State.MALFORMED, null, List.of());
  }

  /** The key under which the value stands. */
  public String name() {
    return name;
  }

  /**
   * The line of the value or, if it was left out, of the section that lacks it. Lines are numbered
   * on through all of a project's files.
   */
  public int line() {
    return line;
  }

  /** Whether the user wrote the setting, well or not. */
  public boolean isWritten() {
    return state != State.LEFT_OUT;
  }

  /** Whether its mistake has been reported, so that what follows from it need not be. */
  public boolean isMalformed() {
    return state == State.MALFORMED;
  }

  public Optional<String> text() {
    return Optional.ofNullable(text);
  }

  /** The text as the model spells it, if something was filled into it. */
  public Optional<String> unexpanded() {
    return Optional.ofNullable(unexpanded);
  }

  /** The parts of the text that came from variables and files, which may be secrets. */
  public List<String> filledIn() {
    return text == null || unexpanded == null ? List.of() : Variables.valuesIn(text, unexpanded);
  }

  Entry expandedFrom(String spelling) {
    Entry copy = new Entry(name, line, state, text, children);
    copy.unexpanded = spelling.equals(text) ? null : spelling;
    return copy;
  }

  public Optional<Snippet> snippet() {
    return text().map(sql -> new Snippet(sql.strip().replaceFirst(";\\z", ""), line));
  }

  public List<Entry> children() {
    return children;
  }

  public List<String> texts() {
    return children.stream().flatMap(child -> child.text().stream()).toList();
  }

  public Entry get(String setting) {
    return children.stream()
        .filter(child -> child.name.equals(setting))
        .findFirst()
        .orElseGet(() -> new Entry(setting, line, State.LEFT_OUT, null, List.of()));
  }

  /** This section, with other entries under one of its settings. */
  public Entry with(String setting, List<Entry> entries) {
    return group(
        name,
        line,
        Stream.concat(
                children.stream().filter(child -> !child.name.equals(setting)),
                Stream.of(group(setting, get(setting).line, entries)))
            .toList());
  }

  public <E extends Enum<E>> Optional<E> choice(Class<E> type) {
    return text().map(word -> Enum.valueOf(type, word.toUpperCase(Locale.ROOT)));
  }

  public <E extends Enum<E>> E choiceOr(E fallback) {
    return choice(fallback.getDeclaringClass()).orElse(fallback);
  }

  /** The value of a setting such as {@code 90s} or {@code 26h}. */
  public Optional<Duration> duration() {
    return text()
        .map(value -> value.replace(" ", ""))
        .map(value -> Duration.parse(value.endsWith("d") ? "P" + value : "PT" + value));
  }

  public boolean isTrue() {
    return Boolean.parseBoolean(text);
  }
}
