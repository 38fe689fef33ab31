package io.starwright.config.reading;

import io.starwright.config.model.Bridge;
import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.DecimalMark;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.config.model.RowRules;
import io.starwright.config.model.Scd;
import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule;
import io.starwright.config.model.Snippet;
import io.starwright.config.model.SourceTable;
import io.starwright.config.syntax.Entry;
import io.starwright.config.syntax.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one entry of {@code bridges}. */
final class BridgeReader {

  private static final ColumnType SOURCE_WEIGHT = new ColumnType(ColumnType.Kind.DECIMAL, 28, 12);

  /** A start is part of a pair's key, which cannot be empty. */
  private static final Cleansing ALWAYS = new Cleansing(List.of(), null, "1900-01-01 00:00:00");

  private final TableReader tables;
  private final ReferenceReader references;
  private final Problems problems;

  BridgeReader(TableReader tables, Catalog<Dimension> dimensions, Problems problems) {
    this.tables = tables;
    this.references = new ReferenceReader(tables, dimensions, problems);
    this.problems = problems;
  }

  Optional<Bridge> read(Entry entry) {
    String table = tables.tableName(entry, "bridge_");
    Optional<Input> input = tables.input(entry);
    Columns undeclared = tables.columns(entry);
    List<Reference.ToMember> ends = ends(entry.get("references"), undeclared);
    List<String> roles = entry.get("references").children().stream().map(Entry::name).toList();
    String per = entry.get("per").text().orElse("");
    if (!per.isEmpty() && !roles.contains(per)) {
      problems.unknown(entry.get("per").line(), "reference", per, roles);
    }
    if (!entry.get("weight").isWritten()) {
      tables.refuse(entry.get("weights"), "'weight'");
    }
    if (entry.get("until").isWritten()) {
      tables.refuse(entry.get("before"), "no 'until'");
    }
    if (input.isEmpty() || ends.size() != 2 || roles.size() != 2 || !roles.contains(per)) {
      return Optional.empty();
    }
    Reference.ToMember owner = ends.get(roles.indexOf(per));
    Bridge.Times times = times(entry, input.get());
    Optional<Column> start =
        (times == Bridge.Times.SNAPSHOTS
                ? Optional.of(new Origin.Source(List.of(SourceTable.FILE_TIME_COLUMN), null, null))
                : source(entry.get("since")))
            .map(origin -> column(Bridge.START, ColumnType.TIMESTAMP, origin.cleansedBy(ALWAYS)));
    Optional<Column> end =
        source(entry.get("until"))
            .or(() -> source(entry.get("before")))
            .map(origin -> column(Bridge.END, ColumnType.TIMESTAMP, origin));
    Optional<Column> weight =
        source(entry.get("weight")).map(origin -> column(Bridge.WEIGHT, SOURCE_WEIGHT, origin));
    List<Column> key =
        Stream.concat(ends.stream().flatMap(role -> Fact.partsOf(role).stream()), start.stream())
            .toList();

    Fact.Mode mode =
        times == Bridge.Times.SNAPSHOTS
            ? Fact.Mode.SLICES
            : entry.get("mode").choiceOr(Fact.Mode.REPLACE);
    if (mode == Fact.Mode.UPSERT) {
      tables.refuse(entry.get("max_deletes"), "mode: replace or slices");
    }
    List<Screen> screens = new ArrayList<>();
    if (weight.isPresent()) {
      screens.add(rejecting("weight", "weight is not null and weight >= 0", entry));
    }
    if (start.isPresent() && end.isPresent()) {
      screens.add(rejecting("period", "valid_to >= valid_from", entry));
    }
    RowRules rules = tables.rules().read(entry);
    Fact pairs =
        new Fact(
            entry.name(),
            table,
            entry.get("was").texts(),
            input.get(),
            key,
            mode,
            times == Bridge.Times.SNAPSHOTS
                ? start.stream().toList()
                : mode == Fact.Mode.SLICES ? Fact.partsOf(owner) : List.of(),
            Fact.Resent.FAIL,
            null,
            null,
            Fact.DateMeans.START_OF_DAY,
            List.copyOf(ends),
            Stream.of(start, end, weight).flatMap(Optional::stream).toList(),
            null,
            tables.rules().deleteLimit(entry),
            new RowRules(
                List.copyOf(screens), rules.duplicates(), rules.unreadable(), rules.newMembers()),
            null,
            List.of(),
            null,
            null,
            List.of(),
            List.of());
    Bridge bridge =
        new Bridge(
            pairs,
            owner,
            ends.get(1 - roles.indexOf(per)),
            entry.get("weights").choiceOr(Bridge.Weights.NORMALIZE),
            times);
    Names.requireDistinctColumns(
        bridge.bridgeTable().tableColumns(), entry.get("references"), problems);
    return Optional.of(bridge);
  }

  private List<Reference.ToMember> ends(Entry section, Columns undeclared) {
    if (section.isWritten() && !section.isMalformed() && section.children().size() != 2) {
      problems.add(
          section.line(),
          "a bridge pairs two references, and this has " + section.children().size(),
          "name the dimension that facts point to, and the one that it is shared out among");
    }
    List<Reference.ToMember> ends = new ArrayList<>();
    for (Entry entry : section.children()) {
      Reference reference = references.reference(entry, undeclared).orElse(null);
      if (reference instanceof Reference.ToMember role) {
        ends.add(role);
      } else if (reference != null) {
        problems.add(
            entry.line(),
            "a bridge cannot lead to the calendar",
            "name a declared dimension; for the time in which a pair holds, use 'since' and"
                + " 'until'");
      }
    }
    return ends;
  }

  private Bridge.Times times(Entry entry, Input input) {
    if (entry.get("before").isWritten()) {
      return Bridge.Times.BEFORE_END;
    }
    if (entry.get("since").isWritten() || entry.get("until").isWritten()) {
      return Bridge.Times.THROUGH_END;
    }
    if (!input.hasFileTimes()) {
      return Bridge.Times.NONE;
    }
    tables.refuse(entry.get("mode"), "'since', or files with no file_time");
    return Bridge.Times.SNAPSHOTS;
  }

  private Optional<Origin.Source> source(Entry setting) {
    return Optional.of(setting.get("from").texts())
        .filter(names -> !names.isEmpty())
        .map(names ->
            new Origin.Source(
                names,
                Sources.format(setting.get("format"), problems),
                setting.get("decimal").choice(DecimalMark.class).orElse(null)));
  }

  private static Column column(String name, ColumnType type, Origin origin) {
    return new Column(name, type, origin, Scd.OVERWRITTEN, List.of());
  }

  private static Screen rejecting(String name, String check, Entry bridge) {
    return new Screen(
        name,
        new ScreenRule.Check(new Snippet(check, bridge.line())),
        Screen.Action.REJECT,
        Screen.Category.VALIDITY,
        Screen.Severity.HIGH,
        bridge.line());
  }
}
