package io.starwright.routes.mail;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.MailSettings.Audience;
import io.starwright.config.model.Project;
import io.starwright.config.model.Schedule;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.overview.Backlog;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the short messages: about tasks, about deadlines, and for business users. These last quote
 * no data.
 */
public final class Notices {
  private Notices() {}

  /** Why people hear of a task. */
  public enum Occasion {
    /** A load has begun to wait, or a grace period has ended. */
    DUE,
    REMINDER,
    ESCALATION
  }

  public static Letter aboutTask(
      Project project, Backlog work, Occasion occasion, @Nullable String assignee) {
    Audience audience =
        switch (occasion) {
          case DUE -> work.kind() == Backlog.Kind.LOAD ? Audience.FAILURES : Audience.FINDINGS;
          case REMINDER -> Audience.REMINDERS;
          case ESCALATION -> Audience.ESCALATIONS;
        };
    String word = occasion.name().toLowerCase(Locale.ROOT);
    return letter(
        project,
        audience,
        work.id() + "-" + word,
        (occasion == Occasion.DUE ? "to do" : word) + ": " + work.title(),
        work.title()
            + ": "
            + work.summary()
            + ".\n"
            + (work.since() == null
                ? ""
                : "It has needed a person since " + project.format(work.since()) + ". ")
            + (assignee == null
                ? "Nobody has claimed it.\n"
                : "It is assigned to " + assignee + ".\n")
            + ConsoleLink.paragraph(project, "Open the task", work.path(), "tasks"));
  }

  /** One message for the operators, and one for business users. */
  public static List<Letter> aboutDeadline(Project project, Schedule schedule, Instant deadline) {
    String late =
        "The data of "
            + project.name()
            + " was due at "
            + project.format(deadline)
            + " ("
            + project.zoneName()
            + "), and is not there yet.\n";
    return List.of(
        letter(
            project,
            Audience.FAILURES,
            schedule.name() + "-deadline",
            "the schedule " + schedule.name() + " has missed its deadline",
            late + ConsoleLink.paragraph(project, "See what holds it up", "/", "status")),
        letter(
            project,
            Audience.LATE,
            schedule.name() + "-late",
            "today's data is late",
            late
                + "Reports show the earlier data until it comes. The operators have been told.\n"));
  }

  /** Takes a clause for each mart, export or hook that has begun to fail. */
  public static Letter aboutReceivers(Project project, List<String> failures) {
    return letter(
        project,
        Audience.FAILURES,
        "downstream",
        failures.size() == 1
            ? "a mart, export or hook is behind"
            : failures.size() + " marts, exports or hooks are behind",
        "The warehouse of "
            + project.name()
            + " is in order, but:\n\n"
            + failures.stream().map(failure -> "  " + failure + "\n").collect(joining())
            + "\n"
            + "Each load tries again, and so does 'starwright publish'. No further mail comes while"
            + " this lasts.\n"
            + ConsoleLink.paragraph(project, "See what is behind", "/", "status"));
  }

  public static Letter aboutUpdate(Project project, Load load) {
    return letter(
        project,
        Audience.UPDATED,
        "load-" + load.id() + "-updated",
        "the warehouse is updated",
        "The warehouse of "
            + project.name()
            + " now has the data as of "
            + project.format(load.asOf())
            + " ("
            + project.zoneName()
            + ").\n");
  }

  private static Letter letter(
      Project project, Audience audience, String name, String subject, String body) {
    return new Letter(
        audience,
        name.replaceAll("[^\\w-]", "_"),
        "[" + project.name() + "] " + subject,
        body,
        Map.of());
  }
}
