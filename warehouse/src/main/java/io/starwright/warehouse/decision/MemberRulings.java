package io.starwright.warehouse.decision;

import static io.starwright.warehouse.sql.Sql.asText;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.audit.StoredTarget;
import io.starwright.warehouse.input.EnteredValues;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.overview.Sheet;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks what an operator says about a dimension's missing keys, and turns it into entries of the
 * journal.
 */
final class MemberRulings {
  private static final String SEPARATOR = "\u001f";

  /** A ruling, and the missing key that it is about. */
  private record Case(MemberRuling ruling, String keySet, String keyText, String naturalKey) {}

  private final Database database;
  private final Project model;
  private final Dimension dimension;
  private final StoredTarget target;
  private final Refusals refusals = new Refusals();

  MemberRulings(Database database, Project model, Dimension dimension, StoredTarget target) {
    this.database = database;
    this.model = model;
    this.dimension = dimension;
    this.target = target;
  }

  /**
   * One entry for each ruling.
   *
   * @throws LoadFailure with all that is wrong with them
   */
  List<DecisionJournal.Entry> entries(List<MemberRuling> rulings, EnteredValues.Spelling spelling) {
    List<Case> cases = identify(rulings);
    List<DecisionJournal.Entry> entries =
        new ArrayList<>(fills(with(cases, Action.FILL), spelling));
    entries.addAll(mappings(with(cases, Action.MAP)));
    with(cases, Action.ACCEPT).forEach(found -> entries.add(entry(found, null, Map.of())));
    with(cases, Action.WAIT).forEach(found -> entries.add(entry(found, null, Map.of())));
    refusals.throwIfAny();
    return entries;
  }

  private static List<Case> with(List<Case> cases, Action action) {
    return cases.stream().filter(found -> found.ruling().choice().action() == action).toList();
  }

  private static DecisionJournal.Entry entry(
      Case found, @Nullable String memberKey, Map<String, String> attributes) {
    MemberRuling.Choice choice = found.ruling().choice();
    return new DecisionJournal.Entry(
        found.keySet(),
        choice.action(),
        found.naturalKey(),
        found.keyText(),
        memberKey,
        attributes,
        choice instanceof MemberRuling.Choice.Wait wait ? wait.until() : null,
        null,
        found.ruling().reason());
  }

  private List<Case> identify(List<MemberRuling> rulings) {
    Map<String, List<List<String>>> missing =
        lookUp(
            rulings.stream().map(MemberRuling::key),
            sql("""
            with missing as materialized (select * from {missing} m where dimension = {dimension})
            select ref as name, coalesce(named_by, ''), key_text, natural_key from missing
            union all select natural_key, coalesce(named_by, ''), key_text, natural_key from missing
            """)
                .with("missing", Sheet.MISSING.fromLedger())
                .with("dimension", literal(dimension.name()))
                .text());
    List<Case> cases = new ArrayList<>();
    Set<List<String>> met = new HashSet<>();
    for (MemberRuling ruling : rulings) {
      List<List<String>> found = missing.getOrDefault(ruling.key(), List.of());
      if (found.size() != 1) {
        refusals.add(
            ruling.place(),
            "'"
                + ruling.key()
                + "' "
                + (found.isEmpty()
                    ? "is not among the keys that " + dimension.table() + " lacks now"
                    : "is the text of several missing keys, so name one by the ref that --json"
                        + " lists"));
      } else if (!met.add(found.get(0))) {
        refusals.add(ruling.place(), "'" + found.get(0).get(2) + "' is decided twice");
      } else {
        cases.add(new Case(ruling, found.get(0).get(0), found.get(0).get(1), found.get(0).get(2)));
      }
    }
    return cases;
  }

  /**
   * The rows of a query whose first column, called name, is one of some texts; by that text, and
   * without it.
   */
  private Map<String, List<List<String>>> lookUp(Stream<String> names, String query) {
    Rows wanted =
        database.upload("wanted", SqlColumn.parse("name varchar"), names.map(List::of).toList());
    Map<String, List<List<String>>> found = new HashMap<>();
    if (!wanted.isEmpty()) {
      for (List<@Nullable String> row :
          Listing.of(
                  database,
                  "select distinct * from "
                      + within("(" + query + ")", wanted, List.of("name"))
                      + " f")
              .rows()) {
        found
            .computeIfAbsent(String.valueOf(row.get(0)), name -> new ArrayList<>())
            .add(row.stream().skip(1).map(String::valueOf).toList());
      }
    }
    return found;
  }

  private Map<String, List<List<String>>> members(Stream<String> naturalKeys) {
    return holders(key(), naturalKeys);
  }

  private List<String> key() {
    return dimension.key().stream().map(Column::name).toList();
  }

  /**
   * The key of each real member that has one of some values in some columns. Any record's key names
   * its member.
   */
  private Map<String, List<List<String>>> holders(List<String> columns, Stream<String> values) {
    List<String> places =
        new ArrayList<>(
            List.of(
                target.table()
                    + " where "
                    + quote(dimension.keyColumn())
                    + " > 0 and not is_inferred"));
    TableName records = TableName.etl(Dimension.LANDING_PREFIX + dimension.name());
    if (columns.equals(key()) && dimension.isMatched() && database.catalog().has(records)) {
      places.add(records.toString());
    }
    String select =
        "select "
            + joined(columns, ", ")
            + " as name, "
            + asText(key().stream().map(Sql::quote).toList())
            + " as key_text from ";
    return lookUp(
        values, places.stream().map(place -> select + place).collect(joining(" union all ")));
  }

