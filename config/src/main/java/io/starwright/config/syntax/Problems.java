package io.starwright.config.syntax;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.ModelText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Collects mistakes, so that a user sees all of them at once. */
public final class Problems {

  private final Set<Problem> found = new LinkedHashSet<>();

  private final List<Problem> warnings = new ArrayList<>();
  private final ModelText text;

  public Problems(ModelText text) {
    this.text = text;
  }

  public void add(int line, String message, String fix) {
    found.add(new Problem(line, place(line), message, fix));
  }

  /** Notes what may be a mistake, and does not make the model invalid. */
  public void warn(int line, String message, String fix) {
    warnings.add(new Problem(line, place(line), "warning: " + message, fix));
  }

  public List<String> warnings() {
    return warnings.stream().map(Problem::toString).toList();
  }

  /** The file and line, for a message that names a second place. */
  public String place(int line) {
    return text.place(line);
  }

  /** Reports a name that is not among the valid ones, and suggests the nearest. */
  public void unknown(int line, String what, String name, Collection<String> valid) {
    String fix =
        nearest(name, valid)
            .map(near -> "did you mean '" + near + "'? Valid here: " + abridged(valid))
            .orElse("declare it first; there is none yet");
    add(line, "unknown " + what + " '" + name + "'", fix);
  }

  private static String abridged(Collection<String> names) {
    return names.stream().limit(20).collect(joining(", ", "", names.size() > 20 ? ", ..." : ""));
  }

  public static Optional<String> nearest(String name, Collection<String> candidates) {
    String wanted = name.toLowerCase(Locale.ROOT);
    return candidates.stream()
        .min(
            Comparator.comparingInt(candidate ->
                LevenshteinDistance.getDefaultInstance()
                    .apply(wanted, candidate.toLowerCase(Locale.ROOT))));
  }

  /** Whether a word is close enough to a name to be a typing error for it. */
  public static boolean isSlipFor(String word, String name) {
    return LevenshteinDistance.getDefaultInstance()
            .apply(word.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))
        <= 2;
  }

  public List<Problem> inFileOrder() {
    return found.stream().sorted(Comparator.comparingInt(Problem::line)).toList();
  }
}
