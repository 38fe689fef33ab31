package io.starwright.ops.report;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Project;
import io.starwright.config.model.Screen;
import io.starwright.warehouse.ledger.Attention;
import io.starwright.warehouse.ledger.Count;
import io.starwright.warehouse.ledger.Findings;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.Tally;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.Listing;
import io.starwright.workflows.LoadResult;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A load's report for people: its outcome first, then counts, then what needs a look. */
public final class TextReport {

  private static final int LISTED = 10;

  private TextReport() {}

  public static String of(Project project, LoadResult result) {
    Load load = result.load();
    List<String> paragraphs = new ArrayList<>();
    String which =
        "Load "
            + load.id()
            + " of "
            + project.name()
            + " (as of "
            + project.format(load.asOf())
            + ")";
    switch (load.status()) {
      case PUBLISHED -> {
        paragraphs.addAll(findings(result.findings()));
        paragraphs.add(
            section(
                "Missing members (see etl.missing_members)",
                result.missing().stream().map(Attention.Missing::describe).toList()));
        paragraphs.add(section("New in quarantine (see etl.quarantine)", result.quarantined()));
        paragraphs.add(String.join("\n", result.remarks()));
        paragraphs.add(which + " is published.");
        paragraphs.add(counts(result.findings()));
      }
      case WAITING ->
          paragraphs.addAll(
              List.of(
                  section(
                      "Screens",
                      screens(
                          result.findings(), hit -> hit.screen().action() != Screen.Action.ASK)),
                  waiting(project, load)));
      case RUNNING, FAILED, UNDONE ->
          paragraphs.addAll(
              List.of(
                  which + " failed. Nothing was published.",
                  String.valueOf(load.error()),
                  String.join("\n", result.remarks())));
    }
    return join(paragraphs);
  }

  public static String waiting(Project project, Load load) {
    return "Load "
        + load.id()
        + " of "
        + project.name()
        + " (as of "
        + project.format(load.asOf())
        + ") waits for an operator. Nothing is published yet.\n\n"
        + String.valueOf(load.question()).indent(2)
        + "\nGo on with:   starwright tasks approve "
        + load.id()
        + "\nGive up with: starwright tasks abort "
        + load.id();
  }

  static List<String> findings(Findings findings) {
    return List.of(
        section("Screens", screens(findings, hit -> true)),
        section(
            "Notes",
            findings.notes().stream()
                .filter(note -> !note.isWarning())
                .map(Findings.Note::text)
                .toList()),
        section(
            "Warnings",
            findings.notes().stream()
                .filter(Findings.Note::isWarning)
                .map(Findings.Note::text)
                .toList()));
  }

  private static List<String> screens(Findings findings, Predicate<Findings.ScreenHit> shown) {
    return findings.screens().stream()
        .filter(shown)
        .map(hit ->
            "[" + hit.screen().action().name().toLowerCase(Locale.ROOT) + "] " + hit.describe())
        .toList();
  }

  /** The counts of the rows that came, and below them what that did to the tables. */
  public static String counts(Findings findings) {
    List<Count> flow = flow(findings);
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Tally tally : findings.tallies()) {
      List<@Nullable String> row = new ArrayList<>(List.of(tally.label()));
      flow.forEach(
          count -> row.add(!readsRows(tally, findings) ? null : Words.number(tally.get(count))));
      row.add(effects(tally));
      rows.add(row);
    }
    return TextTable.of(
        new Listing(
            Stream.of(Stream.of("table"), flow.stream().map(Count::word), Stream.of("effect"))
                .flatMap(Function.identity())
                .toList(),
            rows));
  }

  /** An aggregate does not, and a dimension with several sources leaves that to them. */
  private static boolean readsRows(Tally tally, Findings findings) {
    boolean hasInputs =
        findings.tallies().stream()
            .anyMatch(other -> other.table().equals(tally.table()) && !other.equals(tally));
    return tally.get(Count.GROUPS) == 0
        && !(hasInputs
            && tally.label().equals(tally.table())
            && flow(findings).stream().allMatch(count -> tally.get(count) == 0));
  }

  /** The counts that say what became of rows, less those that no table has. */
  public static List<Count> flow(Findings findings) {
    return EnumSet.range(Count.READ, Count.QUARANTINED).stream()
        .filter(count ->
            count == Count.READ
                || count == Count.ADDED
                || findings.tallies().stream().anyMatch(tally -> tally.get(count) > 0))
        .toList();
  }

  /** What the rows did to their table. */
  public static String effects(Tally tally) {
    return effects(tally, count -> count.compareTo(Count.QUARANTINED) > 0);
  }

  static String effects(Tally tally, Predicate<Count> shown) {
    return Stream.of(Count.values())
        .filter(count -> shown.test(count) && tally.get(count) > 0)
        .map(count -> effect(count, tally.get(count)))
        .collect(joining(", "));
  }

  public static String effect(Count count, long rows) {
    return switch (count) {
      case VERSIONS_OPENED -> Words.counted(rows, "version") + " opened";
      case VERSIONS_UPDATED -> Words.counted(rows, "version") + " updated";
      case VERSIONS_REMOVED -> Words.counted(rows, "version") + " removed";
      case INFERRED -> Words.counted(rows, "member") + " inferred";
      case REKEYED -> Words.counted(rows, "fact") + " re-keyed";
      case RECOMPUTED -> Words.counted(rows, "fact") + " recomputed";
      case WITHDRAWN -> Words.counted(rows, "observation") + " withdrawn";
      case GROUPS -> Words.counted(rows, "group");
      case READ,
          RELEASED,
          ADDED,
          CORRECTED,
          UNCHANGED,
          SUPERSEDED,
          MERGED,
          VOIDED,
          QUARANTINED,
          TAGGED,
          DELETED ->
          Words.number(rows) + " " + count.word();
    };
  }

  static String section(String title, List<String> lines) {
    return lines.isEmpty() ? "" : title + "\n" + String.join("\n", lines).indent(2).stripTrailing();
  }

  static String join(List<String> paragraphs) {
    return paragraphs.stream().filter(paragraph -> !paragraph.isEmpty()).collect(joining("\n\n"));
  }

  public static String abridged(List<String> items) {
    return items.stream().limit(LISTED).collect(joining(", "))
        + (items.size() > LISTED ? " and " + Words.number(items.size() - LISTED) + " more" : "");
  }
}