  private List<DecisionJournal.Entry> mappings(List<Case> cases) {
    Function<Case, String> named =
        found -> ((MemberRuling.Choice.MapTo) found.ruling().choice()).member();
    Map<String, List<List<String>>> members = members(cases.stream().map(named));
    List<DecisionJournal.Entry> entries = new ArrayList<>();
    for (Case found : cases) {
      List<List<String>> member = members.getOrDefault(named.apply(found), List.of());
      if (member.size() == 1) {
        entries.add(entry(found, member.get(0).get(0), Map.of()));
      } else {
        refusals.add(
            found.ruling().place(),
            dimension.table()
                + " has "
                + (member.isEmpty() ? "no member" : "several members")
                + " '"
                + named.apply(found)
                + "' to map '"
                + found.naturalKey()
                + "' to");
      }
    }
    return entries;
  }

  private List<DecisionJournal.Entry> fills(List<Case> cases, EnteredValues.Spelling spelling) {
    if (cases.isEmpty()) {
      return List.of();
    }
    Feed feed = Feeds.ofAttributes(dimension);
    List<String> columns = feed.sourceFields().stream().map(Field::name).toList();
    List<Map<String, String>> entered =
        cases.stream()
            .map(found -> ((MemberRuling.Choice.Fill) found.ruling().choice()).attributes())
            .toList();
    entered.stream()
        .flatMap(values -> values.keySet().stream())
        .distinct()
        .filter(name -> !columns.contains(name))
        .forEach(name ->
            refusals.add(
                "",
                dimension.table()
                    + " has no column '"
                    + name
                    + "' to fill in. It has: "
                    + String.join(", ", columns)));
    List<EnteredValues.Row> read = EnteredValues.read(database, model, feed, entered, spelling);
    Map<String, String> originalNames = target.originalNames();
    List<DecisionJournal.Entry> entries = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      if (read.get(i).problem() == null) {
        fill(cases.get(i), new HashMap<>(read.get(i).values()), originalNames)
            .ifPresent(entries::add);
      } else {
        refusals.add(cases.get(i).ruling().place(), requireNonNull(read.get(i).problem()));
      }
    }
    requireOwnAlternateKeys(
        IntStream.range(0, cases.size())
            .filter(i -> cases.get(i).keySet().isEmpty())
            .mapToObj(i -> read.get(i).values())
            .toList());
    // The missing value of an alternate key comes with a natural key that the operator has made up.
    members(
            entries.stream()
                .filter(entry -> !entry.scope().isEmpty())
                .map(entry -> requireNonNull(entry.memberKey()).replace(SEPARATOR, ", ")))
        .keySet()
        .forEach(taken ->
            refusals.add(
                "", dimension.table() + " already has the member '" + taken + "', so map to it"));
    return List.copyOf(entries);
  }

  /**
   * A value that two members hold names neither, so the facts of the member that has it now would
   * lose it.
   */
  private void requireOwnAlternateKeys(List<Map<String, String>> members) {
    List<List<String>> alternateKeys =
        model.facts().stream()
            .flatMap(fact -> fact.references().stream())
            .flatMap(reference ->
                reference instanceof Reference.ToMember role
                        && role.dimension().name().equals(dimension.name())
                        && role.usesAlternateKey()
                    ? Stream.of(role.match().stream().map(Column::name).toList())
                    : Stream.empty())
            .distinct()
            .toList();
    for (List<String> columns : alternateKeys) {
      Stream<String> values =
          members.stream()
              .filter(member -> member.keySet().containsAll(columns))
              .map(member -> columns.stream().map(member::get).collect(joining(", ")));
      holders(columns, values)
          .keySet()
          .forEach(taken ->
              refusals.add(
                  "", "another member has the " + String.join(", ", columns) + " '" + taken + "'"));
    }
  }

  private Optional<DecisionJournal.Entry> fill(
      Case found, Map<String, String> values, Map<String, String> originalNames) {
    List<String> key = key();
    List<String> given = found.keySet().isEmpty() ? key : List.of(found.keySet().split(", ", -1));
    String[] parts = found.keyText().split(SEPARATOR, given.size());
    for (int part = 0; part < given.size(); part++) {
      String entered = values.put(given.get(part), parts[part]);
      if (entered != null && !entered.equals(parts[part])) {
        refusals.add(
            found.ruling().place(),
            given.get(part)
                + " is part of the missing key '"
                + found.naturalKey()
                + "', and cannot be set. To mean another member, map the key");
      }
    }
    if (!values.keySet().containsAll(key)) {
      refusals.add(
          found.ruling().place(),
          "the member with "
              + found.keySet()
              + " '"
              + found.naturalKey()
              + "' needs its key: "
              + String.join(", ", key));
      return Optional.empty();
    }
    Map<String, String> attributes = new LinkedHashMap<>();
    dimension.columns().stream()
        .map(Column::name)
        .filter(name -> values.containsKey(name) && !key.contains(name))
        .forEach(name -> attributes.put(originalNames.getOrDefault(name, name), values.get(name)));
    return Optional.of(
        entry(found, key.stream().map(values::get).collect(joining(SEPARATOR)), attributes));
  }

  /** After publishing: fails if a key that was filled in or mapped is missing still. */
  void requireSettled(Receipt receipt) {
    database
        .texts(
            sql("""
            select d.subject from etl.decisions d join etl.missing_keys m on m.dimension_id = d.target_id and m.key_set = d.scope and m.key_text = d.key_text
            where d.batch_id = {batch} and d.action in ('fill', 'map') and m.status = 'open' group by 1 order by 1
            """)
                .with("batch", receipt.firstId())
                .text())
        .forEach(key -> refusals.add("", "'" + key + "' would still name no member, or several"));
    refusals.throwIfAny();
  }
}
