package io.starwright.config.reading;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A watermark or a log brings only recent rows, and some of them twice. Not every table can be
 * loaded from that.
 */
final class CaptureRules {
  private CaptureRules() {}

  static void check(Entry root, Project project, Problems problems) {
    for (Dimension dimension : project.dimensions()) {
      int line = root.get("dimensions").get(dimension.name()).line();
      for (DimensionInput input : dimension.inputs()) {
        refuse(
            input.input(),
            line,
            problems,
            input.tracksDeletes()
                ? "deletes: track"
                : input.history() == DimensionInput.History.COMPLETE ? "history: complete" : null);
      }
      Optional.ofNullable(dimension.aliases().lookup())
          .ifPresent(aliases -> refuse(aliases.input(), line, problems, "a table of aliases"));
    }
    for (Fact fact : project.factsAndPairs()) {
      int line =
          root.get(project.facts().contains(fact) ? "facts" : "bridges").get(fact.name()).line();
      // A row that takes over a key with an older time would lose to the row that is gone.
      if (fact.changedAt() != null && fact.input().tables().get(0).isReadFromLog()) {
        problems.add(
            root.get("facts").get(fact.name()).get("changed_at").line(),
            "the log already says which of a fact's rows is the latest",
            "remove 'changed_at'");
      }
      if (fact.mode() == Fact.Mode.APPEND
          && fact.input().tables().stream()
              .anyMatch(table -> table.place() instanceof Place.Database)) {
        problems.add(
            line,
            "a database's rows come in no set order, so 'append' cannot tell which are new",
            "give the fact a key, or use mode: replace");
      } else {
        refuse(
            fact.input(),
            line,
            problems,
            fact.mode() == Fact.Mode.UPSERT || fact.mode() == Fact.Mode.ACCUMULATE
                ? null
                : "mode: " + fact.mode().name().toLowerCase(Locale.ROOT));
      }
    }
    project
        .controls()
        .forEach(control ->
            refuse(
                control.against().input(),
                root.get("controls").get(control.name()).line(),
                problems,
                "a control"));
  }

  /** Takes what it is that needs all rows; null if nothing does, beside a query. */
  private static void refuse(Input input, int line, Problems problems, @Nullable String needsAll) {
    String reader = input instanceof Input.Query ? "'sql'" : needsAll;
    input.tables().stream()
        .filter(table -> reader != null && table.capture().isPresent())
        .forEach(table -> {
          String capture = table.isReadFromLog() ? "log" : "watermark";
          problems.add(
              line,
              reader
                  + " needs all rows of "
                  + table.qualifiedName()
                  + ", whose "
                  + capture
                  + " brings only the recent ones",
              "remove the "
                  + capture
                  + (capture.equals("log")
                      ? "; with changes_and_deletes, it finds deleted rows by itself"
                      : input instanceof Input.Query
                          ? ", or move the SQL to the source table's 'query'"
                          : "; or keep it, and find deleted rows with find_deletes_every"));
        });
  }
}
