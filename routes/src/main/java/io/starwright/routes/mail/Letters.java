package io.starwright.routes.mail;

import io.starwright.config.model.MailSettings;
import io.starwright.config.model.Project;
import io.starwright.routes.csv.SpreadsheetCsv;
import io.starwright.warehouse.ledger.Attention;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.Backlog;
import io.starwright.warehouse.overview.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes the messages about a load from what the warehouse has recorded, so that a crash loses
 * none.
 */
public final class Letters {

  private static final int MOST_QUARANTINED_ROWS = 10_000;

  private Letters() {}

  public static Letter aboutFailure(Project project, @Nullable Load load, String cause) {
    String which = load == null ? "a load" : "load " + load.id();
    return new Letter(
        MailSettings.Audience.FAILURES,
        load == null ? "failed" : "load-" + load.id() + "-failed",
        "[" + project.name() + "] " + which + " failed: " + abridged(cause),
        "In the project "
            + project.name()
            + ", "
            + which
            + (load == null ? "" : " (as of " + project.format(load.asOf()) + ")")
            + " failed. Nothing was published.\n\n"
            + cause
            + "\n\nOnce the cause is mended, 'starwright run' starts a new load.\n"
            + ConsoleLink.to(project, load == null ? "/" : "/loads/" + load.id())
                .map(link -> "\n" + link + "\n")
                .orElse(""),
        Map.of());
  }

  private static String abridged(String cause) {
    String first = cause.lines().findFirst().orElse("");
    return first.length() <= 100 ? first : first.substring(0, 100) + "...";
  }

  /** The message about a published load, if it has anything new for people to look at. */
  public static Optional<Letter> aboutFindings(Project project, Load load, Attention attention) {
    List<Attention.Missing> missing = attention.missingPastGrace();
    long newKeys = missing.stream().mapToLong(Attention.Missing::newKeys).sum();
    long quarantined = attention.newlyQuarantined();
    List<String> warnings = attention.warnings();
    List<String> headlines = new ArrayList<>();
    Map<String, String> attachments = new LinkedHashMap<>();
    StringBuilder body =
        new StringBuilder(
            "In the project "
                + project.name()
                + ", load "
                + load.id()
                + " (as of "
                + project.format(load.asOf())
                + ") is published, and needs a look.\n");
    if (newKeys > 0) {
      headlines.add(Words.counted(newKeys, "new missing member"));
      body.append("\nMissing members\n");
      missing.forEach(group ->
          body.append("\n  ")
              .append(group.describe())
              .append("\n  ")
              .append(group.remedy())
              .append('\n'));
      missing.stream()
          .map(Attention.Missing::dimension)
          .distinct()
          .forEach(dimension ->
              body.append(
                  ConsoleLink.paragraph(
                      project,
                      "Settle those of " + dimension,
                      Backlog.pathOf(Backlog.Kind.MISSING, dimension),
                      "missing " + dimension)));
      body.append(
          "\nThe attached missing-members.csv lists them all, and so does etl.missing_members.\n");
      attachments.put("missing-members.csv", SpreadsheetCsv.of(attention::listMissing));
    }
    if (quarantined > 0) {
      headlines.add(Words.counted(quarantined, "row") + " in quarantine");
      body.append("\nNew in quarantine\n\n");
      attention
          .quarantineSamples()
          .forEach(sample -> body.append("  ").append(sample).append('\n'));
      body.append("\nThe attached quarantine.csv lists ")
          .append(
              quarantined > MOST_QUARANTINED_ROWS ? "the first " + MOST_QUARANTINED_ROWS : "them")
          .append(", and etl.quarantine has them all.\n");
      body.append(
          ConsoleLink.paragraph(project, "Correct or discard them", "/quarantine", "quarantine"));
      attachments.put(
          "quarantine.csv",
          SpreadsheetCsv.of(sink -> attention.listQuarantined(MOST_QUARANTINED_ROWS, sink)));
    }
    if (!warnings.isEmpty()) {
      headlines.add(Words.counted(warnings.size(), "warning"));
      body.append("\nWarnings\n\n");
      warnings.forEach(warning -> body.append("  ").append(warning).append('\n'));
    }
    return headlines.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Letter(
                MailSettings.Audience.FINDINGS,
                "load-" + load.id(),
                "[" + project.name() + "] load " + load.id() + ": " + String.join(", ", headlines),
                body.toString(),
                attachments));
  }
}
